#include "sdk/unset_variables.h"

#include <algorithm>
#include <cctype>

#include "sdk/guarded_text.h"

namespace decant {
namespace {

/// Unlike the inside of PostgreSQL's array $${1,2}$$.
bool could_be_a_name(std::string_view text) {
  const auto belongs = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '_' || byte == '.' || byte == '-' || byte > 0x7F;
  };
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) == 0 &&
         std::ranges::all_of(text, belongs);
}

/// Empty when there is none.
std::string_view first_variable(std::string_view text) {
  for (size_t start = 0; (start = text.find("${")) != std::string_view::npos;) {
    text.remove_prefix(start + 2);
    const size_t end = text.find_first_of("}$");
    if (end == std::string_view::npos) break;
    if (text[end] == '}' && could_be_a_name(text.substr(0, end))) return text.substr(0, end);
  }
  return {};
}

}  // namespace

std::string resolve_every_variable(const Text& text, const Scope& scope) {
  std::string resolved = scope.resolve(text);
  const std::string_view name = first_variable(resolved);
  if (name.empty()) return resolved;
  if (!scope.conventions().kettle) {
    throw Error("unset_variable", "variable \"{}\" is not set", name)
        .note(where_it_stands(text))
        .help(message("set it with -p {}=VALUE, or give it a default under \"parameters\"", name));
  }
  scope.log().warn(message("variable \"{}\" is not set, so ${{{}}} stays in the text, as in Kettle",
                           name, name));
  return resolved;
}

}  // namespace decant
