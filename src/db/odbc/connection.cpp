#include "db/odbc/connection.h"

#include <unistd.h>

#include <cstdlib>

#include "db/drivers.h"
#include "db/odbc/connection_string.h"
#include "db/settings.h"
#include "db/written_passwords.h"
#include "values/unicode.h"

namespace decant::db::odbc {
namespace {

constexpr int64_t kSecondsToConnect = 30;
constexpr SQLSMALLINT kLongestName = 256;

// Debian's and Red Hat's odbcinst.ini name drivers without a folder, which only their own driver
// managers know. This runs before any thread does, since it changes the environment.
[[maybe_unused]] const bool kFindsHostDrivers =
    access("/etc/odbcinst.ini", R_OK) == 0 &&
    setenv("LTDL_LIBRARY_PATH", "/usr/lib/x86_64-linux-gnu/odbc:/usr/lib64/unixODBC", 0) == 0;

std::vector<std::string> installed_drivers(const Handle& environment) {
  std::vector<std::string> names;
  std::u16string name(kLongestName, 0);
  SQLSMALLINT length = 0;
  while (
      SQL_SUCCEEDED(SQLDriversW(environment.get(), names.empty() ? SQL_FETCH_FIRST : SQL_FETCH_NEXT,
                                wide(name), kLongestName, &length, nullptr, 0, nullptr))) {
    names.push_back(to_utf8(name.c_str()));
  }
  return names;
}

Product product_named(const std::string& name) {
  constexpr std::pair<std::string_view, Product> kNames[] = {
      {"redshift", Product::Redshift},   {"postgres", Product::PostgreSql},
      {"mysql", Product::MySql},         {"mariadb", Product::MySql},
      {"sqlite", Product::Sqlite},       {"oracle", Product::Oracle},
      {"sql server", Product::SqlServer}};
  for (const auto& [word, product] : kNames) {
    if (name.find(word) != std::string::npos) return product;
  }
  return Product::Other;
}

}  // namespace

struct Connection::Handles {
  Handle environment{SQL_HANDLE_ENV, nullptr};
  std::optional<Handle> connection;
  SQLRETURN status = SQL_ERROR;
};

Connection::Connection(const Address& address, const SessionOptions& options)
    : Session(address, options), handles_(std::make_shared<Handles>()) {
  SQLSetEnvAttr(handles_->environment.get(), SQL_ATTR_ODBC_VERSION, as_pointer(SQL_OV_ODBC3), 0);
  std::u16string text =
      to_utf16(connection_string(address, installed_drivers(handles_->environment)));
  handles_->connection.emplace(SQL_HANDLE_DBC, handles_->environment.get());
  const int64_t seconds =
      parse_integer(option(address, "LOGINTIMEOUT")).value_or(kSecondsToConnect);
  SQLSetConnectAttrW(handle().get(), SQL_ATTR_LOGIN_TIMEOUT, as_pointer(seconds), 0);
  run_unless_stopped(
      [handles = handles_, text]() mutable {
        handles->status = SQLDriverConnectW(handles->connection->get(), nullptr, wide(text),
                                            SQL_NTS, nullptr, 0, nullptr, SQL_DRIVER_NOPROMPT);
      },
      options.stop);
  if (!SQL_SUCCEEDED(handles_->status)) throw cannot_connect(address, handle().error().what());
  learn_about_server();
}

void Connection::learn_about_server() {
  SQLUINTEGER extensions = 0;
  SQLGetInfoW(handle().get(), SQL_GETDATA_EXTENSIONS, &extensions, sizeof(extensions), nullptr);
  rereads_cells_ = (extensions & SQL_GD_BLOCK) != 0 && (extensions & SQL_GD_BOUND) != 0;
  if (address().product == Product::Other) {
    std::u16string name(kLongestName, 0);
    SQLGetInfoW(handle().get(), SQL_DBMS_NAME, wide(name), kLongestName, nullptr);
    set_product(product_named(to_lower(to_utf8(name.c_str()))));
  }
  // Decimals travel as text.
  if (address().product == Product::Oracle)
    execute("ALTER SESSION SET NLS_NUMERIC_CHARACTERS = '.,'");
}

const Handle& Connection::handle() const { return *handles_->connection; }

void Connection::check(SQLRETURN status) const {
  if (!SQL_SUCCEEDED(status)) throw handle().error();
}

std::shared_ptr<Cursor> Connection::new_cursor() const {
  throw_if_stopped(options().stop);
  return std::make_shared<Cursor>(handle(), options().stop);
}

void Connection::set_autocommit(bool on) {
  check(SQLSetConnectAttrW(handle().get(), SQL_ATTR_AUTOCOMMIT,
                           as_pointer(on ? SQL_AUTOCOMMIT_ON : SQL_AUTOCOMMIT_OFF), 0));
  begun_ = !on;
  forget_savepoints();
}

void Connection::begin() {
  throw_if_stopped(options().stop);
  set_autocommit(false);
}

void Connection::commit() {
  throw_if_stopped(options().stop);
  // PostgreSQL answers a COMMIT after an error by rolling back, and its driver does not tell.
  if (begun_ && address().product == Product::PostgreSql) execute("SELECT 1");
  check(SQLEndTran(SQL_HANDLE_DBC, handle().get(), SQL_COMMIT));
  set_autocommit(true);
}

void Connection::rollback() noexcept {
  // Turning autocommit on would commit what a failed rollback left.
  if (SQL_SUCCEEDED(SQLEndTran(SQL_HANDLE_DBC, handle().get(), SQL_ROLLBACK))) {
    SQLSetConnectAttrW(handle().get(), SQL_ATTR_AUTOCOMMIT, as_pointer(SQL_AUTOCOMMIT_ON), 0);
  } else {
    SQLDisconnect(handle().get());
  }
  begun_ = false;
  forget_savepoints();
}

int64_t Connection::execute(std::string_view sql) try {
  const std::shared_ptr<Cursor> cursor = new_cursor();
  cursor->execute(sql);
  return cursor->finish();
} catch (Error& error) {
  hide_passwords(error, sql);
  throw;
}

std::string Connection::without_last_semicolon(std::string_view sql) const {
  const std::vector<std::string> statements = dialect().split_script(sql);
  return statements.size() == 1 ? statements.front() : std::string(sql);
}

std::unique_ptr<Reader> Connection::query(std::string_view sql) try {
  std::shared_ptr<Cursor> cursor = new_cursor();
  cursor->execute(without_last_semicolon(sql));
  return read_rows(*this, std::move(cursor));
} catch (Error& error) {
  hide_passwords(error, sql);
  throw;
}

std::unique_ptr<Statement> Connection::prepare(std::string_view sql, SchemaPtr parameters) {
  return make_statement(*this, sql, parameters);
}

std::unique_ptr<Loader> Connection::load(const LoadOptions& options, SchemaPtr fields) {
  return make_loader(*this, options, fields);
}

std::vector<std::vector<std::string>> Connection::catalog_rows(std::shared_ptr<Cursor> cursor) {
  return texts_of(*read_rows(*this, std::move(cursor)));
}

std::vector<TableInfo> Connection::tables() {
  std::u16string kinds = u"TABLE,VIEW";
  const std::shared_ptr<Cursor> cursor = new_cursor();
  cursor->check(
      SQLTablesW(cursor->get(), nullptr, 0, nullptr, 0, nullptr, 0, wide(kinds), SQL_NTS));
  std::vector<TableInfo> found;
  for (const auto& row : catalog_rows(cursor)) {
    if (row[1] == "sys" || equals_ignoring_case(row[1], "information_schema")) continue;
    found.push_back({.schema = row[1], .name = row[2], .is_view = row[3] == "VIEW"});
  }
  return found;
}

std::optional<TableInfo> Connection::table(const TableName& name) {
  const std::vector<std::string> parts = dialect().parts(name);
  TableInfo info{.schema = parts.size() > 1 ? parts[parts.size() - 2] : "", .name = parts.back()};
  try {
    // Unlike the catalogue functions, a query finds synonyms and knows the default schema.
    const std::shared_ptr<Cursor> cursor = new_cursor();
    cursor->execute("SELECT * FROM " + name.sql + " WHERE 1 = 0");
    for (const ResultColumn& column : describe_columns(*cursor, address().product)) {
      info.columns.push_back(
          {column.type.name, field_of(column.type, address(), conventions()), column.nullable});
    }
  } catch (const Error& error) {
    if (error.code() == "unknown_table") return std::nullopt;
    throw;
  }
  std::u16string schema = to_utf16(info.schema);
  std::u16string table = to_utf16(info.name);
  SQLWCHAR* const in_schema = schema.empty() ? nullptr : wide(schema);
  const SQLSMALLINT schema_length = schema.empty() ? 0 : SQL_NTS;
  std::shared_ptr<Cursor> cursor = new_cursor();
  cursor->check(SQLTablesW(cursor->get(), nullptr, 0, in_schema, schema_length, wide(table),
                           SQL_NTS, nullptr, 0));
  for (const auto& row : catalog_rows(cursor)) {
    if (equals_ignoring_case(row[2], info.name)) info.is_view = row[3] == "VIEW";
  }
  cursor = new_cursor();
  if (SQL_SUCCEEDED(SQLPrimaryKeysW(cursor->get(), nullptr, 0, in_schema, schema_length,
                                    wide(table), SQL_NTS))) {
    for (const auto& row : catalog_rows(cursor)) info.primary_key.push_back(row[3]);
  }
  return info;
}

std::unique_ptr<Database> connect(const Address& address, const SessionOptions& options) {
  return std::make_unique<Connection>(address, options);
}

}  // namespace decant::db::odbc
