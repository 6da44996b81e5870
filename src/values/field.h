#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace decant {

class Converter;

/// Kettle's eight types. `values/column.h` says how each is stored.
enum class Type { String, Integer, Number, BigNumber, Date, Timestamp, Boolean, Binary };

/// Kettle's name for a type, such as "BigNumber".
std::string_view type_name(Type type);
/// Takes Kettle's names in any letter case.
std::optional<Type> parse_type(std::string_view name);

constexpr bool is_numeric(Type type) {
  return type == Type::Integer || type == Type::Number || type == Type::BigNumber;
}
constexpr bool is_temporal(Type type) { return type == Type::Date || type == Type::Timestamp; }
constexpr bool is_stored_as_text(Type type) {
  return type == Type::String || type == Type::BigNumber || type == Type::Binary;
}

enum class Trim { None, Left, Right, Both };

/// How a field's values turn into text and back. What is left empty follows the Conventions.
struct Format {
  std::string mask;  ///< A Java number or date pattern.
  int length = -1;
  int precision = -1;
  std::string decimal;
  std::string grouping;
  std::string currency;
  Trim trim = Trim::None;
  bool pad = false;  ///< Pads text to `length` when it is read or compared.
  bool lenient_date = false;
  bool lenient_number = false;
  std::string charset;
  std::string locale;  ///< Of month and day names, such as "de_DE".
  std::string zone;

  bool operator==(const Format&) const = default;
};

/// How a field's values compare. Sort rows writes these, and later steps obey them.
struct Ordering {
  bool descending = false;
  bool ignore_case = false;
  bool collate = false;
  int collator_strength = 0;  ///< 0 (base letters) to 3 (identical), as in Java.
  std::string collator_locale;

  bool operator==(const Ordering&) const = default;
};

struct Field {
  std::string name;
  Type type = Type::String;
  Format format;
  Ordering ordering;
  /// The column type that a database reported, such as "numeric(12,2)".
  std::string native_type;
  /// The step that made the field.
  std::string origin;
  /// Under Kettle's lazy conversion a column may still be the text that was read. This turns it
  /// into `type`; Batch applies it when a step asks for the values.
  std::shared_ptr<const Converter> lazy;
};

/// What a run assumes where a field says nothing.
struct Conventions {
  /// Kettle's default masks and quirks. Without it, numbers print in full and dates are ISO 8601.
  bool kettle = true;
  /// An empty string tests and compares as NULL.
  bool empty_is_null = true;
  /// KETTLE_LENIENT_STRING_TO_NUMBER_CONVERSION: text after a number is ignored.
  bool lenient_numbers = false;
  std::string zone = "UTC";
  std::string locale = "en_US";
  std::string charset = "UTF-8";
  std::string line_end = "\n";
  /// KETTLE_DEFAULT_DATE_FORMAT and its like, by Type. An empty one leaves Kettle's own default.
  std::array<std::string, 8> default_masks;
};

}  // namespace decant
