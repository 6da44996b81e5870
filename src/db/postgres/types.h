#pragma once

#include <bit>
#include <cstring>

#include "db/column_type.h"

namespace decant::db::postgres {

/// The built-in types, by the numbers that every server gives them.
enum TypeId : unsigned {
  kUnspecified = 0,
  kBool = 16,
  kBytea = 17,
  kName = 19,
  kInt8 = 20,
  kInt2 = 21,
  kInt4 = 23,
  kText = 25,
  kOid = 26,
  kJson = 114,
  kFloat4 = 700,
  kFloat8 = 701,
  kMoney = 790,
  kChar = 1042,
  kVarchar = 1043,
  kDate = 1082,
  kTime = 1083,
  kTimestamp = 1114,
  kTimestampTz = 1184,
  kTimeTz = 1266,
  kBit = 1560,
  kNumeric = 1700,
  kUuid = 2950,
  kJsonb = 3802,
};

struct ServerType {
  unsigned id = kUnspecified;
  int modifier = -1;

  auto operator<=>(const ServerType&) const = default;
  /// Whether its binary form is its text.
  bool is_text() const { return id == kText || id == kVarchar || id == kChar || id == kJson; }
  bool is_integer() const { return id == kInt2 || id == kInt4 || id == kInt8; }
};

/// Without its name and native type.
ColumnType column_type(ServerType type, const Conventions& conventions);

/// The binary forms count time from 2000-01-01.
constexpr int64_t kEpochDays = 10'957;
constexpr int64_t kEpochSeconds = kEpochDays * kSecondsPerDay;

template <typename T>
T byte_swapped(T value) {
  if constexpr (sizeof(T) == 2)
    return std::bit_cast<T>(__builtin_bswap16(std::bit_cast<uint16_t>(value)));
  else if constexpr (sizeof(T) == 4)
    return std::bit_cast<T>(__builtin_bswap32(std::bit_cast<uint32_t>(value)));
  else if constexpr (sizeof(T) == 8)
    return std::bit_cast<T>(__builtin_bswap64(std::bit_cast<uint64_t>(value)));
  else
    return value;
}

/// Numbers in network byte order.
template <typename T>
T load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return byte_swapped(value);
}

template <typename T>
void store(T value, char* bytes) {
  value = byte_swapped(value);
  std::memcpy(bytes, &value, sizeof(T));
}

// The binary form of `numeric`, to and from a BigNumber's text.

void print_numeric(std::string_view binary, Bytes& out);
/// Nothing unless the number is so short that one division gives the nearest double.
std::optional<double> short_numeric(std::string_view binary);
/// False when the number is too long for the type.
bool encode_numeric(std::string_view text, Bytes& out);

}  // namespace decant::db::postgres
