#pragma once

#include "db/rows/table.h"

namespace decant::db {

enum class KeyTest {
  Equal,
  EqualOrBothNull,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  Like,
  Between,
  IsNull,
  IsNotNull,
  NullOrLessOrEqual,
};

/// One condition between a column and the fields of a row, which are given by their indexes.
struct Key {
  std::string column;
  KeyTest test = KeyTest::Equal;
  size_t field = 0;
  size_t upper_field = 0;  ///< For Between.
};

/// Finds the rows of a table that belong to an input row: the WHERE of a lookup, update or delete.
class KeyMatch {
 public:
  KeyMatch(const Table& table, std::vector<Key> keys, const Schema& input, Conventions conventions);

  /// With each column as SQL spells it.
  const std::vector<Key>& keys() const { return keys_; }
  /// A condition with a `?` for each of `parameter_fields`.
  const std::string& where() const { return where_; }
  const SchemaPtr& parameter_fields() const { return parameter_fields_; }
  /// A row of parameters for each input row.
  Batch parameters(const Batch& input) const;
  /// Those without a NULL in a key that must be equal.
  Rows rows_that_can_match(const Batch& input) const;

 private:
  struct Parameter {
    size_t field;
    bool tells_null = false;
  };

  std::string add_condition(const Key& key);

  std::vector<Key> keys_;
  Conventions conventions_;
  std::string where_;
  std::vector<Parameter> parameters_;
  SchemaPtr parameter_fields_;
};

/// For each row, bytes that are equal only where all its values are: in case and blanks too.
Column exact_keys(const Batch& rows);

}  // namespace decant::db
