#include "state/row_hash.h"

#include <algorithm>
#include <bit>

namespace decant::state {
namespace {

constexpr uint64_t kNull = 0x6E756C6C'6E756C6C;

/// SplitMix64's finaliser over a running state.
uint64_t mix(uint64_t state, uint64_t word) {
  uint64_t bits = (std::rotl(state, 23) ^ word) + 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

// A column that is widened, from a date to a timestamp or to more places, keeps its hashes.
uint64_t hash_value(const Column& column, size_t row) {
  const auto instant = [](Timestamp time) { return mix(mix(0, time.seconds), time.nanos); };
  switch (column.type()) {
    case Type::Integer:
      return mix(0, column.integer(row));
    case Type::Number:
      return mix(0, std::bit_cast<uint64_t>(column.number(row)));
    case Type::Boolean:
      return mix(0, column.boolean(row) ? 1 : 0);
    case Type::Date:
      return instant(Timestamp::from_millis(column.integer(row)));
    case Type::Timestamp:
      return instant(column.timestamp(row));
    case Type::BigNumber: {
      std::string_view digits = column.text(row);
      if (digits.find('.') != std::string_view::npos)
        digits = digits.substr(0, digits.find_last_not_of('0') + 1);
      return hash_bytes(digits.substr(0, digits.size() - (digits.ends_with('.') ? 1 : 0)));
    }
    default:
      return hash_bytes(column.text(row));
  }
}

}  // namespace

uint64_t hash_bytes(std::string_view bytes) {
  uint64_t state = mix(0, bytes.size());
  for (size_t start = 0; start < bytes.size(); start += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, bytes.data() + start, std::min(sizeof(word), bytes.size() - start));
    state = mix(state, word);
  }
  return state;
}

std::vector<uint64_t> hash_rows(const Batch& batch, std::span<const size_t> columns) {
  std::vector<uint64_t> hashes(batch.rows());
  for (const size_t index : columns) {
    const Column column = batch.column(index);
    for (size_t row = 0; row < hashes.size(); ++row) {
      hashes[row] = mix(hashes[row], column.is_null(row) ? kNull : hash_value(column, row));
    }
  }
  return hashes;
}

}  // namespace decant::state
