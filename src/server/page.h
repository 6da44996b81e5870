#pragma once

#include <optional>

#include "server/http.h"

namespace decant::server {

/// A file of the page that is built from designer/ and kept in this program.
std::optional<Response> page_file(const std::string& path);

}  // namespace decant::server
