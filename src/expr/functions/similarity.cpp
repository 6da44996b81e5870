#include <algorithm>

#include "expr/functions/family.h"
#include "expr/likeness.h"
#include "expr/phonetic.h"
#include "values/unicode.h"

namespace decant::expr {
namespace {

using Units = std::u16string;

int64_t levenshtein(const Units& one, const Units& two) { return edits(one, two, false); }
int64_t damerau(const Units& one, const Units& two) { return edits(one, two, true); }

/// With the scores that Kettle uses, a gap or a mismatch in any letter case costs 1.
int64_t needleman_wunsch(const Units& one, const Units& two) {
  const auto folded = [](Units text) {
    for (char16_t& unit : text) unit = static_cast<char16_t>(fold_case(unit));
    return text;
  };
  return -levenshtein(folded(one), folded(two));
}

double jaro(const Units& one, const Units& two) {
  const Units& longer = one.size() > two.size() ? one : two;
  const Units& shorter = one.size() > two.size() ? two : one;
  const size_t reach = std::max<size_t>(longer.size() / 2, 1) - 1;
  std::vector<bool> taken(longer.size());
  Units common;
  for (size_t i = 0; i < shorter.size(); ++i) {
    for (size_t j = i - std::min(i, reach); j <= i + reach && j < longer.size(); ++j) {
      if (taken[j] || longer[j] != shorter[i]) continue;
      taken[j] = true;
      common += shorter[i];
      break;
    }
  }
  if (common.empty()) return 0;
  size_t misplaced = 0;
  for (size_t j = 0, next = 0; j < longer.size(); ++j) {
    if (taken[j] && longer[j] != common[next++]) ++misplaced;
  }
  const auto share = [](size_t part, size_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  };
  const size_t count = common.size();
  return (share(count, one.size()) + share(count, two.size()) +
          share(count - misplaced / 2, count)) /
         3;
}

/// Kettle rewards the whole common start, not just four characters of it.
double jaro_winkler(const Units& one, const Units& two) {
  const double base = jaro(one, two);
  if (base < 0.7) return base;
  const auto start = static_cast<double>(std::ranges::mismatch(one, two).in1 - one.begin());
  const double weight = std::min(0.1, 1 / static_cast<double>(std::max(one.size(), two.size())));
  return base + weight * start * (1 - base);
}

template <int64_t (*kMeasure)(const Units&, const Units&)>
Kernel distance(const Call& call) {
  return taking_texts(
      call, by_row(Type::Integer, [](Columns in, size_t row, ColumnBuilder& out) {
        out.append_integer(kMeasure(to_utf16(in[0].text(row)), to_utf16(in[1].text(row))));
      }));
}

template <double (*kMeasure)(const Units&, const Units&)>
Kernel likeness(const Call& call) {
  return taking_texts(
      call, by_row(Type::Number, [](Columns in, size_t row, ColumnBuilder& out) {
        out.append_number(kMeasure(to_utf16(in[0].text(row)), to_utf16(in[1].text(row))));
      }));
}

template <auto kCode>
Kernel sound(const Call& call) {
  return taking_texts(call, changing_text(kCode));
}

constexpr Function kFunctions[] = {
    {"levenshtein", "LEVENSHTEIN_DISTANCE", 2, Type::Integer, distance<levenshtein>},
    {"damerau_levenshtein", "DAMERAU_LEVENSHTEIN", 2, Type::Integer, distance<damerau>},
    {"needleman_wunsch", "NEEDLEMAN_WUNSH", 2, Type::Integer, distance<needleman_wunsch>},
    {"jaro", "JARO", 2, Type::Number, likeness<jaro>},
    {"jaro_winkler", "JARO_WINKLER", 2, Type::Number, likeness<jaro_winkler>},
    {"soundex", "SOUNDEX", 1, Type::String, sound<soundex>},
    {"refined_soundex", "REFINED_SOUNDEX", 1, Type::String, sound<refined_soundex>},
    {"metaphone", "METAPHONE", 1, Type::String, sound<metaphone>},
    {"double_metaphone", "DOUBLE_METAPHONE", 1, Type::String, sound<double_metaphone>},
};

}  // namespace

std::span<const Function> similarity_functions() { return kFunctions; }

}  // namespace decant::expr
