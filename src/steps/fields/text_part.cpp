#include "steps/fields/text_part.h"

#include "files/text/row_parser.h"
#include "options/injection_keys.h"
#include "steps/fields/literal.h"

namespace decant {
namespace {

Field field_for(const TextPartOptions& options, const Scope& scope) {
  Field field = field_of({options.name, options.type, options.format}, scope);
  field.format.trim = options.format.trim;
  return field;
}

}  // namespace

void declare_text_part(TextPartOptions& part, Options& options) {
  options.text(part.name, "name").injected("NAME").required().help("The new field.");
  options.choice(part.type, "type", kTypeOrNoneChoices)
      .absent("None")
      .injected("DATA_TYPE")
      .help("Its type.");
  declare_format(part.format, options, {.trim = "trimtype"});
  name_injection_keys(options, {{"format", "FORMAT"},
                                {"length", "LENGTH"},
                                {"precision", "PRECISION"},
                                {"decimal", "DECIMAL"},
                                {"grouping", "GROUPING"},
                                {"currency", "CURRENCY"},
                                {"trim", "TRIM_TYPE"}});
  options.text(part.null_text, "null_if")
      .xml("nullif")
      .injected("NULL_IF")
      .help("A text that stands for NULL.");
  options.text(part.default_text, "default")
      .xml("ifnull")
      .injected("DEFAULT")
      .help("The text to take in place of NULL.");
}

TextPartReader::TextPartReader(const TextPartOptions& options, const Scope& scope)
    : options_(options),
      field_(field_for(options, scope)),
      parser_(field_, scope.conventions()),
      kettle_(scope.conventions().kettle),
      empty_is_null_(scope.conventions().empty_is_null) {
  // Only in Kettle does the pattern that read a value also print it, which may round it.
  if (!kettle_)
    field_.format = {.length = field_.format.length, .precision = field_.format.precision};
}

std::optional<std::string_view> TextPartReader::prepared_as_kettle(
    std::optional<std::string_view> text) const {
  const std::string& null_text = options_.null_text;
  if (!options_.default_text.empty() && files::resembles(text.value_or(""), null_text))
    text = options_.default_text;
  if (!text) return empty_is_null_ ? text : "";
  const bool is_blank =
      null_text.empty() ? trimmed(*text, Trim::Left).empty()
                        : text->size() >= null_text.size() && files::resembles(*text, null_text);
  return is_blank ? "" : trimmed(*text, options_.format.trim);
}

std::optional<std::string_view> TextPartReader::prepared(
    std::optional<std::string_view> text) const {
  if (kettle_) return prepared_as_kettle(text);
  const bool is_string = field_.type == Type::String;
  if (text) text = trimmed(*text, is_string ? options_.format.trim : Trim::Both);
  if (text && (text->empty() ? !is_string : *text == options_.null_text)) text.reset();
  return text || options_.default_text.empty() ? text : options_.default_text;
}

void TextPartReader::append(std::optional<std::string_view> text, ColumnBuilder& column,
                            Draft& draft) const {
  text = prepared(text);
  if (text && parser_.append(*text, column)) return;
  if (text) draft.reject({column.size(), parser_.problem(*text), field_.name});
  column.append_null();
}

}  // namespace decant
