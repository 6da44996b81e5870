#include "sdk/element_type.h"

#include <algorithm>

#include "graph/document.h"
#include "options/kettle_options.h"
#include "options/yaml_options.h"

namespace decant {

Options ElementType::options_of(const AnyOptions& options) const {
  Options declared;
  declare_options(options.get(), declared);
  return declared;
}

AnyOptions ElementType::read(const graph::Element& element,
                             std::vector<Diagnostic>& problems) const {
  AnyOptions options = make_options();
  std::vector<Diagnostic> found;
  const auto read_settings = element.syntax == Syntax::Kettle ? read_kettle : read_yaml;
  read_settings(options_of(options), element.settings, found);
  for (Diagnostic& problem : found) {
    problems.push_back(
        Error(std::move(problem)).at(element.location).step(element.name).diagnostic());
  }
  return options;
}

AnyOptions ElementType::read_or_throw(const graph::Element& element) const {
  std::vector<Diagnostic> problems;
  AnyOptions options = read(element, problems);
  if (!problems.empty()) throw Error(problems.front());
  return options;
}

bool ElementType::is_called(std::string_view type, Syntax syntax) const {
  if (syntax == Syntax::Yaml) return type == name;
  return !kettle.empty() && std::ranges::any_of(split(kettle, "|"), [&](const std::string& id) {
    return equals_ignoring_case(id, type);
  });
}

}  // namespace decant
