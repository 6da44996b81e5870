#pragma once

#include <string>
#include <string_view>

#include "values/unicode.h"

namespace decant::expr {

/// A word in capitals with a place in it, for phonetic rules to look around from.
class Spelling {
 public:
  /// Each character becomes one byte: its Latin-1 code, or "?".
  explicit Spelling(std::string_view text) {
    for (size_t i = 0; i < text.size();) {
      const char32_t character = next_character(text, i);
      if (character == U'ß') {
        letters_ += "SS";
      } else {
        const bool small = character >= 0xE0 || (character >= 'a' && character <= 'z');
        letters_ += character > 0xFF ? '?' : static_cast<char>(character - (small ? 32 : 0));
      }
    }
  }

  int place() const { return place_; }
  /// The letters from the place to the end.
  int left() const { return static_cast<int>(letters_.size()) - place_; }
  void advance(int count) { place_ += count; }

  /// Offsets count from the place, and there is a 0 outside the word.
  char at(int offset) const {
    return offset >= -place_ && offset < left() ? letters_[place_ + offset] : '\0';
  }
  /// Whether one of the alternatives, which have "|" between them, starts there.
  bool has(int offset, std::string_view alternatives) const {
    if (offset < -place_ || offset >= left()) return false;
    const std::string_view rest = std::string_view(letters_).substr(place_ + offset);
    for (size_t start = 0; start < alternatives.size();) {
      const size_t end = std::min(alternatives.find('|', start), alternatives.size());
      if (rest.starts_with(alternatives.substr(start, end - start))) return true;
      start = end + 1;
    }
    return false;
  }
  bool starts(std::string_view alternatives) const { return has(-place_, alternatives); }
  bool holds(std::string_view part) const { return letters_.find(part) != std::string::npos; }

 private:
  std::string letters_;
  int place_ = 0;
};

}  // namespace decant::expr
