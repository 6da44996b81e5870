#pragma once

#include <optional>

#include "db/address.h"
#include "values/batch.h"
#include "values/calendar.h"
#include "values/conversion.h"

namespace decant::db {

/// One column for each parameter of a statement.
using Columns = std::vector<Column>;

/// As a String field's native type: its empty texts are never sent as NULL.
constexpr const char* kVerbatimText = "verbatim text";

/// What becomes of fields on their way to any database. As in Kettle, a Number is rounded to its
/// precision, text is trimmed as its field says, and Booleans may go as Y or N.
class Parameters {
 public:
  struct Parameter {
    std::string name;
    Type type = Type::String;  ///< Of the values that are sent.
    Zone zone;                 ///< Whose clocks a time without an offset is read from.
    bool date_only = false;    ///< Kettle's Date of precision 1.
    bool empty_is_null = false;
    std::optional<int> places;
    std::optional<TextPrinter> printer;
  };

  /// A null schema has no fields.
  Parameters(const SchemaPtr& fields, const Address& address, const Conventions& conventions);

  size_t size() const { return parameters_.size(); }
  const Parameter& operator[](size_t index) const { return parameters_[index]; }

  Columns convert(const Batch& batch) const;
  Columns convert(const Batch& batch, size_t row) const;
  /// Throws unless a statement has as many marks as there are fields.
  void check_count(size_t marks) const;

 private:
  std::vector<Parameter> parameters_;
};

}  // namespace decant::db
