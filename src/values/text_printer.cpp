#include <charconv>
#include <cmath>

#include "base/hex.h"
#include "values/conversion.h"
#include "values/field_patterns.h"
#include "values/iso_8601.h"
#include "values/unicode.h"

namespace decant {
namespace {

/// The fewest digits that read back as the same double. As in JSON, an exponent appears only for
/// what is very large or small.
void print_shortest(double value, Bytes& out) {
  if (!std::isfinite(value)) return out.append(java_text(value));
  constexpr size_t kLongest = 32;
  const double size = std::fabs(value);
  const bool plain = size == 0 || (size >= 1e-6 && size < 1e21);
  const auto style = plain ? std::chars_format::fixed : std::chars_format::scientific;
  char* room = out.room(kLongest);
  out.advance(std::to_chars(room, room + kLongest, value, style).ptr - room);
}

IsoStyle iso_style(const Field& field) {
  const std::string native = to_lower(field.native_type);
  if (native.starts_with("timestamptz") || native.ends_with(" with time zone")) {
    return IsoStyle::WithOffset;
  }
  return field.type == Type::Date ? IsoStyle::DateWherePossible : IsoStyle::Local;
}

template <typename Print>
Column each_printed(const Column& column, const Print& print) {
  ColumnBuilder texts(Type::String, column.size());
  for (size_t row = 0; row < column.size(); ++row) {
    if (column.is_null(row)) {
      texts.append_null();
    } else {
      print(row, texts.characters());
      texts.end_text();
    }
  }
  return texts.finish();
}

}  // namespace

struct TextPrinter::Plan {
  Plan(const Field& field, const Conventions& conventions);

  void print(const Column& column, size_t row, Bytes& out) const;
  void print_plain_number(const Column& column, size_t row, Bytes& out) const;
  void print_instant(Timestamp instant, Bytes& out) const;

  Type type;
  bool kettle;
  Trim trim;
  size_t width = 0;  ///< To pad or cut to.
  bool boolean_words;
  std::string charset;
  std::string other_point;
  Zone zone;
  IsoStyle style = IsoStyle::Local;
  std::optional<NumberPattern> numbers;
  std::optional<DatePattern> dates;
};

TextPrinter::Plan::Plan(const Field& field, const Conventions& conventions)
    : type(field.type),
      kettle(conventions.kettle),
      trim(field.format.trim),
      boolean_words(!kettle || field.format.length >= 3),
      charset(charset_of(field.format, conventions)) {
  const Format& format = field.format;
  // Kettle never pads a Timestamp.
  if (format.pad && format.length > 0 && type != Type::Timestamp) width = format.length;
  const std::string mask = printing_mask(field, conventions);
  if (is_temporal(type)) {
    const DateSettings settings = date_settings(field, conventions);
    zone = settings.zone;
    style = iso_style(field);
    if (!mask.empty()) dates.emplace(mask, settings);
  } else if (is_numeric(type)) {
    if (!mask.empty()) numbers.emplace(mask, number_symbols(format, conventions));
    // Kettle does not round a Number whose mask has changed since it was read lazily.
    if (kettle && type == Type::Number && field.lazy && !format.mask.empty() &&
        format.mask != field.lazy->from().format.mask) {
      numbers->show_fraction_up_to(50);
    }
    if (format.decimal != ".") other_point = format.decimal;
  }
}

void TextPrinter::Plan::print_plain_number(const Column& column, size_t row, Bytes& out) const {
  if (type == Type::Integer) return append_padded(column.integer(row), 1, out);
  const size_t start = out.size();
  if (type == Type::Number) {
    print_shortest(column.number(row), out);
  } else {
    out.append(column.text(row));
  }
  if (other_point.empty()) return;
  const std::string text = replace_all(out.view().substr(start), ".", other_point);
  out.truncate(start);
  out.append(text);
}

void TextPrinter::Plan::print_instant(Timestamp instant, Bytes& out) const {
  if (dates) return dates->print(instant, out);
  print_iso_8601(instant, zone, style, out);
}

void TextPrinter::Plan::print(const Column& column, size_t row, Bytes& out) const {
  if (is_numeric(type) && !numbers) return print_plain_number(column, row, out);
  switch (type) {
    case Type::String:
      return out.append(trim == Trim::None ? column.text(row) : trimmed(column.text(row), trim));
    case Type::Integer:
      return numbers->print_integer(column.integer(row), out);
    case Type::Number:
      return numbers->print_number(column.number(row), out);
    case Type::BigNumber:
      return numbers->print_decimal(column.text(row), out);
    case Type::Date:
      return print_instant(Timestamp::from_millis(column.integer(row)), out);
    case Type::Timestamp:
      return print_instant(column.timestamp(row), out);
    case Type::Boolean:
      if (boolean_words) return out.append(column.boolean(row) ? "true" : "false");
      return out.append("NY"[column.boolean(row) ? 1 : 0]);
    case Type::Binary:
      if (!kettle) {
        out.append("\\x");
        return print_hex(column.text(row), out);
      }
      return out.append(decode_text(column.text(row), charset));
  }
}

TextPrinter::TextPrinter(const Field& field, const Conventions& conventions)
    : plan_(std::make_shared<const Plan>(field, conventions)) {}

void TextPrinter::print(const Column& column, size_t row, Bytes& out) const {
  if (column.is_null(row)) return;
  const size_t start = out.size();
  plan_->print(column, row, out);
  if (plan_->width > 0) fit_length(out, start, plan_->width);
}

Column TextPrinter::print(const Column& column) const {
  const Plan& plan = *plan_;
  if (plan.width > 0) {
    return each_printed(column, [&](size_t row, Bytes& out) { print(column, row, out); });
  }
  if (plan.type == Type::String && plan.trim == Trim::None) return column;
  // The commonest kinds are chosen once for the column.
  if (plan.type == Type::Integer && plan.numbers) {
    return each_printed(column, [&](size_t row, Bytes& out) {
      plan.numbers->print_integer(column.integer(row), out);
    });
  }
  if (plan.type == Type::Number && plan.numbers) {
    return each_printed(column, [&](size_t row, Bytes& out) {
      plan.numbers->print_number(column.number(row), out);
    });
  }
  return each_printed(column, [&](size_t row, Bytes& out) { plan.print(column, row, out); });
}

std::string TextPrinter::print(const Value& value) const {
  Bytes text;
  print(Column::repeat(value, 1), 0, text);
  return std::string(text.view());
}

}  // namespace decant
