#include "steps/hbase/cell_type.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "db/hbase/client.h"
#include "files/charset.h"
#include "values/decimal.h"

namespace decant::hbase {
namespace {

bool is_unsigned(CellType type) { return type >= CellType::UnsignedInteger; }

size_t width_of(CellType type) {
  const bool is_narrow =
      type == CellType::Integer || type == CellType::UnsignedInteger || type == CellType::Float;
  return is_narrow ? 4 : 8;
}

void append_big_endian(uint64_t bits, size_t width, Bytes& out) {
  while (width-- > 0) out.append(static_cast<char>(bits >> (8 * width)));
}

/// Of one to eight bytes.
int64_t signed_value(std::string_view bytes, bool is_flipped = false) {
  uint64_t bits = 0;
  for (const unsigned char byte : bytes) bits = bits << 8 | byte;
  const size_t unused = 64 - 8 * bytes.size();
  return static_cast<int64_t>((bits << unused) ^ (is_flipped ? uint64_t{1} << 63 : 0)) >> unused;
}

std::optional<double> number_in(std::string_view bytes) {
  if (bytes.size() == 4) return std::bit_cast<float>(static_cast<int32_t>(signed_value(bytes)));
  if (bytes.size() == 8) return std::bit_cast<double>(signed_value(bytes));
  return std::nullopt;
}

/// A word, or 0 or 1 as a number of any width.
std::optional<bool> boolean_in(std::string_view bytes) {
  const std::string word = to_upper(bytes);
  if (word == "Y" || word == "YES" || word == "T" || word == "TRUE" || word == "1") return true;
  if (word == "N" || word == "NO" || word == "F" || word == "FALSE" || word == "0") return false;
  if (bytes.size() > 8 || !std::has_single_bit(bytes.size())) return std::nullopt;
  if (signed_value(bytes) == 1 || number_in(bytes) == 1.0) return true;
  if (signed_value(bytes) == 0 || number_in(bytes) == 0.0) return false;
  return std::nullopt;
}

bool append_decoded(const Encoding& encoding, std::string_view bytes, ColumnBuilder& column) {
  switch (column.type()) {
    case Type::Integer:
    case Type::Date: {
      // Kettle goes by the length of an integer's cell, whatever the mapping says.
      const bool takes_any = column.type() == Type::Integer && !encoding.is_key;
      const size_t size = bytes.size();
      if (takes_any ? size != 2 && size != 4 && size != 8 : size != width_of(encoding.type))
        return false;
      column.append_integer(signed_value(bytes, encoding.is_key && !is_unsigned(encoding.type)));
      return true;
    }
    case Type::Number: {
      const std::optional<double> number = number_in(bytes);
      if (number) column.append_number(*number);
      return number.has_value();
    }
    case Type::Boolean: {
      const std::optional<bool> flag = boolean_in(bytes);
      if (flag) column.append_boolean(*flag);
      return flag.has_value();
    }
    case Type::BigNumber: {
      const std::optional<Decimal> number = Decimal::parse(bytes);
      if (number) column.append_text(number->text());
      return number.has_value();
    }
    default:
      if (column.type() == Type::String && !files::is_utf8(bytes)) return false;
      column.append_text(bytes);
      return true;
  }
}

std::string encode_integer(const Encoding& encoding, int64_t value, Bytes& out) {
  const size_t width = width_of(encoding.type);
  if (value < 0 && is_unsigned(encoding.type))
    return message("{} is negative, but the key is unsigned", value);
  if (width == 4 && value != static_cast<int32_t>(value))
    return message("{} does not fit the four bytes of an Integer", value);
  const bool is_flipped = encoding.is_key && !is_unsigned(encoding.type);
  append_big_endian(value ^ (is_flipped ? uint64_t{1} << (8 * width - 1) : 0), width, out);
  return "";
}

}  // namespace

Type Encoding::field_type() const {
  switch (type) {
    case CellType::String:
      return Type::String;
    case CellType::Float:
    case CellType::Double:
      return Type::Number;
    case CellType::BigNumber:
      return Type::BigNumber;
    case CellType::Date:
    case CellType::UnsignedDate:
      return Type::Date;
    case CellType::Boolean:
      return Type::Boolean;
    case CellType::Binary:
      return Type::Binary;
    case CellType::Serializable:
      throw Error("unsupported_type", "decant does not support cells that hold Java objects")
          .help("map the column as Binary");
    default:
      return Type::Integer;
  }
}

std::string Encoding::encode(const Column& values, size_t row, Bytes& out) const {
  switch (values.type()) {
    case Type::Integer:
    case Type::Date:
      return encode_integer(*this, values.integer(row), out);
    case Type::Number: {
      const double number = values.number(row);
      const auto narrow = static_cast<float>(number);
      if (type == CellType::Double) {
        append_big_endian(std::bit_cast<uint64_t>(number), 8, out);
      } else if (std::isinf(narrow) && !std::isinf(number)) {
        return message("{} does not fit a Float", number);
      } else {
        append_big_endian(std::bit_cast<uint32_t>(narrow), 4, out);
      }
      return "";
    }
    case Type::Boolean:
      out.append(values.boolean(row) ? 'Y' : 'N');
      return "";
    case Type::BigNumber:
      if (!is_finite_decimal(values.text(row))) return message("{} is no number", values.text(row));
      out.append(Decimal(values.text(row)).scientific_text());
      return "";
    default:
      out.append(values.text(row));
      return "";
  }
}

void Encoding::decode(std::string_view bytes, ColumnBuilder& column) const {
  if (!labels.empty() && column.type() == Type::String) {
    if (std::ranges::count(labels, trim(bytes)) > 0) return column.append_text(trim(bytes));
    throw Error("bad_value", "{} is none of the indexed values {}", quoted_value(bytes),
                join(labels, ", "));
  }
  if (append_decoded(*this, bytes, column)) return;
  constexpr size_t kMostShown = 40;
  throw Error("bad_value", "the {} \"{}\" cannot be read as {}", counted(bytes.size(), "byte"),
              db::hbase::shown(bytes.substr(0, kMostShown)), type_name(column.type()))
      .help("give the mapping the type that was written; Binary takes any bytes");
}

std::string unescaped(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    unsigned byte = 0;
    const bool is_escape = text.size() >= 4 && text.starts_with("\\x") &&
                           std::from_chars(&text[2], &text[2] + 2, byte, 16).ptr == &text[2] + 2;
    bytes += is_escape ? static_cast<char>(byte) : text.front();
    text.remove_prefix(is_escape ? 4 : 1);
  }
  return bytes;
}

}  // namespace decant::hbase
