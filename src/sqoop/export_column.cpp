#include "sqoop/export_column.h"

#include <algorithm>
#include <charconv>

#include "base/number_text.h"
#include "copy/database/exact_values.h"
#include "copy/database/fitting.h"
#include "copy/database/row_label.h"
#include "db/sql_text.h"
#include "sqoop/local_session.h"
#include "values/decimal.h"
#include "values/digits.h"
#include "values/instants.h"

namespace decant::sqoop {
namespace {

using copy::Family;
using copy::Fault;

constexpr Fault kOutOfRange = "is out of range";

/// Sqoop takes any text that it does not know for false.
std::optional<bool> truth_of(std::string_view text) {
  constexpr std::pair<std::string_view, bool> kWords[] = {
      {"true", true}, {"false", false}, {"1", true},  {"0", false},   {"t", true}, {"f", false},
      {"yes", true},  {"no", false},    {"on", true}, {"off", false}, {"y", true}, {"n", false}};
  for (const auto& [word, truth] : kWords) {
    if (text.size() == word.size() && equals_ignoring_case(text, word)) return truth;
  }
  return std::nullopt;
}

Fault append_number(std::string_view text, ColumnBuilder& out) {
  std::optional<double> number = read_whole<double>(text);
  if (!number) number = read_whole<double>(trim(text.substr(text.starts_with('+') ? 1 : 0)));
  if (!number) return "is not a number that fits";
  out.append_number(*number);
  return {};
}

Fault append_hex_pairs(std::string_view text, ColumnBuilder& out) {
  for (size_t at = 0; at < text.size(); at += 3) {
    unsigned char byte = 0;
    const char* end = text.data() + std::min(at + 2, text.size());
    const bool is_pair =
        std::from_chars(text.data() + at, end, byte, 16).ptr == text.data() + at + 2;
    if (!is_pair || (at + 2 < text.size() && text[at + 2] != ' '))
      return "is not bytes in the form de ad";
    out.characters().append(static_cast<char>(byte));
  }
  out.end_text();
  return {};
}

/// Java also reads "2015-1-2 3:4:5".
std::string with_two_digit_parts(std::string_view text) {
  std::string padded;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool starts_part = i > 0 && !is_digit(text[i - 1]) && text[i - 1] != '.';
    const bool ends_part = i + 1 == text.size() || !is_digit(text[i + 1]);
    if (is_digit(text[i]) && starts_part && ends_part) padded += '0';
    padded += text[i];
  }
  return padded;
}

bool is_held_as_string(const copy::SqlType& type) {
  constexpr Family kStrings[] = {Family::Text, Family::Choice, Family::Choices,
                                 Family::Json, Family::Uuid,   Family::Other};
  return std::ranges::count(kStrings, type.family) > 0;
}

}  // namespace

ExportColumn::ExportColumn(const db::ColumnInfo& column, const std::string& native_type,
                           const db::Address& address, Zone zone)
    : type_(copy::sql_type(address.product, native_type, column.field)),
      field_{column.name, copy::Fitting(Type::String, {}, type_, false).type()},
      zone_(std::move(zone)),
      is_instant_(travels_as_instant(address, native_type)),
      is_string_(is_held_as_string(type_)) {}

Column ExportColumn::from_text(const Column& texts, const Rows& verbatim, const TextFormat& format,
                               const files::Refusal& refuse) const {
  files::check_utf8(texts, refuse);
  const std::string_view marker = is_string_ ? format.null_string : format.null_non_string;
  const bool is_text = is_string_ && field_.type == Type::String;
  ColumnBuilder out(field_.type, texts.size());
  for (size_t row = 0; row < texts.size(); ++row) {
    const std::string_view text = texts.text(row);
    const bool is_marker =
        text == marker && !(is_text && std::ranges::binary_search(verbatim, row));
    if (is_marker || (text.empty() && !is_text)) {
      out.append_null();
    } else if (const Fault fault = append(text, out); !fault.empty()) {
      throw refusal(refuse, row, text, fault);
    }
  }
  return out.finish();
}

Column ExportColumn::from_stored(const Column& values, const files::StoredType& type,
                                 const files::Refusal& refuse) const {
  if (values.type() == Type::Binary && field_.type == Type::Binary) return values;
  const bool is_time = is_temporal(field_.type) || type_.family == Family::Time;
  ColumnBuilder out(field_.type, values.size());
  Bytes text;
  for (size_t row = 0; row < values.size(); ++row) {
    text.clear();
    if (values.is_null(row)) {
      out.append_null();
      continue;
    }
    if (is_time && values.type() == Type::Integer) {
      print_instant(Timestamp::from_millis(values.integer(row)), text);
    } else if (type.kind == files::StoredType::Kind::Instant) {
      print_instant(instant_at(values, row), text);
    } else if (values.type() == Type::Binary) {
      text.append(values.text(row));
    } else {
      copy::print_value(values, row, text);
    }
    if (const Fault fault = append(text.view(), out); !fault.empty())
      throw refusal(refuse, row, text.view(), fault);
  }
  return out.finish();
}

void ExportColumn::print_instant(Timestamp instant, Bytes& out) const {
  if (type_.family != Family::Time) return db::print_with_offset(instant, zone_, out);
  Bytes whole;
  db::print_date_time(db::wall_time(instant, zone_), whole);
  out.append(whole.view().substr(whole.view().find(' ') + 1));
}

Fault ExportColumn::append(std::string_view text, ColumnBuilder& out) const {
  if (type_.family == Family::Bits) {
    // JDBC has a bit for a Boolean.
    if (const std::optional<bool> truth = truth_of(text)) text = *truth ? "1" : "0";
    if (field_.type == Type::Binary && text.size() == 1)
      return copy::append_bits_as_bytes(text, out);
  }
  switch (field_.type) {
    case Type::Integer:
      return append_integer(text, out);
    case Type::BigNumber:
      return append_decimal(text, out);
    case Type::Number:
      return append_number(text, out);
    case Type::Boolean: {
      const std::optional<bool> truth = truth_of(text);
      out.append_boolean(truth.value_or(false));
      return truth ? Fault() : "is neither true nor false";
    }
    case Type::Date:
    case Type::Timestamp:
      return append_time(text, out);
    case Type::Binary:
      return append_hex_pairs(text, out);
    default:
      return append_text(text, out);
  }
}

Fault ExportColumn::append_integer(std::string_view text, ColumnBuilder& out) const {
  std::optional<int64_t> number = read_whole<int64_t>(text);
  if (!number && type_.native.starts_with("tinyint")) number = truth_of(text);
  if (!number) return copy::append_parsed(text, out);
  out.append_integer(*number);
  return *number < type_.least || *number > type_.most ? kOutOfRange : Fault();
}

Fault ExportColumn::append_decimal(std::string_view text, ColumnBuilder& out) const {
  if (!is_plain_decimal(text)) return copy::append_parsed(text, out);
  out.append_text(text);
  const bool is_too_great = type_.scale && *type_.scale <= type_.size &&
                            std::ssize(DecimalParts(text).whole) > type_.size - *type_.scale;
  return is_too_great ? kOutOfRange : Fault();
}

Fault ExportColumn::append_time(std::string_view text, ColumnBuilder& out) const {
  std::optional<db::SqlTime> time = db::parse_sql_time(text);
  if (!time) time = db::parse_sql_time(with_two_digit_parts(trim(text)));
  const bool is_time_of_day = text.find(':') <= 2;
  if (!time || is_time_of_day) return "is not a date in the form 2015-10-22 01:02:03";
  Timestamp sent = time->wall;
  if (time->offset) {
    sent.seconds -= *time->offset;
    if (!is_instant_) sent = db::wall_time(sent, zone_);
  } else if (is_instant_) {
    sent.seconds = zone_.from_local(sent.seconds);
  }
  append_instant(sent, out);
  return type_.family == Family::Date ? copy::time_fault(sent, type_) : Fault();
}

Fault ExportColumn::append_text(std::string_view text, ColumnBuilder& out) const {
  out.append_text(text);
  if (text.starts_with("externalLob(lf,"))
    return "points to a file of Sqoop's, and is not the value";
  if (type_.family != Family::Text || type_.size < 0 || std::ssize(text) <= type_.size) return {};
  // SQL lets blanks at the end go.
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text.empty() ? Fault() : copy::length_fault(text, type_, true);
}

Error ExportColumn::refusal(const files::Refusal& refuse, size_t row, std::string_view text,
                            Fault fault) const {
  Error error =
      refuse(row, message("{} {} (the column is {})", quoted_value(text), fault, type_.native));
  if (text == "\\N")
    error.help(R"(for Hive's NULL, give --input-null-string '\\N' --input-null-non-string '\\N')");
  return error;
}

}  // namespace decant::sqoop
