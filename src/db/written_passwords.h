#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"

namespace decant::db {

/// The parts of the text that follow SQL's words for a password, in order: `PASSWORD 'x'`,
/// `IDENTIFIED BY x`, and `password=x` or `://user:x@` in a string. It goes by no server's grammar,
/// since the SQL may be faulty or stand in a script.
std::vector<std::string_view> passwords_in_sql(std::string_view sql);

/// As `quoted_value`, with "***" for each of those.
std::string quoted_sql(std::string_view sql);

/// Takes a statement's passwords out of what the server said of it.
void hide_passwords(Error& error, std::string_view sql);

}  // namespace decant::db
