#pragma once

#include "options/field_options.h"
#include "steps/fields/edits.h"

// Fields whose values are parts of another field's text.

namespace decant {

struct TextPartOptions {
  std::string name;
  TypeOrNone type = TypeOrNone::String;
  Format format;
  std::string null_text;
  std::string default_text;
};

void declare_text_part(TextPartOptions& part, Options& options);

/// Reads parts as a field's values. With Kettle's behaviour, as its `convertDataFromString` does.
class TextPartReader {
 public:
  TextPartReader(const TextPartOptions& options, const Scope& scope);

  const Field& field() const { return field_; }
  /// Appends one value. For a text that does not convert that is NULL, and its row is rejected.
  void append(std::optional<std::string_view> text, ColumnBuilder& column, Draft& draft) const;

 private:
  std::optional<std::string_view> prepared(std::optional<std::string_view> text) const;
  std::optional<std::string_view> prepared_as_kettle(std::optional<std::string_view> text) const;

  TextPartOptions options_;
  Field field_;
  TextParser parser_;
  bool kettle_;
  bool empty_is_null_;
};

}  // namespace decant
