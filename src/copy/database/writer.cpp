#include "copy/database/writer.h"

#include <algorithm>
#include <deque>

#include "copy/database/row_label.h"
#include "state/position_table.h"

namespace decant::copy {
namespace {

/// A loader tells of a refused row before this much more has been written.
constexpr size_t kBytesOfLateRefusal = size_t{64} << 20;

/// The keys of the rows that were written last, to name one that the server refuses.
class RecentKeys {
 public:
  explicit RecentKeys(const Load& load) : indexes_(key_columns(load)) {
    for (const size_t index : indexes_) names_.push_back(load.shape.columns[index].name);
  }

  /// The number of the batch's first row.
  int64_t add(const Batch& batch) {
    while (bytes_ > kBytesOfLateRefusal) {
      bytes_ -= batches_.front().bytes;
      batches_.pop_front();
    }
    Keys& keys = batches_.emplace_back(Keys{rows_, batch.bytes()});
    for (const size_t index : indexes_) keys.columns.push_back(batch.column(index));
    bytes_ += keys.bytes;
    rows_ += static_cast<int64_t>(batch.rows());
    return keys.first;
  }

  std::string label(int64_t row) const {
    const auto after = std::ranges::upper_bound(batches_, row, {}, &Keys::first);
    if (after == batches_.begin() || row >= rows_) return row_label(row, "");
    const Keys& keys = *std::prev(after);
    return row_label(row, key_label(names_, keys.columns, row - keys.first));
  }

  /// Adds the key to a loader's "refused row 12: ".
  Error keyed(const Error& error) const {
    constexpr std::string_view kBefore = " refused ";
    Diagnostic why = error.diagnostic();
    const size_t found = why.message.find(std::string(kBefore) + "row ");
    if (error.code() != "row_refused" || found == std::string::npos) return error;
    const size_t start = found + kBefore.size();
    const std::string row = why.message.substr(start, why.message.find(':', start) - start);
    if (const auto number = parse_integer(replace_all(row.substr(4), ",", ""))) {
      why.message.replace(start, row.size(), label(*number - 1));
    }
    return Error(std::move(why));
  }

 private:
  struct Keys {
    int64_t first;
    size_t bytes;
    std::vector<Column> columns;
  };

  std::vector<size_t> indexes_;
  Names names_;
  std::deque<Keys> batches_;
  size_t bytes_ = 0;
  int64_t rows_ = 0;
};

std::optional<Rejection> first_null(const Column& column) {
  for (size_t row = 0; column.may_have_nulls() && row < column.size(); ++row) {
    if (column.is_null(row)) return Rejection{.row = row, .message = "is not allowed"};
  }
  return std::nullopt;
}

/// Has PostgreSQL read the texts as a type that may round, and print them again.
std::optional<Rejection> first_changed(db::Database& database, const Column& texts,
                                       const SqlType& type) {
  Names literals;
  for (size_t row = 0; row < texts.size(); ++row) {
    literals.push_back(texts.is_null(row) ? "NULL" : text_literal(database, texts.text(row)));
  }
  const std::string_view changed = type.native == "money"
                                       ? "CASE WHEN v ~ '^-?[0-9.]+$' THEN v::money::numeric <> "
                                         "v::numeric ELSE v::money::text <> v END"
                                       : "v::{}::text <> v";
  const std::string row = ask(
      database, message("SELECT n - 1 FROM unnest(ARRAY[{}]::text[]) WITH ORDINALITY AS u (v, n) "
                        "WHERE {} LIMIT 1",
                        join(literals, ", "), replace_all(changed, "{}", type.native)));
  if (row.empty()) return std::nullopt;
  return Rejection{.row = static_cast<size_t>(parse_integer(row).value_or(0)),
                   .message = "would not read back the same"};
}

class DatabaseWriter final : public TableWriter {
 public:
  DatabaseWriter(std::shared_ptr<Transaction> transaction, std::shared_ptr<CreatedTypes> types,
                 WriterPlan plan)
      : transaction_(std::move(transaction)),
        types_(std::move(types)),
        plan_(std::move(plan)),
        schema_(plan_.table.schema()),
        keys_(plan_.load),
        heirs_keep_rows_(plan_.watch && plan_.load.mode == Mode::Replace &&
                         has_any(database(), plan_.table.place.sql(database()).sql)) {}

  uint64_t rows_dropped() const override { return plan_.watch ? plan_.watch->dropped() : 0; }

  void write(const Batch& batch) override {
    if (batch.empty()) return;
    const int64_t first = keys_.add(batch);
    try {
      std::vector<Column> columns;
      columns.reserve(schema_->size());
      for (const ColumnRoute& route : plan_.table.routes) {
        columns.push_back(fitted(route, batch.column(route.source), [&](size_t row) {
          return keys_.label(first + static_cast<int64_t>(row));
        }));
      }
      if (!sink_) sink_ = choose_sink();
      sink_->write(Batch(schema_, std::move(columns), batch.rows()));
    } catch (const Error& error) {
      throw keys_.keyed(error);
    }
  }

  void remove(const Batch& keys) override {
    if (keys.empty()) return;
    Destination table = plan_.table.keys();
    const Names given = keys.schema()->names();
    std::vector<Column> columns;
    for (ColumnRoute& route : table.routes) {
      const Column column =
          keys.column(find_name(given, plan_.load.shape.columns[route.source].name).value());
      // They may have been read from the target, and then have its types.
      const SqlType& type = route.fitting.target();
      route.fitting = Fitting(column.type(), type, type, true);
      columns.push_back(fitted(route, column, [](size_t) { return "a row to delete"; }));
    }
    const Batch batch(table.schema(), std::move(columns), keys.rows());
    (is_well_known(product_of(database())) ? delete_staged : delete_row_by_row)(database(), table,
                                                                                batch);
  }

  void commit(const std::string& position) override {
    transaction_->readers_are_done();
    try {
      if (sink_) sink_->finish();
    } catch (const Error& error) {
      throw keys_.keyed(error);
    }
    sink_.reset();
    if (heirs_keep_rows_ && plan_.watch->has_fed_heirs()) {
      throw Error("not_emptied",
                  "table {} passes its rows on to tables that inherit from it, which a replace "
                  "does not empty",
                  plan_.table.label)
          .help("TRUNCATE it first, or use --mode merge");
    }
    for (const std::string& statement : plan_.after_rows) database().execute(statement);
    if (plan_.load.position) state::write_position(database(), plan_.load.position->key, position);
    transaction_->finish_one();
  }

 private:
  db::Database& database() const { return transaction_->database(); }

  std::unique_ptr<RowSink> choose_sink() {
    const Destination& table = plan_.table;
    if (!is_well_known(product_of(database()))) {
      return plan_.merges ? row_by_row_merge(database(), table)
                          : direct_sink(database(), table, nullptr);
    }
    DropWatch* watch = plan_.watch ? &*plan_.watch : nullptr;
    // SQLite tells what it has stored only as the result of a statement.
    const bool needs_count = watch != nullptr && product_of(database()) == db::Product::Sqlite;
    const bool needs_stage = needs_count || plan_.merges || plan_.holds_back ||
                             table.refers_to_itself() ||
                             std::ranges::any_of(table.routes, &ColumnRoute::is_identity);
    return needs_stage ? staged_sink(database(), table, plan_.merges, watch)
                       : direct_sink(database(), table, watch);
  }

  Column fitted(const ColumnRoute& route, const Column& given,
                const std::function<std::string(size_t)>& label) const {
    std::optional<Rejection> misfit = route.nullable ? std::nullopt : first_null(given);
    const bool is_null = misfit.has_value();
    Column sent = is_null ? given : route.fitting.apply(given, misfit);
    if (!misfit && route.fitting.needs_round_trip()) {
      misfit = first_changed(database(), sent, route.fitting.target());
    }
    if (!misfit) return sent;
    throw Error("row_refused", "table {}, {}, column {}: {} {} in {}", plan_.table.label,
                label(misfit->row), quoted_value(route.name), value_label(given, misfit->row),
                misfit->message, is_null ? "a NOT NULL column" : route.fitting.target().native)
        .field(route.name)
        .help(is_null ? "mend the row, or let the target's column hold NULL"
                      : mending_advice(database(), *types_, plan_.load, plan_.table.place, route));
  }

  std::shared_ptr<Transaction> transaction_;
  std::shared_ptr<CreatedTypes> types_;
  WriterPlan plan_;
  SchemaPtr schema_;
  RecentKeys keys_;
  bool heirs_keep_rows_;
  std::unique_ptr<RowSink> sink_;
};

}  // namespace

std::unique_ptr<TableWriter> table_writer(std::shared_ptr<Transaction> transaction,
                                          std::shared_ptr<CreatedTypes> types, WriterPlan plan) {
  return std::make_unique<DatabaseWriter>(std::move(transaction), std::move(types),
                                          std::move(plan));
}

}  // namespace decant::copy
