#include "expr/likeness.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace decant::expr {
namespace {

/// The units of a text that the other has near the same place, each of its own serving once.
std::u16string found_nearby(std::u16string_view text, std::u16string other, size_t reach) {
  std::u16string found;
  for (size_t i = 0; i < text.size(); ++i) {
    const size_t place = other.find(text[i], i - std::min(i, reach));
    if (place >= i + reach) continue;
    found += text[i];
    other[place] = u'*';
  }
  return found;
}

double ratio(size_t part, size_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

int64_t edits(std::u16string_view one, std::u16string_view two, bool swaps) {
  std::vector<int64_t> current(two.size() + 1);
  std::iota(current.begin(), current.end(), 0);
  std::vector<int64_t> previous = current;
  std::vector<int64_t> before = current;
  for (size_t i = 1; i <= one.size(); ++i) {
    before.swap(previous);
    previous.swap(current);
    current[0] = static_cast<int64_t>(i);
    for (size_t j = 1; j <= two.size(); ++j) {
      const int cost = one[i - 1] == two[j - 1] ? 0 : 1;
      current[j] = std::min({previous[j] + 1, current[j - 1] + 1, previous[j - 1] + cost});
      if (swaps && i > 1 && j > 1 && one[i - 1] == two[j - 2] && one[i - 2] == two[j - 1]) {
        current[j] = std::min(current[j], before[j - 2] + cost);
      }
    }
  }
  return current.back();
}

double windowed_jaro(std::u16string_view one, std::u16string_view two) {
  const size_t reach = std::min(one.size(), two.size()) / 2 + 1;
  const std::u16string of_one = found_nearby(one, std::u16string(two), reach);
  const std::u16string of_two = found_nearby(two, std::u16string(one), reach);
  const size_t count = of_one.size();
  if (count == 0 || count != of_two.size()) return 0;
  size_t misplaced = 0;
  for (size_t i = 0; i < count; ++i) misplaced += of_one[i] == of_two[i] ? 0 : 1;
  return (ratio(count, one.size()) + ratio(count, two.size()) +
          ratio(count - misplaced / 2, count)) /
         3;
}

double windowed_jaro_winkler(std::u16string_view one, std::u16string_view two) {
  const double base = windowed_jaro(one, two);
  const auto start = std::min<ptrdiff_t>(4, std::ranges::mismatch(one, two).in1 - one.begin());
  return base + static_cast<double>(start) * 0.1 * (1 - base);
}

std::u16string letter_pairs(std::u16string_view text) {
  std::vector<std::u16string_view> pairs;
  for (size_t i = 0; i + 1 < text.size(); ++i) {
    const std::u16string_view pair = text.substr(i, 2);
    if (pair.find_first_of(u" \t\n\v\f\r") == std::u16string_view::npos) pairs.push_back(pair);
  }
  std::ranges::sort(pairs);
  std::u16string joined;
  for (const std::u16string_view pair : pairs) joined += pair;
  return joined;
}

double shared_pairs(std::u16string_view one, std::u16string_view two) {
  const size_t pairs = (one.size() + two.size()) / 2;
  size_t shared = 0;
  while (!one.empty() && !two.empty()) {
    const int order = one.substr(0, 2).compare(two.substr(0, 2));
    if (order == 0) ++shared;
    if (order <= 0) one.remove_prefix(2);
    if (order >= 0) two.remove_prefix(2);
  }
  return ratio(2 * shared, pairs);
}

}  // namespace decant::expr
