#pragma once

#include "copy/endpoint.h"
#include "files/table/stored_type.h"

namespace decant::copy {

/// Gives batches of one shape the columns and types of another.
class Reshaping {
 public:
  Reshaping(const TableShape& from, const TableShape& to);

  /// Errors count rows from `rows_before`.
  Batch applied(const Batch& batch, uint64_t rows_before) const;

 private:
  SchemaPtr schema_;
  std::vector<files::StoredType> from_;
  std::vector<files::StoredType> to_;
  std::vector<size_t> places_;
};

}  // namespace decant::copy
