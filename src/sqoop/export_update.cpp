#include "sqoop/export_update.h"

#include <algorithm>
#include <numeric>

#include "copy/database/catalog.h"
#include "copy/database/row_label.h"
#include "db/range_loader.h"
#include "db/rows/attempt.h"
#include "db/rows/row_order.h"

namespace decant::sqoop {
namespace {

constexpr size_t kFewestRowsToStage = 32;

bool is_mysql(const db::Database& database) {
  return copy::product_of(database) == db::Product::MySql;
}

bool holds_a_unique_key(db::Database& database, const db::Table& table, const Schema& fields) {
  Words names;
  for (const Field& field : fields) names.push_back(copy::text_literal(database, field.name));
  return copy::has_any(
      database,
      message("(SELECT index_name FROM information_schema.statistics WHERE table_schema = {} AND "
              "table_name = {} AND non_unique = 0 GROUP BY index_name "
              "HAVING MIN(COALESCE(column_name IN ({}), 1)) = 1) held",
              copy::text_literal(database, table.info()->schema),
              copy::text_literal(database, table.info()->name), join(names, ", ")));
}

/// A staged key would be rounded to its column's scale, and then match another row than it does.
bool may_be_rounded(const Column& keys) {
  if (keys.type() == Type::BigNumber) return keys.all_text().find('.') != std::string_view::npos;
  for (size_t row = 0; keys.type() == Type::Timestamp && row < keys.size(); ++row) {
    if (keys.timestamp(row).nanos != 0) return true;
  }
  return keys.type() == Type::Number;
}

}  // namespace

KeyedUpdate::KeyedUpdate(db::Database& database, const db::Table& table, SchemaPtr fields,
                         std::vector<size_t> keys, Unmatched unmatched)
    : database_(database),
      table_(table),
      fields_(std::move(fields)),
      keys_(std::move(keys)),
      unmatched_(unmatched),
      by_unique_keys_(unmatched == Unmatched::Insert && is_mysql(database) &&
                      holds_a_unique_key(database, table, *fields_)) {
  for (size_t i = 0; i < fields_->size(); ++i) {
    columns_.push_back(database.dialect().quote((*fields_)[i].name));
    if (std::ranges::count(keys_, i) == 0) assigned_.push_back(i);
  }
  if (assigned_.empty()) assigned_ = keys_;
  Words assignments;
  Words conditions;
  for (const size_t i : assigned_) {
    assignments.push_back(columns_[i] + " = ?");
    parameters_.add(columns_[i], i, *fields_);
  }
  for (const size_t i : keys_) {
    conditions.push_back(columns_[i] + " = ?");
    parameters_.add(columns_[i], i, *fields_);
  }
  if (!by_unique_keys_) {
    update_ = database.prepare(message("UPDATE {} SET {} WHERE {}", table.name().sql,
                                       join(assignments, ", "), join(conditions, " AND ")),
                               parameters_.schema());
  }
  if (unmatched == Unmatched::Insert) {
    insert_ = database.prepare(message("{} VALUES ({}){}", insert_start(),
                                       join(Words(columns_.size(), "?"), ", "), on_duplicate_key()),
                               fields_);
  }
  prepare_stage();
}

std::string KeyedUpdate::insert_start() const {
  return message("INSERT INTO {} ({})", table_.name().sql, join(columns_, ", "));
}

std::string KeyedUpdate::on_duplicate_key() const {
  if (!by_unique_keys_) return {};
  Words assignments;
  for (const std::string& column : columns_)
    assignments.push_back(message("{0}.{1} = VALUES({0}.{1})", table_.name().sql, column));
  return " ON DUPLICATE KEY UPDATE " + join(assignments, ", ");
}

void KeyedUpdate::prepare_stage() {
  if (database_.address().driver == db::Driver::Odbc) return;
  Words changing;
  for (const size_t i : assigned_) changing.push_back(columns_[i]);
  db::FieldColumns staged;
  for (size_t i = 0; i < columns_.size(); ++i) staged.add(columns_[i], i, *fields_);
  // A user who may not make temporary tables goes row by row.
  db::attempt(database_, [&] {
    if (by_unique_keys_ || db::why_row_order_matters(database_, table_, changing).empty())
      stage_.emplace(database_, table_, staged);
  });
}

std::optional<uint64_t> KeyedUpdate::inserted() const {
  return by_unique_keys_ ? std::nullopt : std::optional(inserted_);
}

void KeyedUpdate::write(const Batch& batch) {
  std::optional<uint64_t> without_match;
  // After a failure the rows go one by one, which finds the one to blame.
  if (stage_ && batch.rows() >= kFewestRowsToStage &&
      db::attempt(database_, [&] { without_match = write_at_once(batch); })) {
    stage_->forget_loader();
  }
  if (without_match) (unmatched_ == Unmatched::Insert ? inserted_ : skipped_) += *without_match;
  for (size_t row = 0; !without_match && row < batch.rows(); ++row) {
    try {
      write_one(batch, row);
    } catch (const Error& error) {
      throw db::in_loaded_rows(error, table_.name(), written_ + static_cast<int64_t>(row));
    }
  }
  written_ += static_cast<int64_t>(batch.rows());
}

std::optional<uint64_t> KeyedUpdate::write_at_once(const Batch& batch) {
  const auto is_inexact = [&](size_t key) { return may_be_rounded(batch.stored()[key]); };
  if (!by_unique_keys_ && std::ranges::any_of(keys_, is_inexact)) return std::nullopt;
  Rows all(batch.rows());
  std::iota(all.begin(), all.end(), 0);
  stage_->fill(batch, all);
  const std::string& stage = stage_->name();
  const std::string& table = table_.name().sql;
  Words staged;
  for (size_t i = 0; i < columns_.size(); ++i) staged.push_back(message("s.c{}", i));
  const auto insert_where = [&](const std::string& condition) {
    database_.execute(message("{} SELECT {} FROM {} s WHERE {} ORDER BY s.n{}", insert_start(),
                              join(staged, ", "), stage, condition, on_duplicate_key()));
  };
  if (by_unique_keys_) {
    insert_where("1 = 1");
    return 0;
  }

  Words keys;
  Words equal;
  for (const size_t i : keys_) {
    keys.push_back(staged[i]);
    equal.push_back(message("t.{} = {}", columns_[i], staged[i]));
  }
  if (copy::has_any(database_,
                    message("(SELECT 1 AS one FROM {} s GROUP BY {} HAVING COUNT(*) > 1) "
                            "repeated",
                            stage, join(keys, ", ")))) {
    return std::nullopt;
  }
  const std::string on = join(equal, " AND ");
  const std::string is_new = message("NOT EXISTS (SELECT 1 FROM {} t WHERE {})", table, on);
  const std::string count =
      copy::ask(database_, message("SELECT COUNT(*) FROM {} s WHERE {}", stage, is_new));
  const auto without_match = static_cast<uint64_t>(parse_integer(count).value());
  if (without_match > 0 && unmatched_ == Unmatched::Refuse) return std::nullopt;

  const bool mysql = is_mysql(database_);
  Words assignments;
  for (const size_t i : assigned_)
    assignments.push_back(message("{}{} = {}", mysql ? "t." : "", columns_[i], staged[i]));
  const std::string set = join(assignments, ", ");
  // MySQL locks every row that it reads, so it must start from the staged ones.
  database_.execute(
      mysql ? message("UPDATE {} s STRAIGHT_JOIN {} t ON {} SET {}", stage, table, on, set)
            : message("UPDATE {} AS t SET {} FROM {} AS s WHERE {}", table, set, stage, on));
  if (without_match > 0 && unmatched_ == Unmatched::Insert) insert_where(is_new);
  return without_match;
}

void KeyedUpdate::write_one(const Batch& batch, size_t row) {
  if (update_ && update_->execute(parameters_.of(batch), row) > 0) return;
  if (unmatched_ == Unmatched::Refuse) throw no_match(batch, row);
  if (insert_) insert_->execute(batch, row);
  ++(insert_ ? inserted_ : skipped_);
}

Error KeyedUpdate::no_match(const Batch& batch, size_t row) const {
  Words names;
  std::vector<Column> values;
  for (const size_t i : keys_) {
    names.push_back(batch.field(i).name);
    values.push_back(batch.stored()[i]);
  }
  return Error("row_refused", "it has no row with {} to update",
               copy::key_label(names, values, row))
      .help("--update-mode allowinsert adds such records, and --update-mode updateonly skips them");
}

}  // namespace decant::sqoop
