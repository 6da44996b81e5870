#pragma once

#include <array>
#include <charconv>
#include <optional>
#include <string_view>

namespace decant {

/// The whole text as a number that T holds: no blanks and no plus sign. An integer may be given a
/// base.
template <typename T, typename... Base>
std::optional<T> read_whole(std::string_view text, Base... base) {
  T value{};
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), value, base...);
  return problem == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

/// As Java, PostgreSQL and a BigNumber column spell them.
constexpr bool is_nan_or_infinity(std::string_view text) {
  return text == "NaN" || text == "Infinity" || text == "-Infinity";
}

/// The double that prints as this float does, so 1.1 and not 1.100000023841858. It always narrows
/// to the same float again.
inline double widen_float(float value) {
  std::array<char, 32> digits{};
  double wide = value;
  std::from_chars(digits.begin(), std::to_chars(digits.begin(), digits.end(), value).ptr, wide);
  // Rounding twice can land on the next float.
  return static_cast<float>(wide) == value ? wide : value;
}

}  // namespace decant
