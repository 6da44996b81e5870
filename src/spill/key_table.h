#pragma once

#include "values/column.h"

namespace decant {

/// Numbers distinct binary keys from 0, in the order in which they first come. It is a flat hash
/// table with open addressing, and holds up to 2^31 keys.
class KeyTable {
 public:
  /// Each key's number, which is new for a key that was not there.
  Rows insert(const Column& keys);
  /// Each key's number, or kNoRow. Any number of threads may do this at once.
  Rows find(const Column& keys) const;
  /// The keys that have these numbers.
  Column keys(size_t first, size_t count) const;

  size_t size() const { return ends_.size() - 1; }
  size_t bytes() const;

 private:
  struct Slot {
    uint32_t hash = 0;
    /// The key's number and one more; 0 in a free slot.
    uint32_t entry = 0;
  };

  /// The slot that holds the key, or the free one where it belongs.
  size_t probe(std::string_view key, uint32_t hash) const;
  template <typename Visit>
  void for_each_hashed(const Column& keys, const Visit& visit) const;
  void grow();

  /// A power of two of them, at most half in use.
  std::vector<Slot> slots_ = std::vector<Slot>(64);
  Bytes keys_;
  std::vector<size_t> ends_ = {0};
};

}  // namespace decant
