#include "steps/rows/java_map_order.h"

#include <bit>
#include <cmath>

#include "values/comparison.h"
#include "values/digits.h"
#include "values/unicode.h"

namespace decant {
namespace {

// These follow the definitions of `hashCode` in Java's documentation.

uint32_t hash_long(uint64_t value) { return static_cast<uint32_t>(value ^ (value >> 32)); }

/// From the 32-bit words of its digits taken as one integer, its sign and its scale.
uint32_t hash_decimal(std::string_view text) {
  std::vector<uint32_t> words;
  for (const char digit : text) {
    if (!is_digit(digit)) continue;
    uint64_t carry = digit - '0';
    for (uint32_t& word : words) {
      carry += uint64_t{word} * 10;
      word = static_cast<uint32_t>(carry);
      carry >>= 32;
    }
    if (carry != 0) words.push_back(static_cast<uint32_t>(carry));
  }
  uint32_t hash = 0;
  for (size_t i = words.size(); i-- > 0;) hash = 31 * hash + words[i];
  const size_t point = text.find('.');
  const size_t scale = point == std::string_view::npos ? 0 : text.size() - point - 1;
  return 31 * (text.starts_with('-') ? -hash : hash) + scale;
}

}  // namespace

uint32_t java_hash(const Column& column, size_t row) {
  if (column.is_null(row)) return 0;
  uint32_t hash = 0;
  switch (column.type()) {
    case Type::String:
      for (const char16_t unit : to_utf16(column.text(row))) hash = 31 * hash + unit;
      return hash;
    case Type::Binary:
      hash = 1;
      for (const char byte : column.text(row)) hash = 31 * hash + static_cast<int8_t>(byte);
      return hash;
    case Type::Number: {
      const double number = column.number(row);
      return hash_long(std::bit_cast<uint64_t>(std::isnan(number) ? std::nan("") : number));
    }
    case Type::BigNumber:
      return hash_decimal(column.text(row));
    case Type::Timestamp:
      return hash_long(column.timestamp(row).millis());
    case Type::Boolean:
      return column.boolean(row) ? 1231 : 1237;
    default:
      return hash_long(column.integer(row));
  }
}

Column java_map_order(std::span<const Column> keys, size_t rows, size_t groups) {
  // Kettle asks for room for 5,000, and the map doubles once it is three quarters full.
  size_t buckets = 8192;
  while (groups > buckets / 4 * 3) buckets *= 2;
  ColumnBuilder numbers(Type::Integer, rows);
  for (size_t row = 0; row < rows; ++row) {
    uint32_t hash = 1;
    for (const Column& key : keys) hash = 31 * hash + java_hash(key, row);
    numbers.append_integer((hash ^ (hash >> 16)) % buckets);
  }
  const Column bucket = numbers.finish();
  return KeyEncoder(std::vector<Field>{{.type = Type::Integer}}, {}).encode({&bucket, 1}, rows);
}

}  // namespace decant
