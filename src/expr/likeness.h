#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace decant::expr {

// How alike two texts are, by their UTF-16 units as in Java.

/// The fewest insertions, deletions and replacements, and with `swaps` exchanges of neighbours.
int64_t edits(std::u16string_view one, std::u16string_view two, bool swaps);

/// As the SecondString library has them, which Kettle's Fuzzy match uses and its Calculator does
/// not: the shorter text sets the window, and texts that do not find as much in each other get 0.
double windowed_jaro(std::u16string_view one, std::u16string_view two);
double windowed_jaro_winkler(std::u16string_view one, std::u16string_view two);

/// The pairs of adjacent units within its words, sorted and end to end.
std::u16string letter_pairs(std::u16string_view text);
/// Of two such lists, the share of pairs that both have. NaN when neither has any.
double shared_pairs(std::u16string_view one, std::u16string_view two);

}  // namespace decant::expr
