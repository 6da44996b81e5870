#include "copy/database/source.h"

#include <algorithm>

#include "base/cancellation.h"
#include "copy/database/catalog.h"
#include "copy/database/row_label.h"
#include "copy/database/snapshot.h"
#include "db/settings.h"

namespace decant::copy {
namespace {

using db::Product;

/// A table is cut into ranges once it has as many of these as a batch has rows: 128 MB by default.
constexpr int64_t kBytesWorthRanges = 16'384;

/// One statement that reads some of a table's rows.
struct Reading {
  std::string label;
  std::optional<db::TableName> table;
  TableShape shape;
  std::string sql;
};

std::string only_statement(const db::Database& database, const std::string& query) {
  const Names statements = database.dialect().split_script(query);
  if (statements.size() != 1) {
    throw Error("sql", "a query to copy must be one statement, but this has {}", statements.size());
  }
  // The line end closes a comment.
  return statements.front() + "\n";
}

TableShape narrowed(TableShape shape, const TableSpec& table) {
  if (table.columns.empty()) return shape;
  const Names names = names_of(shape.columns);
  std::vector<db::ColumnInfo> chosen;
  for (const std::string& wanted : table.columns) {
    const std::optional<size_t> index = find_name(names, wanted);
    if (!index) {
      throw Error("unknown_column", "table {} has no column {}", table.name, quoted_value(wanted))
          .help(did_you_mean(wanted, names));
    }
    chosen.push_back(shape.columns[*index]);
  }
  shape.columns = std::move(chosen);
  const Names kept = names_of(shape.columns);
  const auto is_lost = [&](const std::string& key) { return std::ranges::count(kept, key) == 0; };
  if (std::ranges::any_of(shape.primary_key, is_lost)) shape.primary_key.clear();
  return shape;
}

/// A driver knows only the number of the row whose value it could not read. This looks for its key.
std::string key_of_bad_value(db::Database& database, const Reading& reading, const Error& error) {
  const Names& keys = reading.shape.primary_key;
  const std::string& column = error.diagnostic().field;
  if (keys.empty() || column.empty() || !is_well_known(product_of(database))) return {};
  try {
    const auto reader = database.query(
        message("SELECT {}, CAST({} AS {}) FROM ({}) q", quoted_list(database, keys),
                database.dialect().quote(column),
                product_of(database) == Product::MySql ? "CHAR" : "TEXT", reading.sql));
    while (const std::optional<Batch> batch = reader->next()) {
      const Column texts = batch->column(keys.size());
      for (size_t row = 0; row < batch->rows(); ++row) {
        if (texts.is_null(row) || texts.type() != Type::String) continue;
        if (error.diagnostic().message.starts_with(quoted_value(texts.text(row)))) {
          return key_label(keys, batch->stored(), row);
        }
      }
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the first error says enough
  }
  return {};
}

// To a snapshot from before a TRUNCATE, PostgreSQL shows the table as empty.
void refuse_if_rewritten(db::Database& database, const Reading& reading) {
  if (product_of(database) != Product::PostgreSql || !reading.table) return;
  if (has_any(database, message("pg_catalog.pg_class WHERE oid = {}::regclass AND relfilenode <> 0 "
                                "AND relfilenode <> pg_catalog.pg_relation_filenode(oid)",
                                text_literal(database, reading.table->sql)))) {
    throw Error("source_changed", "table {} was truncated or rewritten after this run began",
                reading.label)
        .help("run again");
  }
}

void read(db::Database& database, const Reading& reading, const Receiver& receive) {
  const SchemaPtr schema = reading.shape.schema();
  std::unique_ptr<db::Reader> reader = database.query(reading.sql);
  if (!reader->schema()->has_types_of(*schema)) {
    throw Error("source_changed", "the columns of {} changed their types meanwhile", reading.label)
        .help("run again");
  }
  while (true) {
    std::optional<Batch> batch;
    try {
      batch = reader->next();
    } catch (const Error& error) {
      if (error.code() != "bad_value") throw;
      reader.reset();
      const std::string key = key_of_bad_value(database, reading, error);
      Diagnostic located = error.diagnostic();
      located.message = message("table {}{}, column {}: {}", reading.label,
                                key.empty() ? "" : ", the row with " + key,
                                quoted_value(located.field), located.message);
      throw Error(std::move(located));
    }
    if (!batch) break;
    receive(batch->relabelled(schema));
  }
  reader.reset();
  if (database.in_transaction()) refuse_if_rewritten(database, reading);
}

/// Conditions that cut a large PostgreSQL table by its pages, and leave both ends open. They hold
/// each row once whatever its keys are, but only within one snapshot.
Names page_ranges(db::Database& database, const db::TableName& table, int most, size_t batch_rows) {
  // Before version 14, each range would scan the whole table.
  const std::vector<Names> sizes = ask_rows(
      database,
      message("WITH RECURSIVE family (id) AS (SELECT {0}::regclass::oid UNION SELECT inhrelid FROM "
              "pg_catalog.pg_inherits JOIN family ON inhparent = id) "
              "SELECT sum(pg_catalog.pg_relation_size(id))::bigint, "
              "max(pg_catalog.pg_relation_size(id)) / current_setting('block_size')::int "
              "FROM family JOIN pg_catalog.pg_class c ON c.oid = id "
              "HAVING bool_and(relkind IN ('r', 'm', 'p')) AND has_table_privilege({0}, 'SELECT') "
              "AND current_setting('server_version_num')::int >= 140000",
              text_literal(database, table.sql)));
  if (sizes.empty()) return {};
  const int64_t bytes = parse_integer(sizes[0][0]).value_or(0);
  const int64_t pages = parse_integer(sizes[0][1]).value_or(0);
  const int64_t count = std::min<int64_t>(most, pages);
  if (count < 2 || bytes / kBytesWorthRanges < static_cast<int64_t>(batch_rows)) return {};
  Names ranges;
  for (int64_t i = 0; i < count; ++i) {
    Names bounds;
    if (i > 0) bounds.push_back(message("ctid >= '({},0)'", pages * i / count));
    if (i + 1 < count) bounds.push_back(message("ctid < '({},0)'", pages * (i + 1) / count));
    ranges.push_back(join(bounds, " AND "));
  }
  return ranges;
}

class DatabaseSource final : public Source {
 public:
  DatabaseSource(const db::Address& address, const EndpointSettings& settings, bool may_be_missing)
      : pool_(std::make_shared<Pool>(address, settings, Pool::Role::Reads)),
        may_be_missing_(may_be_missing) {
    if (!may_be_missing && pool_->is_missing_file()) {
      throw Error("connection", "cannot connect to {}: there is no such file", address.display());
    }
  }

  std::string display() const override { return pool_->address().display(); }
  const db::Address* address() const override { return &pool_->address(); }

  Names tables() override {
    if (may_be_missing_ && pool_->is_missing_file()) return {};
    return Catalog::tables(*pool_->take());
  }

  TableShape describe(const TableSpec& table) override {
    const Lease database = pool_->take();
    TableShape shape{.product = product_of(*database)};
    TablePlace place;
    if (table.query.empty()) {
      FoundTable found = find(*database, table.name);
      place = found.place;
      shape.columns = std::move(found.info.columns);
      shape.primary_key = std::move(found.info.primary_key);
    } else {
      const std::string query = only_statement(*database, table.query);
      const SchemaPtr fields =
          database->query(message("SELECT * FROM ({}) q WHERE 1 = 0", query))->schema();
      for (const Field& field : *fields) shape.columns.push_back({field.name, field});
    }
    shape = narrowed(std::move(shape), table);
    if (shape.product == Product::Sqlite) type_by_values(*database, table, shape);
    const std::string origin = origin_of(pool_->identity(*database), place);
    for (db::ColumnInfo& column : shape.columns) {
      column.generated = false;
      column.field.origin = origin;
      column.nullable |= is_temporal(column.field.type) &&
                         db::option(pool_->address(), "zerodatetimebehavior") == "converttonull";
      // SQLite's sizes bind nothing, and an ODBC driver makes some up where none was declared.
      const bool is_sized = column.field.native_type.find('(') != std::string::npos;
      const bool by_odbc = pool_->address().driver == db::Driver::Odbc;
      if (shape.product == Product::Sqlite ||
          (by_odbc && shape.product == Product::PostgreSql && !is_sized)) {
        column.field.format.length = column.field.format.precision = -1;
      }
    }
    return shape;
  }

  bool take_snapshot() override {
    const std::shared_ptr<Snapshot> snapshot = Snapshot::take(pool_);
    const std::scoped_lock lock(mutex_);
    snapshot_ = snapshot;
    return snapshot != nullptr;
  }

  std::vector<Part> parts(const TableSpec& table, const TableShape& shape, int most) override {
    std::shared_ptr<Snapshot> snapshot = current_snapshot();
    std::optional<db::TableName> name;
    Names statements;
    {
      const Lease database = pool_->take();
      if (table.query.empty()) name = name_of(*database, table.name);
      Names ranges;
      if (name && most > 1 && product_of(*database) == Product::PostgreSql) {
        ranges = page_ranges(*database, *name, most, pool_->settings().batch_rows);
      }
      if (!ranges.empty() && !snapshot) snapshot = Snapshot::take(pool_);
      if (ranges.empty() || !snapshot) ranges = {""};
      for (const std::string& range : ranges) {
        statements.push_back(select_on(*database, table, shape, range));
      }
    }
    if (statements.size() > 1) {
      pool_->settings().log.detailed(
          message("reading {} in {} ranges", table.name, statements.size()));
    }
    std::vector<Part> parts;
    for (const std::string& sql : statements) {
      parts.emplace_back([pool = pool_, snapshot, reading = Reading{table.name, name, shape, sql}](
                             const Receiver& receive, const std::stop_token& stop) {
        const Lease database = snapshot ? snapshot->enter(stop) : pool->take(stop);
        read(*database, reading, [&](const Batch& batch) {
          throw_if_stopped(stop);
          receive(batch);
        });
      });
    }
    return parts;
  }

  std::shared_ptr<db::Database> connect(bool in_snapshot) override {
    const std::shared_ptr<Snapshot> snapshot = in_snapshot ? current_snapshot() : nullptr;
    return snapshot ? snapshot->enter({}) : pool_->take();
  }

  std::string select(const TableSpec& table, const TableShape& shape) override {
    return select_on(*pool_->take(), table, shape);
  }

  std::optional<db::TableName> table_name(const TableSpec& table) override {
    if (!table.query.empty()) return std::nullopt;
    return name_of(*pool_->take(), table.name);
  }

 private:
  std::shared_ptr<Snapshot> current_snapshot() {
    const std::scoped_lock lock(mutex_);
    return snapshot_;
  }

  FoundTable find(db::Database& database, const std::string& typed) {
    std::optional<FoundTable> found = catalog_.find(database, typed);
    if (!found) {
      const Names known = pool_->is_missing_file() ? Names() : Catalog::tables(database);
      throw Error("unknown_table", "{} has no table {}", display(), quoted_value(typed))
          .help(did_you_mean(typed, known));
    }
    const std::scoped_lock lock(mutex_);
    places_[typed] = found->place;
    return std::move(*found);
  }

  db::TableName name_of(db::Database& database, const std::string& typed) {
    {
      const std::scoped_lock lock(mutex_);
      if (places_.contains(typed)) return places_[typed].sql(database);
    }
    return find(database, typed).place.sql(database);
  }

  std::string select_on(db::Database& database, const TableSpec& table, const TableShape& shape,
                        const std::string& range = {}) {
    Names conditions;
    if (!table.filter.empty()) conditions.push_back("(" + table.filter + "\n)");
    if (!range.empty()) conditions.push_back(range);
    const std::string from = table.query.empty()
                                 ? name_of(database, table.name).sql
                                 : "(" + only_statement(database, table.query) + ") q";
    return only_statement(
        database, message("SELECT {} FROM {}{}{}", quoted_list(database, names_of(shape.columns)),
                          from, conditions.empty() ? "" : " WHERE ", join(conditions, " AND ")));
  }

  /// A SQLite column without a known type has the one that its values give it.
  void type_by_values(db::Database& database, const TableSpec& table, TableShape& shape) {
    const SchemaPtr fields = database.query(select_on(database, table, shape))->schema();
    for (size_t i = 0; i < shape.columns.size(); ++i) {
      shape.columns[i].field = (*fields)[i];
      shape.columns[i].field.name = shape.columns[i].name;
    }
  }

  std::shared_ptr<Pool> pool_;
  bool may_be_missing_;
  Catalog catalog_;
  std::mutex mutex_;
  std::map<std::string, TablePlace> places_;
  std::shared_ptr<Snapshot> snapshot_;
};

}  // namespace

std::unique_ptr<Source> database_source(const db::Address& address,
                                        const EndpointSettings& settings) {
  return std::make_unique<DatabaseSource>(address, settings, false);
}

std::unique_ptr<Source> source_of_target(const db::Address& address,
                                         const EndpointSettings& settings) {
  return std::make_unique<DatabaseSource>(address, settings, true);
}

}  // namespace decant::copy
