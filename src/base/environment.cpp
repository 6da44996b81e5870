#include "base/environment.h"

#include <unistd.h>

#include <array>
#include <cstdlib>

namespace decant {

std::string environment_value(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

std::string temporary_folder() {
  const std::string named = environment_value("TMPDIR");
  return named.empty() ? "/tmp" : named;
}

std::string host_name() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace decant
