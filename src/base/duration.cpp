#include "base/duration.h"

#include "base/diagnostic.h"

namespace decant {
namespace {

constexpr std::pair<std::string_view, int64_t> kUnits[] = {
    {"day", 86'400}, {"hour", 3600}, {"minute", 60}, {"second", 1}};
constexpr int64_t kLongest = int64_t{100} * 366 * 86'400;

}  // namespace

int64_t parse_duration(std::string_view text) {
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto count = parse_integer(text.substr(0, digits));
  const std::string unit = to_lower(trim(text.substr(digits)));
  for (const auto& [name, seconds] : kUnits) {
    const bool is_it = unit.empty() ? seconds == 1 : message("{}s", name).starts_with(unit);
    if (count && is_it && *count <= kLongest / seconds) return *count * seconds;
  }
  throw Error("bad_option", "{} is not a length of time such as 30s, 15m, 2h or 7d",
              quoted_value(text));
}

std::string duration_text(int64_t seconds) {
  for (const auto& [name, length] : kUnits) {
    if (seconds >= length && seconds % length == 0) return counted(seconds / length, name);
  }
  return "0 seconds";
}

}  // namespace decant
