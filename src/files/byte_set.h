#pragma once

#include <algorithm>
#include <array>
#include <bit>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace decant::files {

/// Finds the next of up to four bytes in a text, sixteen bytes at a time.
class ByteSet {
 public:
  ByteSet(char a, char b) : ByteSet(a, b, b, b) {}
  ByteSet(char a, char b, char c, char d) : bytes_{a, b, c, d} {
#ifdef __SSE2__
    for (size_t i = 0; i < bytes_.size(); ++i) wide_[i] = _mm_set1_epi8(bytes_[i]);
#endif
  }

  /// Gives `end` when there is none.
  const char* find(const char* at, const char* end) const {
#ifdef __SSE2__
    for (; end - at >= 16; at += 16) {
      const __m128i text = _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
      const __m128i first =
          _mm_or_si128(_mm_cmpeq_epi8(text, wide_[0]), _mm_cmpeq_epi8(text, wide_[1]));
      const __m128i second =
          _mm_or_si128(_mm_cmpeq_epi8(text, wide_[2]), _mm_cmpeq_epi8(text, wide_[3]));
      const unsigned found = _mm_movemask_epi8(_mm_or_si128(first, second));
      if (found != 0) return at + std::countr_zero(found);
    }
#endif
    return std::find_first_of(at, end, bytes_.begin(), bytes_.end());
  }

 private:
  std::array<char, 4> bytes_;
#ifdef __SSE2__
  __m128i wide_[4];
#endif
};

}  // namespace decant::files
