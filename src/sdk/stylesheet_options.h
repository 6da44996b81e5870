#pragma once

#include "files/xml/stylesheet.h"
#include "options/options.h"
#include "sdk/scope.h"

namespace decant {

/// What the step and the job entry for XSLT have in common.
struct StylesheetOptions {
  enum class Version { Refuse, AsOne };
  struct Pair {
    Text name;
    Text value;
  };

  std::vector<Pair> parameters;
  std::vector<Pair> output;
  Version later_versions = Version::Refuse;
};

/// Declares `output` and `later_versions`, which Kettle says by its choice of a processor.
void declare_stylesheet(StylesheetOptions& sheet, Options& options, std::string_view processor_tag);
files::Stylesheet::Settings stylesheet_settings(const StylesheetOptions& sheet, const Scope& scope);

}  // namespace decant
