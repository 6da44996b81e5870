#include "options/field_options.h"

namespace decant {

void declare_format(Format& format, Options& options, const FormatTags& tags) {
  const auto text = [&](std::string& member, std::string_view key, std::string_view tag,
                        std::string_view help, std::string_view injected) {
    if (!tag.empty()) options.text(member, key).xml(tag).help(help).injected(injected);
  };
  const auto number = [&](int& member, std::string_view key, std::string_view tag,
                          std::string_view help, std::string_view injected) {
    if (!tag.empty()) options.number(member, key).xml(tag).help(help).injected(injected);
  };
  text(format.mask, "format", tags.mask, "A Java number or date pattern.", "OUTPUT_FORMAT");
  number(format.length, "length", tags.length, "The most characters or digits.", "OUTPUT_LENGTH");
  number(format.precision, "precision", tags.precision, "The digits after the decimal point.",
         "OUTPUT_PRECISION");
  text(format.decimal, "decimal", tags.decimal, "The decimal symbol.",
       "OUTPUT_DECIMAL|META_DECIMAL");
  text(format.grouping, "grouping", tags.grouping, "The symbol between thousands.",
       "OUTPUT_GROUP|META_GROUPING");
  text(format.currency, "currency", tags.currency, "The currency symbol.",
       "OUTPUT_CURRENCY|META_CURRENCY");
  if (!tags.trim.empty()) {
    options.choice(format.trim, "trim", kTrimChoices)
        .xml(tags.trim)
        .forgiving()
        .help("The sides from which blanks are removed.")
        .injected("OUTPUT_TRIM");
  }
}

}  // namespace decant
