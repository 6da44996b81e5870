#include "files/table/text_codec.h"

#include "files/table/number_spelling.h"
#include "values/calendar.h"
#include "values/exact_conventions.h"
#include "values/instants.h"

namespace decant::files {
namespace {

using Kind = StoredType::Kind;

/// The start of the year 100. Java's "yyyy" would read "24" as a year of the first century.
constexpr int64_t kFirstCenturyEnd = -59'011'459'200;

Field field_for(StoredType type, const TextForm& form, bool prints) {
  Field field{.type = type.type()};
  if (type.kind == Kind::Instant) field.native_type = "timestamptz";
  if (is_temporal(field.type)) field.format.mask = form.date_format;
  if (is_numeric(field.type) && prints && form.decimal == ',') field.format.decimal = ",";
  return field;
}

}  // namespace

bool shows_time(std::string_view date_format) {
  return date_format.find_first_of("HhKk") != std::string_view::npos;
}

std::string shown_value(const Column& values, size_t row, StoredType type) {
  return quoted_value(TextCodec(type).print(values.slice(row, 1), refusal_by_row({}, row)).text(0));
}

TextCodec::TextCodec(StoredType type, TextForm form)
    : type_(type),
      form_(std::move(form)),
      parser_(field_for(type, form_, false), exact_conventions()),
      printer_(field_for(type, form_, true), exact_conventions()) {}

Column TextCodec::print(const Column& values, const Refusal& refuse) const {
  if (!is_temporal(values.type())) return printer_.print(values);
  ColumnBuilder builder(Type::String, values.size());
  for (size_t row = 0; row < values.size(); ++row) {
    const Timestamp time = instant_at(values, row);
    if (values.is_null(row)) {
      builder.append_null();
    } else if (time >= kEndOfTime || time <= kStartOfTime) {
      builder.append_text(time.seconds > 0 ? "infinity" : "-infinity");
    } else {
      printer_.print(values, row, builder.characters());
      builder.end_text();
    }
  }
  Column texts = builder.finish();
  if (!form_.date_format.empty()) check_reads_back(values, texts, refuse);
  return texts;
}

void TextCodec::check_reads_back(const Column& values, const Column& texts,
                                 const Refusal& refuse) const {
  const auto changed = [&](size_t row, const std::string& /*problem*/) {
    return refuse(row,
                  message("{} cannot be written as {}",
                          quoted_value(to_iso_8601(instant_at(values, row))), form_.date_format));
  };
  const Column back = parse(texts, changed);
  for (size_t row = 0; row < values.size(); ++row) {
    if (!values.is_null(row) && instant_at(back, row) != instant_at(values, row))
      throw changed(row, {});
  }
}

bool TextCodec::append_patterned(std::string_view text, ColumnBuilder& values) const {
  ColumnBuilder one(values.type(), 1);
  if (!parser_.append(text, one)) return false;
  const Timestamp time = instant_at(one.finish(), 0);
  if (time.seconds < kFirstCenturyEnd && text.find("00") == std::string_view::npos) return false;
  append_instant(time, values);
  return true;
}

bool TextCodec::append(std::string_view text, ColumnBuilder& values) const {
  if (type_.kind == Kind::Text || (type_.kind == Kind::Binary && !text.empty())) {
    return parser_.append(text, values);
  }
  text = trim(text);
  if (text.empty()) return parser_.append(text, values);
  if (is_temporal(values.type())) {
    if (text == "infinity" || text == "-infinity") {
      append_instant(text == "infinity" ? kEndOfTime : kStartOfTime, values);
      return true;
    }
    if (!form_.date_format.empty()) return append_patterned(text, values);
  } else if (form_.decimal != 0 && is_numeric(values.type())) {
    if (NumberSpelling::of(text, form_.decimal)) {
      return parser_.append(plain_number(text, form_.decimal), values);
    }
    if (form_.decimal != '.' && text.find('.') != std::string_view::npos) return false;
  }
  return parser_.append(text, values);
}

Column TextCodec::parse(const Column& texts, const Refusal& refuse) const {
  if (type_.kind == Kind::Text) return texts;
  ColumnBuilder values(type_.type(), texts.size());
  for (size_t row = 0; row < texts.size(); ++row) {
    if (texts.is_null(row)) {
      values.append_null();
    } else if (!append(texts.text(row), values)) {
      throw refuse(row, parser_.problem(texts.text(row)));
    }
  }
  return values.finish();
}

}  // namespace decant::files
