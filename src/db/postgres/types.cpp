#include "db/postgres/types.h"

#include <algorithm>

#include "values/digits.h"

namespace decant::db::postgres {
namespace {

/// A type's modifier counts the four bytes of a value's length too.
constexpr int kModifierBias = 4;

constexpr uint16_t kNegative = 0x4000;
constexpr uint16_t kNotANumber = 0xC000;
constexpr uint16_t kPlusInfinite = 0xD000;
constexpr uint16_t kMinusInfinite = 0xF000;

/// Digits in groups of four, the first of which counts 10,000 to the power of `weight`.
struct Numeric {
  explicit Numeric(std::string_view binary)
      : count(std::min<int>(load<uint16_t>(binary.data()), (binary.size() - 8) / 2)),
        weight(load<int16_t>(binary.data() + 2)),
        sign(load<uint16_t>(binary.data() + 4)),
        scale(load<uint16_t>(binary.data() + 6)),
        groups(binary.data() + 8) {}

  uint32_t group(int index) const {
    return index >= 0 && index < count ? load<uint16_t>(groups + 2 * index) : 0;
  }

  int count;
  int weight;
  uint16_t sign;
  int scale;
  const char* groups;
};

ColumnType sized(SqlKind kind, int precision, int scale = 0) {
  return {.kind = kind, .precision = precision, .scale = scale};
}

}  // namespace

ColumnType column_type(ServerType type, const Conventions& conventions) {
  const int size = std::max(0, type.modifier - kModifierBias);
  switch (type.id) {
    case kBool:
      return {.kind = SqlKind::Boolean};
    case kBit:
      return {.kind = conventions.kettle && type.modifier == 1 ? SqlKind::Boolean : SqlKind::Other};
    case kBytea:
      return {.kind = SqlKind::Binary};
    case kInt2:
      return {.kind = SqlKind::SmallInt};
    case kInt4:
      return {.kind = SqlKind::Int};
    case kInt8:
    case kOid:
      return {.kind = SqlKind::BigInt};
    case kFloat4:
      return sized(SqlKind::Float, 8, 8);
    case kFloat8:
      return sized(SqlKind::Float, -1, -1);
    case kMoney:
      return sized(conventions.kettle ? SqlKind::Float : SqlKind::Other, -1, -1);
    case kNumeric:
      // The scale is eleven bits with a sign.
      return sized(SqlKind::Decimal, size >> 16, ((size & 0x7FF) ^ 0x400) - 0x400);
    case kName:
    case kText:
    case kChar:
    case kVarchar:
      return sized(SqlKind::Text, size);
    case kDate:
      return {.kind = SqlKind::Date};
    case kTime:
    case kTimeTz:
      return {.kind = SqlKind::Time};
    case kTimestamp:
    case kTimestampTz:
      return sized(SqlKind::Timestamp, 0, type.modifier < 0 ? 6 : type.modifier);
    default:
      return {};
  }
}

void print_numeric(std::string_view binary, Bytes& out) {
  const Numeric number(binary);
  if (number.sign == kNotANumber) return out.append("NaN");
  if (number.sign == kPlusInfinite) return out.append("Infinity");
  if (number.sign == kMinusInfinite) return out.append("-Infinity");
  char* const first = out.room(4 * std::max(number.weight, 0) + number.scale + 16);
  char* at = first;
  if (number.sign == kNegative) *at++ = '-';
  const uint32_t top = number.weight < 0 ? 0 : number.group(0);
  const int width = top >= 1000 ? 4 : top >= 100 ? 3 : top >= 10 ? 2 : 1;
  write_digits(at, top, width);
  at += width;
  for (int i = 1; i <= number.weight; ++i, at += 4) write_digits(at, number.group(i), 4);
  if (number.scale > 0) *at++ = '.';
  for (int i = 0; 4 * i < number.scale; ++i) {
    write_digits(at + 4 * i, number.group(number.weight + 1 + i), 4);
  }
  out.advance(at + number.scale - first);
}

std::optional<double> short_numeric(std::string_view binary) {
  const Numeric number(binary);
  const int count = std::max(number.count, number.weight + 1);
  const int places = 4 * (count - number.weight - 1);
  if (number.sign > kNegative || count > 4 || places > 16) return std::nullopt;
  int64_t whole = 0;
  for (int i = 0; i < count; ++i) whole = whole * 10'000 + number.group(i);
  if (whole > (int64_t{1} << 53)) return std::nullopt;
  const double value = static_cast<double>(whole) / static_cast<double>(kPowersOfTen[places]);
  return number.sign == kNegative ? -value : value;
}

bool encode_numeric(std::string_view text, Bytes& out) {
  uint16_t sign = text.starts_with('-') ? kNegative : 0;
  if (sign == kNegative) text.remove_prefix(1);
  if (!is_digit(text.front())) {
    sign = text == "NaN" ? kNotANumber : sign == kNegative ? kMinusInfinite : kPlusInfinite;
    text = {};
  }
  const size_t whole = std::min(text.find('.'), text.size());
  const size_t scale = text.size() - std::min(whole + 1, text.size());
  const size_t count = (whole + 3) / 4 + (scale + 3) / 4;
  if (whole > 131'072 || scale > 16'383) return false;

  char* const first = out.room(8 + 2 * count);
  store(static_cast<uint16_t>(count), first);
  store(static_cast<int16_t>((whole + 3) / 4 - 1), first + 2);
  store(sign, first + 4);
  store(static_cast<uint16_t>(scale), first + 6);
  char* at = first + 8;
  int group = 0;
  size_t filled = (4 - whole % 4) % 4;
  for (const char digit : text) {
    if (digit == '.') continue;
    group = group * 10 + (digit - '0');
    if (++filled < 4) continue;
    store(static_cast<uint16_t>(group), at);
    at += 2;
    group = 0;
    filled = 0;
  }
  if (filled > 0) store(static_cast<uint16_t>(group * kPowersOfTen[4 - filled]), at);
  out.advance(8 + 2 * count);
  return true;
}

}  // namespace decant::db::postgres
