#pragma once

#include "options/options.h"

namespace decant {

/// Kettle writes a type by its name, and in some old files by its number.
inline constexpr Choice kTypeChoices[] = {
    {Type::String, "string", "String|2"},    {Type::Integer, "integer", "Integer|5"},
    {Type::Number, "number", "Number|1"},    {Type::BigNumber, "decimal", "BigNumber|6"},
    {Type::Date, "date", "Date|3"},          {Type::Timestamp, "timestamp", "Timestamp|9"},
    {Type::Boolean, "boolean", "Boolean|4"}, {Type::Binary, "binary", "Binary|8"},
};

/// A type, or Kettle's "None" for a setting that leaves the type alone.
enum class TypeOrNone {
  String,
  Integer,
  Number,
  BigNumber,
  Date,
  Timestamp,
  Boolean,
  Binary,
  None
};

inline constexpr Choice kTypeOrNoneChoices[] = {
    kTypeChoices[0], kTypeChoices[1], kTypeChoices[2],
    kTypeChoices[3], kTypeChoices[4], kTypeChoices[5],
    kTypeChoices[6], kTypeChoices[7], {TypeOrNone::None, "none", "None|-|0|-1"},
};

constexpr Type type_or(TypeOrNone chosen, Type otherwise) {
  return chosen == TypeOrNone::None ? otherwise : static_cast<Type>(chosen);
}

inline constexpr Choice kTrimChoices[] = {
    {Trim::None, "none", "none|0"},
    {Trim::Left, "left", "left|1"},
    {Trim::Right, "right", "right|2"},
    {Trim::Both, "both", "both|3"},
};

/// The tags under which a Kettle step keeps a Format. An empty one leaves that option out.
struct FormatTags {
  std::string_view mask = "format";
  std::string_view length = "length";
  std::string_view precision = "precision";
  std::string_view decimal = "decimal";
  std::string_view grouping = "group";
  std::string_view currency = "currency";
  std::string_view trim = "trim_type";
};

/// Declares `format`, `length`, `precision`, `decimal`, `grouping`, `currency` and `trim`, so that
/// every step spells them alike in YAML.
void declare_format(Format& format, Options& options, const FormatTags& tags = {});

}  // namespace decant
