#pragma once

#include <mariadb/mysql.h>

namespace decant::db::mysql {

/// Has the connection check the server's certificate before it sends a password. The library's own
/// check skips the name of 127.0.0.1, where tunnels end, and insists on every other host's name.
void check_certificate(MYSQL* connection, bool with_host_name);

}  // namespace decant::db::mysql
