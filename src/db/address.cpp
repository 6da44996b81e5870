#include "db/address.h"

#include <algorithm>
#include <filesystem>

#include "base/kettle_password.h"
#include "db/settings.h"

namespace decant::db {
namespace {

struct KettleType {
  std::string_view name;
  Driver driver;
  Product product;
  /// Kettle also applies the options of the type that this one derives from.
  std::string_view parent;
};

constexpr KettleType kKettleTypes[] = {
    {"POSTGRESQL", Driver::PostgreSql, Product::PostgreSql},
    {"GREENPLUM", Driver::PostgreSql, Product::PostgreSql, "POSTGRESQL"},
    {"REDSHIFT", Driver::PostgreSql, Product::Redshift, "POSTGRESQL"},
    {"MYSQL", Driver::MySql, Product::MySql},
    {"MARIADB", Driver::MySql, Product::MySql, "MYSQL"},
    {"SQLITE", Driver::Sqlite, Product::Sqlite},
    {"ORACLE", Driver::Odbc, Product::Oracle},
    {"MSSQL", Driver::Odbc, Product::SqlServer},
    {"MSSQLNATIVE", Driver::Odbc, Product::SqlServer, "MSSQL"},
    {"HIVE2", Driver::Hive, Product::Hive},
};

std::string_view scheme_of(const Address& address) {
  switch (address.product) {
    case Product::PostgreSql:
      return "postgresql";
    case Product::Redshift:
      return "redshift";
    case Product::MySql:
      return "mysql";
    case Product::Oracle:
      return "oracle";
    case Product::HBase:
      return "hbase";
    case Product::Hive:
      return "hive";
    default:
      return "sqlserver";
  }
}

int default_port(const Address& address) {
  if (address.driver == Driver::MySql) return 3306;
  if (address.driver == Driver::HBase) return 9090;
  if (address.driver == Driver::Hive)
    return option(address, "transportmode") == "http" ? 10001 : 10000;
  if (address.driver == Driver::PostgreSql)
    return address.product == Product::Redshift ? 5439 : 5432;
  return address.product == Product::Oracle && !address.host.empty() ? 1521 : 0;
}

void read_port(WrittenAddress& written) {
  Address& address = written.address;
  if (address.host.find(',') != std::string::npos) {
    if (address.driver != Driver::PostgreSql) {
      throw Error("unsupported_option", "decant connects to one such server, not to a list");
    }
    address.options["port"] = written.port;
    return;
  }
  refuse_unset_variable(written.port, "port");
  if (trim(written.port).empty() || written.port == "-1") {
    address.port = default_port(address);
    return;
  }
  // The text stays out of the message: in a mistyped URL it is a password.
  const int64_t port = parse_integer(written.port).value_or(-1);
  if (port < 0 || port > 65'535) {
    throw Error("bad_address", "the connection's port is not a number from 1 to 65535");
  }
  address.port = port == 0 ? default_port(address) : static_cast<int>(port);
}

Address finish(WrittenAddress written) {
  Address& address = written.address;
  address.password = reveal_password(address.password);
  translate_settings(written);
  read_port(written);
  refuse_unset_variable(address.host, "host");
  refuse_unset_variable(address.database, "database");
  refuse_unset_variable(address.user, "user");
  if (address.driver == Driver::Sqlite && address.database.empty()) {
    throw Error("bad_address", "the SQLite address names no file").help("write sqlite:PATH");
  }
  if (address.driver == Driver::Hive && address.host.empty()) {
    throw Error("bad_address", "the Hive address names no HiveServer2")
        .help("write hive://HOST:PORT/DATABASE");
  }
  return std::move(address);
}

class ConnectionMapper {
 public:
  ConnectionMapper(const graph::Connection& connection, const Variables& variables)
      : connection_(connection), variables_(variables), type_(to_upper(connection.type)) {}

  Address map() const {
    WrittenAddress written = by_url() ? split_url(url().raw, variables_) : from_parts();
    Address& address = written.address;
    if (!connection_.user.empty()) address.user = variables_.resolve(connection_.user);
    // Kettle stores "Encrypted " and nothing more for no password.
    const std::string password = variables_.resolve(reveal_password(stored_password()));
    if (!password.empty()) address.password = password;
    if (connection_.url.empty() && !by_odbc()) add_extra_options(written);
    address.sql_on_connect = attribute("SQL_CONNECT");
    address.kettle = traits();
    return finish(std::move(written));
  }

 private:
  bool by_odbc() const { return equals_ignoring_case(connection_.access, "ODBC"); }
  bool by_url() const { return !connection_.url.empty() || (type_ == "GENERIC" && !by_odbc()); }
  Text url() const {
    return connection_.url.empty() ? raw_attribute("CUSTOM_URL") : connection_.url;
  }
  std::string stored_password() const {
    const std::string& stored = connection_.password.raw;
    if (trim(stored) == "Encrypted") return "";
    // The digits after "Encrypted " may themselves come from a variable.
    return stored.starts_with("Encrypted ") ? variables_.resolve(stored) : stored;
  }

  Text raw_attribute(const std::string& code) const {
    const auto found = connection_.attributes.find(code);
    return found == connection_.attributes.end() ? Text() : found->second;
  }
  std::string attribute(const std::string& code) const {
    return variables_.resolve(raw_attribute(code));
  }
  bool flag(const std::string& code, bool otherwise = false) const {
    const std::string value = to_upper(attribute(code));
    return value.empty() ? otherwise : value == "Y" || value == "TRUE";
  }

  const KettleType* kettle_type() const {
    const KettleType* found = std::ranges::find(kKettleTypes, type_, &KettleType::name);
    return found == std::end(kKettleTypes) ? nullptr : found;
  }

  WrittenAddress from_parts() const {
    if (by_odbc()) return split_url("odbc:" + connection_.database.raw, variables_);
    const KettleType* type = kettle_type();
    if (type == nullptr) {
      throw Error("unsupported_database", "decant has no driver for {} databases", type_)
          .help(message("reach it through ODBC: --connection '{}=odbc:DSN'", connection_.name));
    }
    if (flag("IS_CLUSTERED")) {
      throw Error("unsupported_option",
                  "decant cannot honour a clustered connection (IS_CLUSTERED)");
    }
    const std::string login = attribute("jdbcAuthMethod");
    if (type->product == Product::Redshift && !login.empty() && login != "Standard") {
      throw Error("unsupported_option", "decant cannot log in to Redshift by \"{}\"", login)
          .help("give the connection a user and a password");
    }
    WrittenAddress written{.jdbc = true};
    const std::string database(trim(variables_.resolve(connection_.database)));
    // Kettle pastes the name into a URL, so people put settings after it.
    if (type->product == Product::SqlServer && database.find(';') != std::string::npos) {
      written = split_url("jdbc:sqlserver://;databaseName=" + database, {});
    } else if (type->product == Product::Hive) {
      written = split_url("jdbc:hive2:///" + database, {});
    } else if (type->driver != Driver::Odbc && database.find('?') != std::string::npos) {
      written = split_url("jdbc:sqlite:" + database, {});
    } else {
      written.address.database = database;
    }
    written.mariadb = type_ == "MARIADB";
    written.address.driver = type->driver;
    written.address.product = type->product;
    if (type->driver == Driver::Sqlite) return written;
    written.address.host = trim(variables_.resolve(connection_.server));
    written.port = variables_.resolve(connection_.port);
    if (written.port.empty()) written.port = attribute("PORT_NUMBER");
    if (type_ == "MSSQLNATIVE" && flag("MSSQLUseIntegratedSecurity")) {
      written.settings.emplace_back("integratedSecurity", "true");
    }
    return written;
  }

  void add_extra_options(WrittenAddress& written) const {
    const KettleType* type = kettle_type();
    for (const std::string_view owner : {type ? type->parent : "", std::string_view(type_)}) {
      const std::string prefix = message("EXTRA_OPTION_{}.", owner);
      for (const auto& [code, text] : connection_.attributes) {
        // The second is what Kettle stores for an option without a value.
        if (!code.starts_with(prefix) || text.empty() || text.raw == "><EMPTY><") continue;
        written.settings.emplace_back(variables_.resolve(code.substr(prefix.size())),
                                      variables_.resolve(text));
      }
    }
  }

  KettleTraits traits() const {
    // In Kettle's own files, both kinds of support are off unless the file says otherwise.
    const bool modern = type_.empty();
    return {.booleans = flag("SUPPORTS_BOOLEAN_DATA_TYPE", modern),
            .timestamps = flag("SUPPORTS_TIMESTAMP_DATA_TYPE", modern),
            .quote_all_names = flag("QUOTE_ALL_FIELDS"),
            .lower_case_names = flag("FORCE_IDENTIFIERS_TO_LOWERCASE"),
            .upper_case_names = flag("FORCE_IDENTIFIERS_TO_UPPERCASE"),
            .keep_case_of_reserved_words = flag("PRESERVE_RESERVED_WORD_CASE", true),
            .preferred_schema = attribute("PREFERRED_SCHEMA_NAME"),
            .two_dots_after_schema =
                type_.starts_with("MSSQL") && flag("MSSQL_DOUBLE_DECIMAL_SEPARATOR"),
            .number_38_is_big = flag("STRICT_NUMBER_38_INTERPRETATION")};
  }

  const graph::Connection& connection_;
  const Variables& variables_;
  std::string type_;
};

}  // namespace

std::string Address::display() const {
  if (driver == Driver::Sqlite) return "sqlite:" + database;
  if (driver == Driver::Odbc && host.empty() && product != Product::Oracle) {
    std::vector<std::string> shown;
    if (!database.empty()) shown.push_back(database);
    for (const char* name : {"DSN", "DRIVER", "SERVER", "SERVERNAME", "PORT", "DATABASE"}) {
      if (options.contains(name)) shown.push_back(message("{}={}", name, options.at(name)));
    }
    return "odbc:" + join(shown, ";");
  }
  std::string url = message("{}://{}{}", scheme_of(*this), user, user.empty() ? "" : "@");
  url += host.find(':') == std::string::npos ? host : "[" + host + "]";
  if (port != 0) url += message(":{}", port);
  const bool has_mark = product == Product::Oracle && database.find_first_of("/:") == 0;
  return url + (has_mark ? "" : "/") + database;
}

std::string Address::session_key() const {
  if (driver == Driver::Sqlite) {
    // One file has one writer, by whatever path it is named.
    std::error_code ignored;
    const std::filesystem::path path = std::filesystem::absolute(database, ignored);
    return "sqlite:" + std::filesystem::weakly_canonical(path, ignored).string();
  }
  std::string key = display() + '\n' + user + '\n' + sql_on_connect;
  for (const auto& [name, value] : options) key += message("\n{}={}", name, value);
  // A session converts values by these.
  return key + message("\n{} {} {}", kettle.booleans, kettle.timestamps, kettle.number_38_is_big);
}

Address parse_url(std::string_view url) { return finish(split_url(url, {})); }

Address address_of(const graph::Connection& connection, const Variables& variables) {
  try {
    return ConnectionMapper(connection, variables).map();
  } catch (Error& error) {
    error.at(connection.location).note(message("in connection \"{}\"", connection.name));
    throw;
  }
}

}  // namespace decant::db
