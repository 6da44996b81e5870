#include "base/home.h"

#include <cstdlib>
#include <filesystem>

namespace decant {

std::optional<std::string> home_folder() {
  for (const auto& [variable, rest] : {std::pair{"DECANT_HOME", ""},
                                       {"XDG_STATE_HOME", "/decant"},
                                       {"HOME", "/.local/state/decant"}}) {
    const char* folder = std::getenv(variable);
    if (folder == nullptr || *folder == '\0') continue;
    return std::filesystem::absolute(std::string(folder) + rest);
  }
  return std::nullopt;
}

}  // namespace decant
