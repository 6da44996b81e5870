#pragma once

#include <memory>

#include "base/bytes.h"
#include "values/column.h"
#include "values/rejection.h"

namespace decant {

// Each class here compiles its patterns once and throws "bad_pattern" for one that Java refuses.
// Copies are cheap, and any thread may use them.

/// Reads text as a value of a field's type, by its mask, symbols, locale and zone.
/// It does not trim, and knows no NULL marker: the caller has dealt with both.
class TextParser {
 public:
  TextParser(const Field& field, const Conventions& conventions);

  /// Appends one value and returns true, or appends nothing and returns false.
  /// Empty text is NULL for every type but String.
  bool append(std::string_view text, ColumnBuilder& column) const;
  /// Throws "bad_value" when the text does not convert.
  Value parse(std::string_view text) const;
  /// Why `append` refused: `"31/02/2015" is not a date in the format dd/MM/yyyy`.
  std::string problem(std::string_view text) const;

 private:
  struct Plan;
  std::shared_ptr<const Plan> plan_;
};

/// Writes a field's values as Kettle's `getString` does, so with its trim and padding.
class TextPrinter {
 public:
  TextPrinter(const Field& field, const Conventions& conventions);

  /// Appends nothing for a NULL.
  void print(const Column& column, size_t row, Bytes& out) const;
  /// A String column, NULL where this one is.
  Column print(const Column& column) const;
  /// Empty for a NULL.
  std::string print(const Value& value) const;

 private:
  struct Plan;
  std::shared_ptr<const Plan> plan_;
};

/// Changes a field's values to another type as Kettle's `convertData` does: by the settings of
/// the field that they come from.
class Converter {
 public:
  /// Throws "bad_conversion" for a pair of types that Kettle never converts.
  Converter(const Field& from, Type to, const Conventions& conventions);

  const Field& from() const;

  /// Throws "bad_value" for the first value that does not convert.
  Column convert(const Column& column) const;
  /// Gives NULL for each value that does not convert, and appends a rejection.
  Column convert(const Column& column, Rejections& rejections) const;
  Value convert(const Value& value) const;

 private:
  struct Plan;
  std::shared_ptr<const Plan> plan_;
};

/// A field as Kettle's `ValueMetaFactory` makes it, with the type's default mask and precision.
Field make_field(std::string name, Type type, const Conventions& conventions);

std::string_view trimmed(std::string_view text, Trim trim);

}  // namespace decant
