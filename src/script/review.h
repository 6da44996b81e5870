#pragma once

#include <vector>

#include "script/source.h"

namespace decant::script {

struct ReviewSettings {
  /// Its fields are Java objects, as in compatibility mode.
  bool has_java_fields = false;
  /// Other scripts, which are not at hand, may have defined what it calls.
  bool is_part = false;
};

/// Compiles scripts that run together, and runs none. Throws "bad_script", or "unsupported_script"
/// with the name and line of a Kettle function, Java class or Java method that decant lacks.
void review(const std::vector<Source>& scripts, const ReviewSettings& settings);

}  // namespace decant::script
