#include "db/rows/key_groups.h"

#include <algorithm>

#include "db/rows/row_order.h"
#include "spill/key_table.h"
#include "values/comparison.h"
#include "values/conversion.h"

namespace decant::db {
namespace {

bool native_type_has(const Field& field, std::string_view word) {
  return to_lower(field.native_type).find(word) != std::string::npos;
}

/// A key that its column rounds or cuts is stored as another key than the one looked for.
void check_stored_as_given(const Batch& staged, size_t key, const Column& numbers,
                           const Field& field, const Column& given,
                           const Conventions& conventions) {
  const Column stored = staged.column(key);
  const bool is_text = field.type == Type::String && stored.type() == Type::String;
  const std::string native_type = to_lower(staged.field(key).native_type);
  const bool pads = native_type.starts_with("bpchar") || native_type.starts_with("char(") ||
                    native_type.starts_with("character(");
  const Comparer comparer(field, staged.field(key), conventions);
  for (size_t row = 0; row < staged.rows(); ++row) {
    const auto at = static_cast<size_t>(numbers.integer(row));
    const bool same =
        is_text ? trimmed(stored.text(row), pads ? Trim::Right : Trim::None) == given.text(at)
                : comparer.compare(given, at, stored, row) == 0;
    if (!same) throw Error("doubtful_keys", "a column does not hold a key as it is given");
  }
}

/// Rows that differ in one of these differ, whatever their other keys say.
FieldColumns equal_keys(const KeyMatch& match, const Schema& input) {
  FieldColumns keys;
  for (const Key& key : match.keys()) {
    const bool is_equal = key.test == KeyTest::Equal || key.test == KeyTest::EqualOrBothNull;
    if (is_equal) keys.add(key.column, key.field, input);
  }
  return keys;
}

}  // namespace

bool compares_alike(const Field& column, const Field& field) {
  for (const std::string_view inexact : {"float", "real", "double"}) {
    if (native_type_has(column, inexact)) return false;
  }
  return column.type == field.type || (is_numeric(column.type) && is_numeric(field.type)) ||
         (is_temporal(column.type) && is_temporal(field.type));
}

Rows number_staged_keys(Database& database, const StagedRows& keys, const Batch& input,
                        const Conventions& conventions) {
  const std::vector<size_t>& fields = keys.columns().indexes();
  std::vector<std::string> columns;
  columns.reserve(fields.size());
  for (size_t key = 0; key < fields.size(); ++key) columns.push_back(message("c{}", key));
  const std::unique_ptr<Reader> reader =
      database.query(message("SELECT {0}, n, DENSE_RANK() OVER (ORDER BY {0}) AS nth FROM {1}",
                             join(columns, ", "), keys.name()));
  // Read to the end before any doubt: abandoning a query could cancel the transaction.
  std::vector<Batch> staged;
  while (std::optional<Batch> batch = reader->next()) staged.push_back(std::move(*batch));

  Rows groups(input.rows(), kNoRow);
  for (const Batch& batch : staged) {
    const Column numbers = batch.column(fields.size());
    for (size_t key = 0; key < fields.size(); ++key) {
      check_stored_as_given(batch, key, numbers, input.field(fields[key]),
                            input.column(fields[key]), conventions);
    }
    // MySQL counts in an unsigned type, which is read as a BigNumber.
    const Column nth = Converter(batch.field(fields.size() + 1), Type::Integer, conventions)
                           .convert(batch.column(fields.size() + 1));
    for (size_t row = 0; row < batch.rows(); ++row) {
      groups[numbers.integer(row)] = nth.integer(row) - 1;
    }
  }
  return groups;
}

std::string KeyGroups::why_not(Database& database, const Table& table, const KeyMatch& match,
                               const Schema& input, const Writes& writes) {
  const FieldColumns keys = equal_keys(match, input);
  if (keys.size() == 0) return "no key is tested for equality";
  std::vector<std::string> changing = writes.updated.columns();
  for (size_t key = 0; key < keys.size(); ++key) {
    const std::string& name = keys.columns()[key];
    const size_t field = keys.indexes()[key];
    if ((writes.inserted != nullptr && writes.inserted->field_for(name) != field) ||
        writes.updated.field_for(name).value_or(field) != field) {
      return "a key column is not written from its key field";
    }
    const ColumnInfo* column = table.column_info(name);
    if (column == nullptr || !compares_alike(column->field, input[field])) {
      return "a key's field and its column are of different or inexact types";
    }
    std::erase(changing, name);
  }
  return why_row_order_matters(database, table, changing);
}

KeyGroups::KeyGroups(Database& database, const Table& table, const KeyMatch& match,
                     const Schema& input, Conventions conventions)
    : database_(&database),
      match_(match),
      keys_(equal_keys(match, input)),
      conventions_(std::move(conventions)) {
  for (size_t key = 0; key < keys_.size() && !staged_; ++key) {
    if (keys_.fields()[key].type != Type::Integer ||
        table.column_info(keys_.columns()[key])->field.type != Type::Integer) {
      staged_.emplace(database, table, keys_);
    }
  }
}

Rows KeyGroups::of(const Batch& input) {
  if (!staged_) return KeyTable().insert(exact_keys(keys_.of(input)));
  staged_->fill(input, match_.rows_that_can_match(input));
  return number_staged_keys(*database_, *staged_, input, conventions_);
}

void KeyGroups::forget_loader() {
  if (staged_) staged_->forget_loader();
}

}  // namespace decant::db
