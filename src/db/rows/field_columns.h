#pragma once

#include <optional>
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
  /// The index of the field that goes to a column.
  std::optional<size_t> field_for(const std::string& column) const;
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

inline std::optional<size_t> FieldColumns::field_for(const std::string& column) const {
  for (size_t index = 0; index < size(); ++index) {
    if (columns_[index] == column) return indexes_[index];
  }
  return std::nullopt;
}

}  // namespace decant::db
