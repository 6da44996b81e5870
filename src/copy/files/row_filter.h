#pragma once

#include "copy/endpoint.h"
#include "expr/predicate.h"

// Choosing rows and columns of a source that takes no SQL.

namespace decant::copy {

/// A table's filter, and the columns to read for it: those wanted, and then those it tests.
class RowFilter {
 public:
  RowFilter(const std::string& text, const TableShape& wanted, const TableShape& whole);

  const TableShape& columns_to_read() const { return read_; }
  Batch applied(const Batch& batch) const;

 private:
  TableShape read_;
  SchemaPtr schema_;
  std::optional<expr::Predicate> predicate_;
};

/// All of them if there are no names.
TableShape with_columns(const TableShape& whole, const std::vector<std::string>& names);

}  // namespace decant::copy
