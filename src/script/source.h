#pragma once

#include <string>

namespace decant::script {

/// A script as its author wrote it. Errors give its name.
struct Source {
  std::string name;
  std::string text;
};

}  // namespace decant::script
