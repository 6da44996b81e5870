#include "options/field_options.h"

namespace decant {

void declare_format(Format& format, Options& options, const FormatTags& tags) {
  const auto text = [&](std::string& member, std::string_view key, std::string_view tag,
                        std::string_view help) {
    if (!tag.empty()) options.text(member, key).xml(tag).help(help);
  };
  const auto number = [&](int& member, std::string_view key, std::string_view tag,
                          std::string_view help) {
    if (!tag.empty()) options.number(member, key).xml(tag).help(help);
  };
  text(format.mask, "format", tags.mask, "A Java number or date pattern.");
  number(format.length, "length", tags.length, "The most characters or digits.");
  number(format.precision, "precision", tags.precision, "The digits after the decimal point.");
  text(format.decimal, "decimal", tags.decimal, "The decimal symbol.");
  text(format.grouping, "grouping", tags.grouping, "The symbol between thousands.");
  text(format.currency, "currency", tags.currency, "The currency symbol.");
  if (!tags.trim.empty()) {
    options.choice(format.trim, "trim", kTrimChoices)
        .xml(tags.trim)
        .forgiving()
        .help("The sides from which blanks are removed.");
  }
}

}  // namespace decant
