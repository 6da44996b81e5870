#pragma once

#include <string>
#include <vector>

#include "values/batch.h"

namespace decant::db {

/// Some fields of the input, each with the column of a table that it goes to.
class FieldColumns {
 public:
  void add(std::string column, size_t field, const Schema& input);

  /// As SQL spells them.
  const std::vector<std::string>& columns() const { return columns_; }
  const std::vector<size_t>& indexes() const { return indexes_; }
  const std::vector<Field>& fields() const { return fields_; }
  size_t size() const { return columns_.size(); }
  SchemaPtr schema() const { return share(Schema(fields_)); }
  /// Those fields of some input rows.
  Batch of(const Batch& input) const { return input.selected(schema(), indexes_); }

 private:
  std::vector<std::string> columns_;
  std::vector<size_t> indexes_;
  std::vector<Field> fields_;
};

inline void FieldColumns::add(std::string column, size_t field, const Schema& input) {
  columns_.push_back(std::move(column));
  indexes_.push_back(field);
  fields_.push_back(input[field]);
}

}  // namespace decant::db
