#pragma once

#include "db/odbc/handle.h"
#include "db/session.h"

namespace decant::db::odbc {

class Connection final : public Session {
 public:
  Connection(const Address& address, const SessionOptions& options);

  void begin() override;
  void commit() override;
  void rollback() noexcept override;
  bool in_transaction() const override { return begun_; }
  int64_t execute(std::string_view sql) override;
  std::unique_ptr<Reader> query(std::string_view sql) override;
  std::unique_ptr<Statement> prepare(std::string_view sql, SchemaPtr parameters) override;
  std::unique_ptr<Loader> load(const LoadOptions& options, SchemaPtr fields) override;
  std::vector<TableInfo> tables() override;
  std::optional<TableInfo> table(const TableName& name) override;

  std::shared_ptr<Cursor> new_cursor() const;
  /// Oracle refuses one.
  std::string without_last_semicolon(std::string_view sql) const;
  /// Whether the driver gives the rest of a long value after a fetch of many rows.
  bool rereads_cells() const { return rereads_cells_; }

 private:
  /// Shared with the thread that logs in.
  struct Handles;

  const Handle& handle() const;
  void check(SQLRETURN status) const;
  void set_autocommit(bool on);
  void learn_about_server();
  /// The rows of a catalogue function that was just called.
  std::vector<std::vector<std::string>> catalog_rows(std::shared_ptr<Cursor> cursor);

  std::shared_ptr<Handles> handles_;
  bool begun_ = false;
  bool rereads_cells_ = false;
};

struct ResultColumn {
  ColumnType type;
  SQLSMALLINT sql_type = 0;
  bool nullable = true;
};

std::vector<ResultColumn> describe_columns(const Cursor& cursor, Product product);
SchemaPtr schema_of(const std::vector<ResultColumn>& columns, const Connection& connection);
/// Reads the first result with rows of a statement that has been executed.
std::unique_ptr<Reader> read_rows(Connection& connection, std::shared_ptr<Cursor> cursor);

std::unique_ptr<Statement> make_statement(Connection& connection, std::string_view sql,
                                          const SchemaPtr& fields);
std::unique_ptr<Loader> make_loader(Connection& connection, const LoadOptions& options,
                                    const SchemaPtr& fields);

}  // namespace decant::db::odbc
