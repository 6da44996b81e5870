#pragma once

#include <map>
#include <string>
#include <string_view>

#include "graph/connection.h"

namespace decant::db {

/// The client library that reaches a server.
enum class Driver { PostgreSql, MySql, Sqlite, Odbc, Hive, HBase };

/// The kind of server, which decides the SQL.
enum class Product { PostgreSql, Redshift, MySql, Sqlite, Oracle, SqlServer, Other, Hive, HBase };

/// The settings of a Kettle connection that change types and names.
struct KettleTraits {
  bool booleans = true;    ///< SUPPORTS_BOOLEAN_DATA_TYPE; without it, Booleans are sent as Y or N.
  bool timestamps = true;  ///< SUPPORTS_TIMESTAMP_DATA_TYPE; without it, they are read as Dates.
  bool quote_all_names = false;
  bool lower_case_names = false;
  bool upper_case_names = false;
  bool keep_case_of_reserved_words = true;
  std::string preferred_schema;
  bool two_dots_after_schema = false;  ///< SQL Server's `database..table`.
  bool number_38_is_big = false;       ///< Else Oracle's NUMBER(38) is an Integer.
};

/// All that it takes to connect, with no variable left in it.
struct Address {
  Driver driver = Driver::PostgreSql;
  Product product = Product::PostgreSql;
  std::string host;
  int port = 0;
  std::string database;  ///< For SQLite, the file.
  std::string user;
  std::string password;
  /// In the driver's own terms: libpq keywords, ODBC attributes...
  std::map<std::string, std::string> options;
  std::string sql_on_connect;
  KettleTraits kettle;

  /// A URL without the password, for messages.
  std::string display() const;
  /// Equal for addresses that may share a session: one database, user and set of options.
  std::string session_key() const;
};

/// Takes `postgresql://`, `mysql://`, `sqlite:`, `oracle://`, `sqlserver://`, `odbc:` and their
/// JDBC spellings. Remembers the password as a secret.
Address parse_url(std::string_view url);

/// Maps a connection from a file, other than a JNDI one, without connecting. Throws
/// "unsupported_database" or "unsupported_option" for what decant cannot honour.
Address address_of(const graph::Connection& connection, const Variables& variables);

}  // namespace decant::db
