#include "base/secrets.h"
#include "db/drivers.h"

namespace decant::db {
namespace {

std::unique_ptr<Database> open(const Address& address, const SessionOptions& options) {
  switch (address.driver) {
    case Driver::PostgreSql:
      return postgres::connect(address, options);
    case Driver::MySql:
      return mysql::connect(address, options);
    case Driver::Sqlite:
      return sqlite::connect(address, options);
    case Driver::Odbc:
      return odbc::connect(address, options);
    case Driver::Hive:
      return hive::connect(address, options);
    default:
      throw Error("unsupported_database", "{} takes no SQL", address.display());
  }
}

}  // namespace

std::unique_ptr<Database> connect(const Address& address, const SessionOptions& options) {
  remember_secret(address.password);
  std::unique_ptr<Database> database = open(address, options);
  try {
    for (const std::string& sql : database->dialect().split_script(address.sql_on_connect)) {
      database->execute(sql);
    }
  } catch (Error& error) {
    error.note("in the SQL that the connection runs when it opens");
    throw;
  }
  if (options.read_only && address.driver != Driver::Odbc && address.driver != Driver::Hive) {
    database->execute(address.driver == Driver::Sqlite  ? "PRAGMA query_only = 1"
                      : address.driver == Driver::MySql ? "SET SESSION TRANSACTION READ ONLY"
                                                        : "SET default_transaction_read_only = on");
  }
  return database;
}

}  // namespace decant::db
