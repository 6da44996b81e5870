#include "sdk/stylesheet_options.h"

namespace decant {
namespace {

using Version = StylesheetOptions::Version;

constexpr Choice kVersions[] = {{Version::Refuse, "refuse", "SAXON"},
                                {Version::AsOne, "as_1.0", "JAXP"}};

void declare_output(StylesheetOptions::Pair& property, Options& options) {
  options.text(property.name, "name")
      .required()
      .help("An attribute of xsl:output, such as indent.");
  options.text(property.value, "value").help("Its value.");
}

}  // namespace

void declare_stylesheet(StylesheetOptions& sheet, Options& options,
                        std::string_view processor_tag) {
  options.list(sheet.output, "output", declare_output)
      .xml("outputproperties/outputproperty")
      .help("Overrules the stylesheet's xsl:output.");
  options.choice(sheet.later_versions, "later_versions", kVersions)
      .xml(processor_tag)
      .absent("JAXP")
      .forgiving()
      .help("What to do with a stylesheet that says it is XSLT 2.0 or later.");
}

files::Stylesheet::Settings stylesheet_settings(const StylesheetOptions& sheet,
                                                const Scope& scope) {
  files::Stylesheet::Settings settings{.only_version_one = sheet.later_versions == Version::Refuse};
  for (const auto& [name, value] : sheet.output) {
    settings.output.emplace_back(scope.resolve(name), scope.resolve(value));
  }
  return settings;
}

}  // namespace decant
