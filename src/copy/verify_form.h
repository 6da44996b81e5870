#pragma once

#include "values/calendar.h"
#include "values/column.h"

namespace decant::copy {

/// Writes the values of a column, from either side of a copy, so that those which mean the same
/// have the same bytes. No form is a prefix of another, and forms sort as a person would expect.
class CanonicalForm {
 public:
  /// Text is taken for a number or a time only where the other side has one.
  CanonicalForm(const Field& source, const Field& target);

  void append(const Column& column, size_t row, Bytes& out) const;

 private:
  void append_number(double number, Bytes& out) const;
  void append_string(std::string_view text, Bytes& out) const;

  bool is_number_;
  bool is_boolean_;
  bool is_instant_;
  bool is_single_precision_;
  bool is_padded_;
  bool is_time_of_day_;
  bool is_uuid_;
  Zone utc_;
};

}  // namespace decant::copy
