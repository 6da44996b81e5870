#include "base/text.h"
#include "expr/phonetic.h"
#include "expr/spelling.h"

// Lawrence Philips's rules, without those that change only the alternative code.

namespace decant::expr {
namespace {

/// What some letters add to the code.
struct Sound {
  std::string_view code;
  int letters = 1;
};

constexpr std::string_view kVowels = "A|E|I|O|U|Y";
constexpr std::string_view kGermanic = "VAN |VON |SCH";

bool is_slavo_germanic(const Spelling& word) {
  return word.holds("W") || word.holds("K") || word.holds("CZ");
}

/// One letter, and the next as well if it is among `silent_next`.
Sound plain(const Spelling& word, std::string_view code, std::string_view silent_next) {
  return {code, word.has(1, silent_next) ? 2 : 1};
}

Sound sound_of_ch(const Spelling& word) {
  const bool first = word.place() == 0;
  const bool greek = first && word.has(1, "HARAC|HARIS|HOR|HYM|HIA|HEM") && !word.starts("CHORE");
  const bool before_consonant = word.has(2, "L|R|N|M|B|H|F|V|W| ") || word.left() == 2;
  const bool hard = (!first && word.has(0, "CHAE")) || greek || word.starts(kGermanic) ||
                    word.has(-2, "ORCHES|ARCHIT|ORCHID") || word.has(2, "T|S") ||
                    ((first || word.has(-1, "A|O|U|E")) && before_consonant) ||
                    (!first && word.starts("MC"));
  return {hard ? "K" : "X", 2};
}

Sound sound_of_c(const Spelling& word) {
  const bool german_ach = word.place() > 1 && !word.has(-2, kVowels) && word.has(-1, "ACH") &&
                          (!word.has(2, "I|E") || word.has(-2, "BACHER|MACHER"));
  if (german_ach || word.has(0, "CHIA")) return {"K", 2};
  if (word.place() == 0 && word.has(0, "CAESAR")) return {"S", 2};
  if (word.has(0, "CH")) return sound_of_ch(word);
  if (word.has(0, "CZ") && !word.has(-2, "WICZ")) return {"S", 2};
  if (word.has(1, "CIA")) return {"X", 3};
  if (word.has(0, "CC") && !(word.place() == 1 && word.at(-1) == 'M')) {
    if (!word.has(2, "I|E|H") || word.has(2, "HU")) return {"K", 2};
    const bool as_in_accident =
        (word.place() == 1 && word.at(-1) == 'A') || word.has(-1, "UCCEE|UCCES");
    return {as_in_accident ? "KS" : "X", 3};
  }
  if (word.has(1, "K|G|Q")) return {"K", 2};
  if (word.has(1, "I|E|Y")) return {"S", 2};
  if (word.has(1, " C| Q| G")) return {"K", 3};
  return {"K", word.at(1) == 'C' && !word.has(1, "CE|CI") ? 2 : 1};
}

Sound sound_of_d(const Spelling& word) {
  if (word.has(1, "GI|GE|GY")) return {"J", 3};
  if (word.at(1) == 'G') return {"TK", 2};
  return plain(word, "T", "T|D");
}

Sound sound_of_gh(const Spelling& word) {
  if (word.place() == 0) return {word.at(2) == 'I' ? "J" : "K", 2};
  if (!word.has(-1, kVowels)) return {"K", 2};
  if (word.has(-2, "B|H|D") || word.has(-3, "B|H|D") || word.has(-4, "B|H")) return {"", 2};
  if (word.at(-1) == 'U' && word.has(-3, "C|G|L|R|T")) return {"F", 2};
  return {word.at(-1) == 'I' ? "" : "K", 2};
}

Sound sound_of_g(const Spelling& word) {
  if (word.at(1) == 'H') return sound_of_gh(word);
  if (word.at(1) == 'N') {
    const bool after_first_vowel = word.place() == 1 && word.has(-1, kVowels);
    return {after_first_vowel || is_slavo_germanic(word) || word.has(2, "EY") ? "KN" : "N", 2};
  }
  if (word.has(1, "LI") && !is_slavo_germanic(word)) return {"KL", 2};
  if (word.place() == 0 && word.has(1, "Y|ES|EP|EB|EL|EY|IB|IL|IN|IE|EI|ER")) return {"K", 2};
  if (word.has(1, "ER|Y") && !word.starts("DANGER|RANGER|MANGER") && !word.has(-1, "E|I|RGY|OGY")) {
    return {"K", 2};
  }
  if (word.has(1, "E|I|Y") || word.has(-1, "AGGI|OGGI")) {
    return {word.starts(kGermanic) || word.has(1, "ET") ? "K" : "J", 2};
  }
  return plain(word, "K", "G");
}

Sound sound_of_j(const Spelling& word) {
  if (word.has(0, "JOSE") || word.starts("SAN ")) {
    const bool spanish = (word.place() == 0 && word.at(4) == ' ') ||
                         word.place() + word.left() == 4 || word.starts("SAN ");
    return {spanish ? "H" : "J"};
  }
  const bool silent = word.place() > 0 && word.left() > 1 &&
                      (word.has(1, "L|T|K|S|N|M|B|Z") || word.has(-1, "S|K|L"));
  return plain(word, silent ? "" : "J", "J");
}

Sound sound_of_m(const Spelling& word) {
  const bool as_in_thumb = word.has(-1, "UMB") && (word.left() == 2 || word.has(2, "ER"));
  return as_in_thumb ? Sound{"M", 2} : plain(word, "M", "M");
}

Sound sound_of_r(const Spelling& word) {
  const bool french =
      word.left() == 1 && word.has(-2, "IE") && !word.has(-4, "ME|MA") && !is_slavo_germanic(word);
  return plain(word, french ? "" : "R", "R");
}

Sound sound_of_s(const Spelling& word) {
  if (word.has(-1, "ISL|YSL")) return {""};
  if (word.place() == 0 && word.has(0, "SUGAR")) return {"X"};
  if (word.at(1) == 'H') return {word.has(1, "HEIM|HOEK|HOLM|HOLZ") ? "S" : "X", 2};
  if (word.has(1, "IO|IA")) return {"S", 3};
  if (word.has(1, "CHER|CHEN")) return {"X", 3};
  if (word.has(1, "CH")) return {word.has(3, "OO|UY|ED|EM") ? "SK" : "X", 3};
  if (word.at(1) == 'C') return {word.has(2, "I|E|Y") ? "S" : "SK", 3};
  return plain(word, word.left() == 1 && word.has(-2, "AI|OI") ? "" : "S", "S|Z");
}

Sound sound_of_t(const Spelling& word) {
  if (word.has(1, "ION|IA|CH")) return {"X", 3};
  if (word.has(1, "H|TH")) return {word.has(2, "OM|AM") || word.starts(kGermanic) ? "T" : "0", 2};
  return plain(word, "T", "T|D");
}

Sound sound_of_w(const Spelling& word) {
  if (word.at(1) == 'R') return {"R", 2};
  if (word.place() == 0 && (word.has(1, kVowels) || word.at(1) == 'H')) return {"A"};
  if (word.has(1, "ICZ|ITZ") && !word.starts("SCH")) return {"TS", 4};
  return {""};
}

Sound sound_of_x(const Spelling& word) {
  if (word.place() == 0) return {"S"};
  return plain(word, word.left() == 1 && word.has(-2, "AU|OU") ? "" : "KS", "C|X");
}

Sound sound_of(const Spelling& word) {
  switch (word.at(0)) {
    case 'B':
      return plain(word, "P", "B");
    case '\xC7':  // Ç
      return {"S"};
    case 'C':
      return sound_of_c(word);
    case 'D':
      return sound_of_d(word);
    case 'F':
      return plain(word, "F", "F");
    case 'G':
      return sound_of_g(word);
    case 'H':
      if (word.has(1, kVowels) && (word.place() == 0 || word.has(-1, kVowels))) return {"H", 2};
      return {""};
    case 'J':
      return sound_of_j(word);
    case 'K':
      return plain(word, "K", "K");
    case 'L':
      return plain(word, "L", "L");
    case 'M':
      return sound_of_m(word);
    case 'N':
      return plain(word, "N", "N");
    case '\xD1':  // Ñ
      return {"N"};
    case 'P':
      return word.at(1) == 'H' ? Sound{"F", 2} : plain(word, "P", "P|B");
    case 'Q':
      return plain(word, "K", "Q");
    case 'R':
      return sound_of_r(word);
    case 'S':
      return sound_of_s(word);
    case 'T':
      return sound_of_t(word);
    case 'V':
      return plain(word, "F", "V");
    case 'W':
      return sound_of_w(word);
    case 'X':
      return sound_of_x(word);
    case 'Z':
      return word.at(1) == 'H' ? Sound{"J", 2} : plain(word, "S", "Z");
    default:
      return {word.place() == 0 && word.has(0, kVowels) ? "A" : ""};
  }
}

}  // namespace

std::optional<std::string> double_metaphone(std::string_view text) {
  constexpr size_t kCodeLength = 4;
  Spelling word(trim(text));
  if (word.left() == 0) return std::nullopt;
  if (word.starts("GN|KN|PN|WR|PS")) word.advance(1);
  std::string code;
  while (word.left() > 0 && code.size() < kCodeLength) {
    const Sound sound = sound_of(word);
    code += sound.code;
    word.advance(sound.letters);
  }
  return code.substr(0, kCodeLength);
}

}  // namespace decant::expr
