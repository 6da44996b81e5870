#pragma once

#include <string>
#include <utility>
#include <vector>

#include "db/address.h"

namespace decant::db {

/// Names and values in the order given, so that a later one wins.
using Settings = std::vector<std::pair<std::string, std::string>>;

/// A connection as a URL or a file gives it, before its settings are put in a driver's terms.
struct WrittenAddress {
  Address address;
  std::string port;
  Settings settings;
  /// It was written for a JDBC driver, whose defaults then apply.
  bool jdbc = false;
  /// It was written for MariaDB's driver, to which useSsl means that the certificate is checked.
  bool mariadb = false;
};

/// Cuts a URL into its parts, and only then substitutes the variables in the user, the password and
/// each setting, whose values therefore need no escaping. No error quotes the URL.
WrittenAddress split_url(std::string_view url, const Variables& variables);

/// The error for a `${NAME}` or `%%NAME%%` in the text, if it has one. `what` is such as "host".
void refuse_unset_variable(std::string_view text, std::string_view what);

}  // namespace decant::db
