#pragma once

#include "options/options.h"

namespace decant {

/// One option as a reference lists it.
struct OptionDoc {
  std::string key;  ///< "fields.name" for an option of a list's items.
  std::string takes;
  std::string otherwise;  ///< The default, or "required".
  std::string help;
};

/// Of the options of a new struct.
std::vector<OptionDoc> option_docs(const Options& options);

/// A JSON Schema of the YAML values that these options take, the short forms too.
std::string json_schema(const Options& options);

}  // namespace decant
