#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "db/address.h"

namespace decant::db {

/// Where to look for a password that an address lacks.
struct PasswordSources {
  /// Its first line is the password. Empty for none.
  std::string file;
  /// The name of an environment variable.
  std::string variable;
};

/// Gives an address without a password the first that it finds: in `sources`, in PGPASSWORD or
/// MYSQL_PWD, or in ~/.pgpass or ~/.my.cnf. On a terminal it then tries to log in, and asks for a
/// password if that is refused. Throws "unset_variable" for a password that is still `${NAME}`.
void find_password(Address& address, const PasswordSources& sources, const std::stop_token& stop);

/// A URL as it may be stored or shown.
struct StrippedUrl {
  /// Without the passwords that were written out. One that is a `${VARIABLE}` stays.
  std::string url;
  /// As they were written.
  std::vector<std::string> passwords;
};

/// Knows each place where `parse_url` finds a password. Any other text comes back as it is.
StrippedUrl strip_passwords(std::string_view url);

}  // namespace decant::db
