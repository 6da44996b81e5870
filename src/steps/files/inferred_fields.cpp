#include "steps/files/inferred_fields.h"

#include <filesystem>

#include "base/log.h"
#include "files/text/header.h"
#include "options/options.h"

namespace decant {

using Kind = files::StoredType::Kind;

void InferenceOptions::check(bool has_field_list) const {
  if (!decimal.empty() && decimal != "." && decimal != ",") {
    throw Error("bad_option", "\"decimal\" is a point or a comma, not {}", quoted_value(decimal));
  }
  if (!date_format.empty()) std::ignore = files::TextCodec({Kind::Date}, {date_format});
  const bool spells_types = !date_format.empty() || !decimal.empty();
  if (has_field_list && (spells_types || !null_text.empty())) {
    throw Error("bad_option",
                "\"date_format\", \"decimal\" and \"null_if\" are for a step without \"fields\"")
        .help("give each field its own \"format\", \"decimal\" or \"null_if\"");
  }
  if (!infer_types && spells_types) {
    throw Error("bad_option", "\"date_format\" and \"decimal\" need \"infer_types\"");
  }
}

std::vector<files::TextField> InferenceOptions::as_text(
    std::vector<files::TextField> fields) const {
  for (files::TextField& field : fields) field.null_text = null_text;
  return fields;
}

void declare_inference(InferenceOptions& inference, Options& options) {
  options.flag(inference.infer_types, "infer_types")
      .yaml_only()
      .absent("Y")
      .help(
          "Without `fields`, reads the files once more to find the types. Otherwise all are "
          "strings.");
  options.text(inference.date_format, "date_format")
      .yaml_only()
      .help("Without `fields`, the pattern of dates that are not ISO 8601, such as dd/MM/yyyy.");
  options.text(inference.decimal, "decimal")
      .yaml_only()
      .help("Without `fields`, the decimal mark, where the values leave it in doubt.");
  options.text(inference.null_text, "null_if")
      .yaml_only()
      .help("Without `fields`, a text that stands for NULL.");
}

bool can_read_twice(const std::string& path) {
  std::error_code ignored;
  return !std::filesystem::is_other(path, ignored);
}

FieldInference::FieldInference(const InferenceOptions& options, Source source)
    : options_(options), source_(source) {}

void FieldInference::add(const files::RawRows& rows, const std::string& path) {
  if (first_path_.empty()) first_path_ = path;
  for (size_t index = 0; index < rows.names.size(); ++index) {
    const auto [place, is_new] = places_.try_emplace(rows.names[index], names_.size());
    if (is_new) {
      names_.push_back(rows.names[index]);
      profiles_.emplace_back(
          files::Spellings{options_.date_format, options_.decimal,
                           source_ == Source::Typed || source_ == Source::HeadedSheet,
                           source_ == Source::HeadedSheet});
    }
    profiles_[place->second].add(rows.texts[index], rows.has_strings[index], path, rows.lines);
  }
}

void FieldInference::add(const files::TextRows& rows, const std::string& path,
                         std::string_view separator) {
  has_semicolons_ = has_semicolons_ || separator.starts_with(';');
  const Schema& schema = *rows.batch.schema();
  add({schema.names(), rows.batch.stored(), std::vector<bool>(schema.size()), rows.lines}, path);
}

std::vector<files::TextField> FieldInference::fields(const Log& log) const {
  std::vector<files::TextField> fields;
  std::string first_typed;
  bool header_is_data = source_ == Source::HeadedText || source_ == Source::HeadedSheet;
  for (size_t index = 0; index < names_.size(); ++index) {
    const std::string& name = names_[index];
    const files::Finding finding =
        options_.infer_types ? profiles_[index].finding(has_semicolons_) : files::Finding();
    fields.push_back({.field = {name, finding.type.type(), {.mask = finding.form.date_format}},
                      .null_text = options_.null_text,
                      .point = finding.form.decimal});
    if (finding.type.kind == Kind::Instant) fields.back().field.native_type = "timestamptz";
    if (!finding.doubt.empty()) {
      log.warn(message("column \"{}\" is read as text: {}", name, finding.doubt));
    }
    if (finding.type.kind == Kind::Text) continue;
    if (first_typed.empty()) first_typed = name;
    header_is_data = header_is_data && finding.could_be_value(name);
  }
  if (header_is_data && !first_typed.empty()) {
    throw Error("bad_header", "the first row looks like data: it would name a column {}",
                quoted_value(first_typed))
        .at({first_path_})
        .help("list the \"fields\", and for a file without a header set \"header: false\"");
  }
  return fields;
}

Column as_inferred(const Column& texts, const files::TextField& inferred,
                   const Conventions& conventions) {
  if (inferred.field.type == Type::String) return texts;
  files::Cells cells{.width = 1, .lines = std::vector<int64_t>(texts.size())};
  for (size_t row = 0; row < texts.size(); ++row) {
    cells.texts.push_back(texts.is_null(row) ? std::string_view() : texts.text(row));
  }
  const files::TextRows rows = files::RowParser({inferred}, files::TextRules::Rfc4180, conventions)
                                   .parse(std::move(cells), files::places_in_order(1), {}, "UTF-8");
  if (rows.problems.empty()) return rows.batch.column(0);
  throw Error("bad_value", "{}", rows.problems[0].message).field(inferred.field.name);
}

}  // namespace decant
