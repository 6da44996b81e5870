#include "db/odbc/connection_string.h"

#include <algorithm>
#include <cstring>

#include "db/session.h"

namespace decant::db::odbc {
namespace {

using Attributes = std::map<std::string, std::string>;

std::string attribute(const std::string& name, const std::string& value) {
  if (name.find_first_of(";={}") != std::string::npos) {
    throw Error("bad_address", "{} cannot be the name of an ODBC attribute", quoted_value(name));
  }
  // Not every driver knows braces, so they are used only where they must be.
  const bool plain = value.find_first_of(";{}") == std::string::npos && trim(value) == value;
  return message("{}={};", name, plain ? value : "{" + replace_all(value, "}", "}}") + "}");
}

std::string take(Attributes& attributes, const std::string& name) {
  const auto node = attributes.extract(name);
  return node ? node.mapped() : "";
}

/// The first of the drivers whose name holds the words, or the empty text.
std::string find_driver(const std::vector<std::string>& drivers, std::string_view words) {
  for (const std::string& driver : drivers) {
    if (to_lower(driver).find(words) != std::string::npos) return driver;
  }
  return {};
}

Error no_driver(const Address& address, std::string_view wanted) {
  return cannot_connect(address, "no ODBC driver for it is installed")
      .help(message("install {} and list it in odbcinst.ini, or give the connection the option "
                    "driver=/path/to/its/library",
                    wanted));
}

/// The address's database is `/service`, `:SID`, a SID, or without a host a descriptor or an alias.
std::string oracle_place(const Address& address) {
  std::string_view name = address.database;
  if (address.host.empty() || name.starts_with('(')) return address.database;
  const bool is_service = name.starts_with('/');
  if (is_service || name.starts_with(':')) name.remove_prefix(1);
  if (message("{}{}", address.host, name).find_first_of("()=") != std::string::npos) {
    throw Error("bad_address", "an Oracle host, SID or service cannot hold brackets or \"=\"");
  }
  return message("(DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST={})(PORT={}))(CONNECT_DATA=({}={})))",
                 address.host, address.port, is_service ? "SERVICE_NAME" : "SID", name);
}

void add_oracle(const Address& address, const std::vector<std::string>& drivers,
                Attributes& attributes) {
  attributes.emplace("DRIVER", find_driver(drivers, "oracle"));
  if (attributes["DRIVER"].empty())
    throw no_driver(address, "Oracle Instant Client's ODBC package");
  attributes["DBQ"] = oracle_place(address);
}

void use_free_tds_terms(Attributes& attributes) {
  const std::string encrypt = take(attributes, "ENCRYPT");
  if (encrypt == "no") return;
  if (!encrypt.empty() && take(attributes, "TRUSTSERVERCERTIFICATE") != "yes") {
    throw Error("unsupported_option", "decant cannot have FreeTDS check the server's certificate")
        .help("use Microsoft's ODBC Driver 18 for SQL Server");
  }
  attributes["ENCRYPTION"] = "require";
}

void add_sql_server(const Address& address, const std::vector<std::string>& drivers,
                    Attributes& attributes) {
  // Only FreeTDS logs in to a Windows domain with a password.
  const std::string domain = take(attributes, "DOMAIN");
  std::string& driver = attributes["DRIVER"];
  if (driver.empty() && domain.empty()) driver = find_driver(drivers, "for sql server");
  if (driver.empty()) driver = find_driver(drivers, "freetds");
  if (driver.empty()) {
    throw no_driver(address, domain.empty()
                                 ? "Microsoft's ODBC Driver 18 for SQL Server (msodbcsql18)"
                                 : "FreeTDS's ODBC driver (tdsodbc)");
  }
  if (!domain.empty()) attributes["UID"] = domain + "\\" + address.user;
  if (attributes.contains("TRUSTED_CONNECTION")) {
    attributes.erase("UID");
    attributes.erase("PWD");
  }
  std::string server = address.host.empty() ? "localhost" : address.host;
  const std::string instance = take(attributes, "INSTANCE");
  // Microsoft's JDBC driver prefers a port to an instance, but Kettle fills in 1433 unasked.
  if (!instance.empty() && (address.port == 0 || address.port == 1433)) {
    server += "\\" + instance;
  } else if (address.port != 0) {
    server += message(",{}", address.port);
  }
  attributes["SERVER"] = server;
  if (!address.database.empty()) attributes["DATABASE"] = address.database;
  if (to_lower(driver).find("tds") != std::string::npos) use_free_tds_terms(attributes);
}

}  // namespace

std::string connection_string(const Address& address, std::vector<std::string> drivers) {
  // The newest first.
  std::ranges::sort(drivers, [](const std::string& left, const std::string& right) {
    return strverscmp(left.c_str(), right.c_str()) > 0;
  });
  Attributes attributes = address.options;
  attributes.erase("LOGINTIMEOUT");
  if (!address.user.empty()) attributes["UID"] = address.user;
  if (!address.password.empty()) attributes["PWD"] = address.password;
  if (address.product == Product::Other) {
    if (!address.database.empty()) attributes.emplace("DSN", address.database);
  } else if (!attributes.contains("DSN")) {
    (address.product == Product::Oracle ? add_oracle : add_sql_server)(address, drivers,
                                                                       attributes);
  }
  std::string text;
  for (const char* first : {"DSN", "DRIVER"}) {
    if (attributes.contains(first)) text += attribute(first, take(attributes, first));
  }
  for (const auto& [name, value] : attributes) text += attribute(name, value);
  return text;
}

}  // namespace decant::db::odbc
