#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace decant::state {

/// Rows that were delivered, each by a 64-bit token: its hash, or an integer key.
///
/// Hashes may repeat, and each takes 8 bytes. Integer keys are unique, and kept as ranges.
class Ledger {
 public:
  explicit Ledger(bool of_integer_keys = false) : of_integer_keys_(of_integer_keys) {}
  /// Reads what `to_text` wrote.
  Ledger(bool of_integer_keys, std::string_view text);

  void add(uint64_t token);
  /// Whether the token is here, in a ledger that was read from text. Each hash answers only once.
  bool take(uint64_t token);
  /// Whether a hash is here, taken or not.
  bool lists(uint64_t hash) const;
  std::string to_text();

 private:
  struct Range {
    uint64_t first;
    uint64_t last;
  };

  void join_ranges();

  bool of_integer_keys_;
  std::vector<Range> ranges_;
  size_t ranges_when_joined_ = 0;
  std::vector<uint64_t> hashes_;
  std::vector<bool> taken_;
};

}  // namespace decant::state
