#include "spill/key_order.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/cancellation.h"

namespace decant {
namespace {

struct Entry {
  uint64_t word;
  RowAddress address;
};

/// A radix sort from the most significant digit. Each entry carries eight bytes of its key, and
/// only entries that tie on those go back to their keys for the next eight.
class RadixSort {
 public:
  explicit RadixSort(std::span<const Column> keys) : keys_(keys) {
    size_t rows = 0;
    for (const Column& column : keys) rows += column.size();
    entries_.reserve(rows);
    for (uint32_t batch = 0; batch < keys.size(); ++batch) {
      for (uint32_t row = 0; row < keys[batch].size(); ++row) {
        entries_.push_back({key_word(keys[batch].text(row)), {batch, row}});
      }
    }
  }

  std::vector<RowAddress> sorted(const std::stop_token& stop) {
    scratch_.resize(entries_.size());
    postpone(entries_, 0);
    while (!unsorted_.empty()) {
      throw_if_stopped(stop);
      const Range range = unsorted_.back();
      unsorted_.pop_back();
      refine(range.entries, range.offset);
    }
    scratch_ = std::vector<Entry>();
    std::vector<RowAddress> order;
    order.reserve(entries_.size());
    for (const Entry& entry : entries_) order.push_back(entry.address);
    return order;
  }

 private:
  /// Entries whose keys agree before `offset`, and whose words start there.
  struct Range {
    std::span<Entry> entries;
    size_t offset;
  };

  static constexpr size_t kFewEntries = 40;
  static constexpr int kDigitBits = 8;
  static constexpr size_t kDigits = size_t{1} << kDigitBits;

  std::string_view key(const Entry& entry) const {
    return keys_[entry.address.batch].text(entry.address.row);
  }

  void postpone(std::span<Entry> entries, size_t offset) {
    if (entries.size() > 1) unsorted_.push_back({entries, offset});
  }

  void refine(std::span<Entry> entries, size_t offset) {
    uint64_t differing = 0;
    for (const Entry& entry : entries) differing |= entry.word ^ entries.front().word;
    if (differing == 0) {
      load_next_words(entries, offset + sizeof(uint64_t));
    } else if (entries.size() <= kFewEntries) {
      insert_in_order(entries, offset);
    } else {
      distribute(entries, offset, std::max<int>(0, std::bit_width(differing) - kDigitBits));
    }
  }

  void load_next_words(std::span<Entry> entries, size_t offset) {
    // Where one key ends they all do, since none is a prefix of another.
    if (key(entries.front()).size() <= offset) return;
    for (Entry& entry : entries) entry.word = key_word(key(entry), offset);
    postpone(entries, offset);
  }

  void insert_in_order(std::span<Entry> entries, size_t offset) {
    for (size_t i = 1; i < entries.size(); ++i) {
      const Entry moving = entries[i];
      size_t place = i;
      for (; place > 0 && entries[place - 1].word > moving.word; --place) {
        entries[place] = entries[place - 1];
      }
      entries[place] = moving;
    }
    for (size_t first = 0, end = 0; first < entries.size(); first = end) {
      while (end < entries.size() && entries[end].word == entries[first].word) ++end;
      postpone(entries.subspan(first, end - first), offset);
    }
  }

  void distribute(std::span<Entry> entries, size_t offset, int shift) {
    const auto digit = [shift](const Entry& entry) { return (entry.word >> shift) % kDigits; };
    std::array<size_t, kDigits> places{};
    for (const Entry& entry : entries) ++places[digit(entry)];
    size_t first = 0;
    for (size_t& place : places) {
      postpone(entries.subspan(first, place), offset);
      first += std::exchange(place, first);
    }
    for (const Entry& entry : entries) scratch_[places[digit(entry)]++] = entry;
    std::copy_n(scratch_.begin(), entries.size(), entries.begin());
  }

  std::span<const Column> keys_;
  std::vector<Entry> entries_;
  std::vector<Entry> scratch_;
  std::vector<Range> unsorted_;
};

}  // namespace

uint64_t key_word(std::string_view key, size_t offset) {
  uint64_t word = 0;
  if (offset + sizeof(word) <= key.size()) {
    std::memcpy(&word, key.data() + offset, sizeof(word));
    return std::endian::native == std::endian::little ? __builtin_bswap64(word) : word;
  }
  for (size_t i = offset; i < key.size(); ++i) {
    word |= uint64_t{static_cast<uint8_t>(key[i])} << (56 - 8 * (i - offset));
  }
  return word;
}

std::vector<RowAddress> order_by_keys(std::span<const Column> keys, const std::stop_token& stop) {
  return RadixSort(keys).sorted(stop);
}

}  // namespace decant
