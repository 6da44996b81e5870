#pragma once

#include <map>
#include <string>

#include "base/diagnostic.h"
#include "base/variables.h"

namespace decant::graph {

/// A named database connection as a file gives it: by a URL, or by Kettle's settings.
struct Connection {
  std::string name;
  /// When it is set, it takes the place of the type, access, server, port and database.
  Text url;
  std::string type;    ///< Kettle's name, such as POSTGRESQL or MSSQLNATIVE.
  std::string access;  ///< Native, ODBC, OCI or JNDI.
  Text server;
  Text port;
  Text database;
  Text user;
  Text password;  ///< May be in Kettle's "Encrypted ..." form, before or after variables.
  Text server_name;
  /// By Kettle's codes, such as SQL_CONNECT or EXTRA_OPTION_MYSQL.useSSL.
  std::map<std::string, Text> attributes;
  Location location;
};

}  // namespace decant::graph
