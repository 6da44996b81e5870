#include "db/rows/key_match.h"

#include <algorithm>

#include "values/comparison.h"

namespace decant::db {
namespace {

std::string_view operator_of(KeyTest test) {
  switch (test) {
    case KeyTest::NotEqual:
      return "<>";
    case KeyTest::Less:
      return "<";
    case KeyTest::LessOrEqual:
      return "<=";
    case KeyTest::Greater:
      return ">";
    case KeyTest::GreaterOrEqual:
      return ">=";
    case KeyTest::Like:
      return "LIKE";
    default:
      return "=";
  }
}

Column null_marks(const Column& column, const Conventions& conventions) {
  ColumnBuilder marks(Type::Integer, column.size());
  for (size_t row = 0; row < column.size(); ++row) {
    marks.append_integer(counts_as_null(column, row, conventions) ? 1 : 0);
  }
  return marks.finish();
}

}  // namespace

KeyMatch::KeyMatch(const Table& table, std::vector<Key> keys, const Schema& input,
                   Conventions conventions)
    : keys_(std::move(keys)), conventions_(std::move(conventions)) {
  std::vector<std::string> conditions;
  for (Key& key : keys_) {
    key.column = table.column(key.column);
    conditions.push_back(add_condition(key));
  }
  where_ = conditions.empty() ? "1 = 1" : join(conditions, " AND ");
  std::vector<Field> fields;
  fields.reserve(parameters_.size());
  for (const Parameter& parameter : parameters_) {
    const Field& field = input[parameter.field];
    fields.push_back(parameter.tells_null ? Field{field.name, Type::Integer} : field);
  }
  parameter_fields_ = share(Schema(std::move(fields)));
}

std::string KeyMatch::add_condition(const Key& key) {
  if (key.test == KeyTest::IsNull) return key.column + " IS NULL";
  if (key.test == KeyTest::IsNotNull) return key.column + " IS NOT NULL";
  parameters_.push_back({key.field});
  if (key.test == KeyTest::Between) {
    parameters_.push_back({key.upper_field});
    return key.column + " BETWEEN ? AND ?";
  }
  if (key.test == KeyTest::EqualOrBothNull) {
    // A 1 or 0, because some servers cannot tell the type of the parameter in `? IS NULL`.
    parameters_.push_back({key.field, true});
    return message("({0} = ? OR ({0} IS NULL AND ? = 1))", key.column);
  }
  if (key.test == KeyTest::NullOrLessOrEqual) {
    return message("({0} IS NULL OR {0} <= ?)", key.column);
  }
  return message("{} {} ?", key.column, operator_of(key.test));
}

Batch KeyMatch::parameters(const Batch& input) const {
  std::vector<Column> columns;
  columns.reserve(parameters_.size());
  for (const Parameter& parameter : parameters_) {
    const Column column = input.column(parameter.field);
    columns.push_back(parameter.tells_null ? null_marks(column, conventions_) : column);
  }
  return {parameter_fields_, std::move(columns), input.rows()};
}

Rows KeyMatch::rows_that_can_match(const Batch& input) const {
  Rows rows;
  for (size_t row = 0; row < input.rows(); ++row) {
    const bool cannot = std::ranges::any_of(keys_, [&](const Key& key) {
      return key.test == KeyTest::Equal &&
             counts_as_null(input.stored()[key.field], row, conventions_);
    });
    if (!cannot) rows.push_back(row);
  }
  return rows;
}

Column exact_keys(const Batch& rows) {
  std::vector<Field> fields;
  std::vector<Column> columns;
  for (size_t index = 0; index < rows.schema()->size(); ++index) {
    fields.push_back({.type = rows.field(index).type});
    columns.push_back(rows.column(index));
  }
  return KeyEncoder(fields, {.empty_is_null = false}).encode(columns, rows.rows());
}

}  // namespace decant::db
