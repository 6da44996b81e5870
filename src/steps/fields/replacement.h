#pragma once

#include "steps/fields/edits.h"

namespace decant {

/// A value that is written in a step, for a field that the rows already have.
struct ReplacementOptions {
  Text value;
  Text mask;
  bool empty_string = false;
};

/// Such a value in its field's type. Kettle converts it only for a row that needs it, so one that
/// does not convert is that row's fault.
class Replacement {
 public:
  /// Reads `text` by the field's format, or by `mask`. Kettle's behaviour takes no text for NULL.
  Replacement(const std::string& text, const std::string& mask, const Field& field,
              const Conventions& conventions);
  Replacement(const ReplacementOptions& options, const Field& field, const Scope& scope);

  /// Throws if it did not convert.
  const Value& value() const;
  /// Appends it as the next row, or appends NULL and rejects that row.
  void append_to(ColumnBuilder& column, Draft& draft) const;

 private:
  Value value_;
  std::optional<Error> problem_;
};

}  // namespace decant
