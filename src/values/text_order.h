#pragma once

#include <algorithm>
#include <memory>
#include <string_view>

#include "base/bytes.h"
#include "values/field.h"

namespace decant {

/// Java orders by UTF-16 unit, which puts U+E000 to U+FFFF after all that takes two units. This
/// moves their UTF-8 lead bytes to match.
constexpr uint8_t utf16_rank(uint8_t byte) {
  if (byte < 0xEE) return byte;
  return byte < 0xF0 ? byte + 0x10 : byte - 2;
}

/// Java's `String.compareTo`.
inline int compare_utf16(std::string_view left, std::string_view right) {
  const auto [one, two] = std::ranges::mismatch(left, right);
  if (one == left.end() || two == right.end()) return (one != left.end()) - (two != right.end());
  return utf16_rank(*one) - utf16_rank(*two);
}

/// How a field's texts compare: after its trim and padding, by its case and collation settings.
class TextOrder {
 public:
  TextOrder(const Field& field, const Conventions& conventions);

  int compare(std::string_view left, std::string_view right) const {
    return plain_ ? compare_utf16(left, right) : compare_prepared(left, right);
  }
  /// Appends bytes that order as `compare` does, and that start no other text's bytes.
  void append_key(std::string_view text, Bytes& out) const;

 private:
  struct Collator;

  int compare_prepared(std::string_view left, std::string_view right) const;
  /// The text trimmed, padded and folded, in `scratch` where it had to be rewritten.
  std::string_view prepared(std::string_view text, Bytes& scratch) const;

  Trim trim_;
  size_t width_;
  bool ignore_case_;
  const Collator* collator_ = nullptr;
  bool plain_;
};

}  // namespace decant
