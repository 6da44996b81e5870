#include "expr/phonetic.h"

#include "base/text.h"
#include "expr/spelling.h"

namespace decant::expr {
namespace {

constexpr size_t kCodeLength = 4;

std::string english_letters(std::string_view text) {
  std::string letters = to_upper(replace_all(text, "ß", "SS"));
  std::erase_if(letters, [](char byte) { return byte < 'A' || byte > 'Z'; });
  return letters;
}

constexpr std::string_view kVowels = "A|E|I|O|U";
constexpr std::string_view kSoftening = "E|I|Y";

std::string_view sound_of_c(const Spelling& word) {
  if (word.has(1, kSoftening)) {
    if (word.at(-1) == 'S') return "";
    return word.has(0, "CIA") ? "X" : "S";
  }
  if (word.at(1) != 'H' || word.at(-1) == 'S') return "K";
  return word.place() == 0 && word.has(2, kVowels) ? "K" : "X";
}

std::string_view sound_of_g(const Spelling& word) {
  if (word.at(1) == 'H' && !word.has(2, kVowels)) return "";
  if (word.place() > 0 && word.at(1) == 'N') return "";
  return word.has(1, kSoftening) ? "J" : "K";
}

/// What the letter at the place adds to a Metaphone code.
std::string sound_of(const Spelling& word) {
  const char letter = word.at(0);
  const std::string itself(1, letter);
  switch (letter) {
    case 'B':
      return word.at(-1) == 'M' && word.left() == 1 ? "" : "B";
    case 'C':
      return std::string(sound_of_c(word));
    case 'D':
      return word.has(0, "DGE|DGI|DGY") ? "J" : "T";
    case 'G':
      return std::string(sound_of_g(word));
    case 'H':
      return word.has(1, kVowels) && !word.has(-1, "C|S|P|T|G") ? "H" : "";
    case 'K':
      return word.at(-1) == 'C' ? "" : "K";
    case 'P':
      return word.at(1) == 'H' ? "F" : "P";
    case 'Q':
      return "K";
    case 'S':
      return word.has(1, "H|IO|IA") ? "X" : "S";
    case 'T':
      if (word.has(1, "IA|IO")) return "X";
      if (word.has(1, "CH")) return "";
      return word.at(1) == 'H' ? "0" : "T";
    case 'V':
      return "F";
    case 'W':
    case 'Y':
      return word.has(1, kVowels) ? itself : "";
    case 'X':
      return "KS";
    case 'Z':
      return "S";
    default:
      return word.has(0, "F|J|L|M|N|R") || (word.place() == 0 && word.has(0, kVowels)) ? itself
                                                                                       : "";
  }
}

}  // namespace

std::string soundex(std::string_view text) {
  constexpr std::string_view kDigits = "01230120022455012623010202";
  std::string code;
  char last = 0;
  for (const char letter : english_letters(text)) {
    const char digit = kDigits[letter - 'A'];
    if (code.empty()) {
      code += letter;
    } else if (letter == 'H' || letter == 'W') {
      continue;
    } else if (digit != '0' && digit != last) {
      code += digit;
    }
    last = digit;
  }
  if (!code.empty()) code.resize(kCodeLength, '0');
  return code;
}

std::string refined_soundex(std::string_view text) {
  constexpr std::string_view kDigits = "01360240043788015936020505";
  const std::string letters = english_letters(text);
  std::string code = letters.substr(0, 1);
  for (const char letter : letters) {
    if (kDigits[letter - 'A'] != code.back()) code += kDigits[letter - 'A'];
  }
  return code;
}

std::string metaphone(std::string_view text) {
  std::string letters = to_upper(text);
  if (java_length(letters) == 1) return letters;
  if (Spelling(letters).starts("KN|GN|PN|AE|WR")) {
    letters.erase(0, 1);
  } else if (letters.starts_with("WH")) {
    letters.erase(1, 1);
  } else if (letters.starts_with('X')) {
    letters[0] = 'S';
  }
  std::string code;
  for (Spelling word(letters); word.left() > 0 && code.size() < kCodeLength; word.advance(1)) {
    if (word.at(0) == word.at(-1) && word.at(0) != 'C') continue;
    code += sound_of(word);
    if (word.has(0, "DGE|DGI|DGY")) word.advance(2);
  }
  return code.substr(0, kCodeLength);
}

}  // namespace decant::expr
