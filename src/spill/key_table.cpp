#include "spill/key_table.h"

#include "base/diagnostic.h"

namespace decant {

size_t KeyTable::bytes() const {
  return slots_.size() * sizeof(Slot) + keys_.size() + ends_.size() * sizeof(size_t);
}

size_t KeyTable::probe(std::string_view key, uint32_t hash) const {
  const size_t mask = slots_.size() - 1;
  for (size_t place = hash & mask;; place = (place + 1) & mask) {
    const Slot slot = slots_[place];
    if (slot.entry == 0) return place;
    if (slot.hash != hash) continue;
    const size_t start = ends_[slot.entry - 1];
    if (key == std::string_view(keys_.data() + start, ends_[slot.entry] - start)) return place;
  }
}

template <typename Visit>
void KeyTable::for_each_hashed(const Column& keys, const Visit& visit) const {
  constexpr size_t kAhead = 8;
  std::vector<uint32_t> hashes(keys.size());
  for (size_t row = 0; row < keys.size(); ++row) {
    hashes[row] = std::hash<std::string_view>()(keys.text(row));
  }
  for (size_t row = 0; row < keys.size(); ++row) {
    if (row + kAhead < keys.size()) {
      __builtin_prefetch(&slots_[hashes[row + kAhead] & (slots_.size() - 1)]);
    }
    visit(row, hashes[row]);
  }
}

Rows KeyTable::insert(const Column& keys) {
  Rows numbers(keys.size());
  for_each_hashed(keys, [&](size_t row, uint32_t hash) {
    if (2 * size() >= slots_.size()) grow();
    Slot& slot = slots_[probe(keys.text(row), hash)];
    if (slot.entry == 0) {
      keys_.append(keys.text(row));
      ends_.push_back(keys_.size());
      slot = {hash, static_cast<uint32_t>(size())};
    }
    numbers[row] = slot.entry - 1;
  });
  return numbers;
}

Rows KeyTable::find(const Column& keys) const {
  Rows numbers(keys.size());
  for_each_hashed(keys, [&](size_t row, uint32_t hash) {
    const Slot slot = slots_[probe(keys.text(row), hash)];
    numbers[row] = slot.entry == 0 ? kNoRow : slot.entry - 1;
  });
  return numbers;
}

Column KeyTable::keys(size_t first, size_t count) const {
  ColumnBuilder column(Type::Binary, count);
  for (size_t number = first; number < first + count; ++number) {
    column.append_text(keys_.view().substr(ends_[number], ends_[number + 1] - ends_[number]));
  }
  return column.finish();
}

void KeyTable::grow() {
  if (slots_.size() > UINT32_MAX) {
    throw Error("too_many_keys", "more than {} different keys do not fit in a table in memory",
                with_commas(size()));
  }
  std::vector<Slot> larger(2 * slots_.size());
  const size_t mask = larger.size() - 1;
  for (const Slot slot : slots_) {
    if (slot.entry == 0) continue;
    size_t place = slot.hash & mask;
    while (larger[place].entry != 0) place = (place + 1) & mask;
    larger[place] = slot;
  }
  slots_ = std::move(larger);
}

}  // namespace decant
