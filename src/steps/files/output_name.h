#pragma once

#include <optional>

#include "options/options.h"
#include "sdk/step_context.h"

namespace decant {

/// The parts from which Kettle's outputs build a file's name.
struct OutputName {
  Text file;
  Text extension;
  bool date = false;
  bool time = false;
  /// In place of those two.
  std::string time_format;
  bool copy = false;

  /// The date, the time and the copy.
  std::string stamp(const BindContext& context) const;
  /// Kettle adds to the end of a name. Otherwise "out.xlsx" becomes "out_0.xlsx".
  std::string path(const BindContext& context, const std::string& stamp,
                   std::optional<int64_t> part = {}) const;
  /// Throws if there is no name, or one that decant cannot write to.
  void check(const Scope& scope) const;
};

/// Declares all but `file`, under the tags that most steps have in <file>.
void declare_output_name(OutputName& name, Options& options, bool has_time_format = true);

/// Takes the last extension off a path, with its dot.
std::string take_extension(std::string& path);

}  // namespace decant
