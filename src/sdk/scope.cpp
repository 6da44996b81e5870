#include "sdk/scope.h"

#include "graph/document.h"
#include "graph/project.h"

namespace decant {

int64_t Scope::resolve_integer(const Text& text, int64_t otherwise, std::string_view what) const {
  const std::string resolved = resolve(text);
  if (trim(resolved).empty()) return otherwise;
  if (const auto number = parse_integer(resolved)) return *number;
  Error error("bad_option", "{} is {}, which is not a whole number", what, quoted_value(resolved));
  if (resolved.find("${") != std::string::npos) {
    error = Error("unset_variable", "{} is {}, and that variable is not set", what, resolved)
                .help("set it with -p NAME=VALUE");
  }
  throw Error(error);
}

std::string Scope::path(const Text& text) const { return local_path(resolve(text)); }

std::string Scope::local_path(std::string_view resolved) const {
  std::string path = project().local_path(resolved);
  const bool is_relative = !path.empty() && !path.starts_with('/') &&
                           path.find("://") == std::string::npos && !path.starts_with("zip:") &&
                           !path.starts_with("gz:");
  if (document().kettle_behaviour || !is_relative) return path;
  return document().file.substr(0, document().file.rfind('/') + 1) + path;
}

Conventions conventions_of(const graph::Document& document, const graph::Project& project,
                           const Variables& variables) {
  const bool kettle = document.kettle_behaviour;
  return {
      .kettle = kettle,
      .empty_is_null = kettle && !variables.is_on("KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL"),
      .lenient_numbers = kettle && variables.is_on("KETTLE_LENIENT_STRING_TO_NUMBER_CONVERSION"),
      .zone = project.zone,
      .locale = project.locale,
      .charset = project.charset,
      .line_end = project.line_end,
  };
}

}  // namespace decant
