#include "db/postgres/copy_encoder.h"

#include <charconv>
#include <cmath>
#include <limits>

#include "base/hex.h"
#include "values/decimal.h"
#include "values/digits.h"

namespace decant::db::postgres {
namespace {

/// Short cells are copied in one move of this size, which may run past their end.
constexpr size_t kStride = 32;

template <typename T>
bool put(T value, Bytes& out) {
  store(value, out.room(sizeof(T)));
  out.advance(sizeof(T));
  return true;
}

template <typename T>
bool put_if_fits(int64_t value, Bytes& out) {
  return std::in_range<T>(value) && put(static_cast<T>(value), out);
}

bool put_integer(int64_t value, unsigned type, Bytes& out) {
  if (type == kInt8) return put(value, out);
  return type == kInt4 ? put_if_fits<int32_t>(value, out) : put_if_fits<int16_t>(value, out);
}

bool fits_float(double value) {
  const auto narrow = static_cast<float>(value);
  return std::isinf(narrow) == std::isinf(value) && (narrow == 0) == (value == 0);
}

bool put_float(double value, Bytes& out) {
  return fits_float(value) && put(static_cast<float>(value), out);
}

bool put_micros(Timestamp time, Bytes& out) {
  using Limits = std::numeric_limits<int64_t>;
  if (is_infinite(time)) return put(time.seconds > 0 ? Limits::max() : Limits::min(), out);
  const int64_t seconds = time.seconds - kEpochSeconds;
  return std::abs(seconds) < Limits::max() / 1'000'000 &&
         put(seconds * 1'000'000 + time.nanos / 1000, out);
}

bool put_days(Timestamp wall, Bytes& out) {
  using Limits = std::numeric_limits<int32_t>;
  if (is_infinite(wall)) return put(wall.seconds > 0 ? Limits::max() : Limits::min(), out);
  const int64_t days = floor_divide(wall.seconds, kSecondsPerDay) - kEpochDays;
  return std::abs(days) < Limits::max() && put(static_cast<int32_t>(days), out);
}

/// A cast from double to integer rounds halves to even.
std::optional<int64_t> rounded(double value) { return truncated(std::rint(value)); }

bool holds_text(ServerType type) { return type.is_text() && type.id != kJson; }

LoadPath path_for_number(Type from, ServerType to) {
  if (to.id == kNumeric) return LoadPath::BinaryCopy;
  if (from == Type::Number) {
    const bool direct = to.id == kFloat8 || to.id == kFloat4 || to.is_integer();
    return direct ? LoadPath::BinaryCopy : LoadPath::Inserts;
  }
  if (to.is_integer()) return LoadPath::BinaryCopy;
  return to.id == kFloat8 || to.id == kFloat4 || holds_text(to) ? LoadPath::TextCopy
                                                                : LoadPath::Inserts;
}

}  // namespace

// An INSERT hands text and times to the column's input function, just as a text COPY does.
LoadPath path_for(const Parameters::Parameter& from, ServerType to) {
  switch (from.type) {
    case Type::String:
      return to.is_text() || to.id == kJsonb ? LoadPath::BinaryCopy : LoadPath::TextCopy;
    case Type::Date:
    case Type::Timestamp: {
      const bool has_time = to.id == kTimestamp || to.id == kTimestampTz;
      return to.id == kDate || (has_time && !from.date_only) ? LoadPath::BinaryCopy
                                                             : LoadPath::TextCopy;
    }
    case Type::Boolean:
      if (to.id == kBool) return LoadPath::BinaryCopy;
      return holds_text(to) ? LoadPath::TextCopy : LoadPath::Inserts;
    case Type::Binary:
      return to.id == kBytea ? LoadPath::BinaryCopy : LoadPath::Inserts;
    default:
      return path_for_number(from.type, to);
  }
}

CopyEncoder::CopyEncoder(const Parameters& parameters, std::vector<ServerType> types,
                         bool all_digits)
    : parameters_(parameters),
      types_(std::move(types)),
      all_digits_(all_digits),
      cells_(types_.size()) {}

void CopyEncoder::print_decimal(double value, Bytes& out) const {
  constexpr size_t kLongest = 400;
  if (!std::isfinite(value)) return print_number(value, out);
  // Most are amounts, which have few digits and need no search for the shortest.
  constexpr double kTenThousand = 1e4;
  const double scaled = std::rint(std::abs(value) * kTenThousand);
  if (scaled < 1e15 && scaled / kTenThousand == std::abs(value)) {
    const auto digits = static_cast<int64_t>(scaled);
    if (value < 0) out.append('-');
    print_integer(digits / 10'000, out);
    if (digits % 10'000 == 0) return;
    out.append('.');
    write_digits(out.room(4), static_cast<uint32_t>(digits % 10'000), 4);
    out.advance(4);
    while (out.view().back() == '0') out.truncate(out.size() - 1);
    return;
  }
  char* first = out.room(kLongest);
  char* last = first + kLongest;
  char* end = all_digits_ ? std::to_chars(first, last, value, std::chars_format::scientific).ptr
                          : std::to_chars(first, last, value, std::chars_format::general, 15).ptr;
  const std::string_view text(first, end - first);
  if (text.find('e') == std::string_view::npos) return out.advance(text.size());
  out.append(Decimal::parse(text)->text());
}

bool CopyEncoder::encode_column(size_t index, const Range& range, Cells& cells) const {
  const Column& column = range.columns[index];
  const unsigned type = types_[index].id;
  Bytes& out = cells.bytes;
  out.clear();
  cells.ends.resize(range.size());
  const auto each = [&](const auto& encode) {
    for (size_t row = range.first; row < range.end; ++row) {
      const size_t start = out.size();
      put(int32_t{-1}, out);
      if (!column.is_null(row)) {
        if (!encode(row)) return false;
        store(static_cast<int32_t>(out.size() - start - 4), out.data() + start);
      }
      cells.ends[row - range.first] = out.size();
    }
    out.room(kStride);
    return true;
  };
  Bytes digits;
  if (is_temporal(column.type())) {
    const Zone& zone = parameters_[index].zone;
    return each([&](size_t row) {
      const Timestamp instant = round_to_micros(instant_at(column, row));
      if (type == kTimestampTz) return put_micros(instant, out);
      const Timestamp wall = wall_time(instant, zone);
      return type == kDate ? put_days(wall, out) : put_micros(wall, out);
    });
  }
  if (type == kNumeric) {
    return each([&](size_t row) {
      if (column.type() == Type::BigNumber) return encode_numeric(column.text(row), out);
      digits.clear();
      print_cell(index, column, row, digits);
      return encode_numeric(digits.view(), out);
    });
  }
  switch (column.type()) {
    case Type::Integer:
      return each([&](size_t row) { return put_integer(column.integer(row), type, out); });
    case Type::Number:
      if (type == kFloat8) return each([&](size_t row) { return put(column.number(row), out); });
      if (type == kFloat4)
        return each([&](size_t row) { return put_float(column.number(row), out); });
      return each([&](size_t row) {
        const std::optional<int64_t> whole = rounded(column.number(row));
        return whole && put_integer(*whole, type, out);
      });
    case Type::BigNumber:
      return each([&](size_t row) {
        const std::optional<int64_t> whole = parse_integer(column.text(row));
        return whole && put_integer(*whole, type, out);
      });
    case Type::Boolean:
      return each([&](size_t row) { return put(static_cast<uint8_t>(column.boolean(row)), out); });
    default:
      return each([&](size_t row) {
        if (type == kJsonb) out.append('\1');
        out.append(column.text(row));
        return true;
      });
  }
}

bool CopyEncoder::encode_binary(const Range& range, Bytes& out) {
  size_t size = 2 * range.size();
  for (size_t i = 0; i < cells_.size(); ++i) {
    if (!encode_column(i, range, cells_[i])) return false;
    size += cells_[i].bytes.size();
  }
  char* at = out.room(size + kStride);
  for (size_t row = 0; row < range.size(); ++row) {
    store(static_cast<int16_t>(cells_.size()), at);
    at += 2;
    for (const Cells& cells : cells_) {
      const size_t start = row == 0 ? 0 : cells.ends[row - 1];
      const size_t length = cells.ends[row] - start;
      if (length <= kStride) {
        std::memcpy(at, cells.bytes.data() + start, kStride);
      } else {
        std::memcpy(at, cells.bytes.data() + start, length);
      }
      at += length;
    }
  }
  out.advance(size);
  return true;
}

bool CopyEncoder::print_cell(size_t index, const Column& column, size_t row, Bytes& out) const {
  const ServerType type = types_[index];
  switch (column.type()) {
    case Type::String:
      print_escaped(column.text(row), out);
      return column.text(row).find('\0') == std::string_view::npos;
    case Type::Integer:
      print_integer(column.integer(row), out);
      return true;
    case Type::Number:
      if (type.is_integer()) {
        const std::optional<int64_t> whole = rounded(column.number(row));
        print_integer(whole.value_or(0), out);
        return whole.has_value();
      }
      if (type.id == kNumeric) {
        print_decimal(column.number(row), out);
        return true;
      }
      if (type.id == kFloat4) {
        // Narrowed here, because the server would round the digits and not the double.
        print_number(static_cast<float>(column.number(row)), out);
        return fits_float(column.number(row));
      }
      print_number(column.number(row), out);
      return true;
    case Type::BigNumber:
      out.append(column.text(row));
      return !type.is_integer() || parse_integer(column.text(row));
    case Type::Boolean:
      out.append(column.boolean(row) ? "true" : "false");
      return true;
    case Type::Binary:
      out.append("\\\\x");
      print_hex(column.text(row), out);
      return true;
    default:
      print_with_offset(instant_at(column, row), parameters_[index].zone, out,
                        parameters_[index].date_only);
      return true;
  }
}

bool CopyEncoder::encode_text(const Range& range, Bytes& out) const {
  for (size_t row = range.first; row < range.end; ++row) {
    for (size_t i = 0; i < types_.size(); ++i) {
      if (range.columns[i].is_null(row)) {
        out.append("\\N");
      } else if (!print_cell(i, range.columns[i], row, out)) {
        return false;
      }
      out.append(i + 1 < types_.size() ? '\t' : '\n');
    }
  }
  return true;
}

}  // namespace decant::db::postgres
