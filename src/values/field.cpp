#include "values/field.h"

#include <array>

#include "base/text.h"

namespace decant {
namespace {

constexpr std::array<std::string_view, 8> kTypeNames = {
    "String", "Integer", "Number", "BigNumber", "Date", "Timestamp", "Boolean", "Binary"};

}  // namespace

std::string_view type_name(Type type) { return kTypeNames[static_cast<size_t>(type)]; }

std::optional<Type> parse_type(std::string_view name) {
  for (size_t i = 0; i < kTypeNames.size(); ++i) {
    if (equals_ignoring_case(name, kTypeNames[i])) return static_cast<Type>(i);
  }
  return std::nullopt;
}

}  // namespace decant
