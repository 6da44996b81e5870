#pragma once

#include <string_view>
#include <vector>

namespace decant::server {

/// Whether the next word of a command is a password, as after `--password`.
bool is_password_flag(std::string_view word);

/// The parts of a shell script that are passwords, in order: `PGPASSWORD=x`, `--password x`, and
/// the short flags of well-known clients, such as `mysql -px`. A `$VARIABLE` is none.
std::vector<std::string_view> passwords_in_command(std::string_view script);

}  // namespace decant::server
