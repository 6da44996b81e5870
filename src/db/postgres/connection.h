#pragma once

#include "db/parameters.h"
#include "db/pipeline.h"
#include "db/postgres/link.h"
#include "db/postgres/types.h"
#include "db/session.h"

namespace decant::db::postgres {

/// The columns of a query's result.
struct ResultShape {
  std::vector<ServerType> types;
  std::vector<CellReader> cells;
  SchemaPtr schema;
};

/// A table's column, with a domain's base type in place of the domain.
struct CatalogColumn {
  ColumnInfo info;
  ServerType type;
  bool is_counter = false;  ///< An identity, or a serial.
};

struct CatalogTable {
  std::string oid;
  TableInfo info;
  std::vector<CatalogColumn> columns;
};

class Connection final : public Session {
 public:
  Connection(const Address& address, const SessionOptions& options);

  void begin() override;
  void commit() override;
  void rollback() noexcept override;
  bool in_transaction() const override { return link_.in_transaction(); }
  int64_t execute(std::string_view sql) override;
  std::unique_ptr<Reader> query(std::string_view sql) override;
  std::unique_ptr<Statement> prepare(std::string_view sql, SchemaPtr parameters) override;
  std::unique_ptr<Loader> load(const LoadOptions& options, SchemaPtr fields) override;
  std::vector<TableInfo> tables() override;
  std::optional<TableInfo> table(const TableName& name) override;
  int64_t session_id() const override { return session_id_; }
  std::vector<int64_t> sessions_blocking(int64_t session) override;

  Link& link() { return link_; }
  bool is_redshift() const { return address().product == Product::Redshift; }
  std::optional<CatalogTable> look_up(const TableName& name);
  /// Whether COPY into the table does all that INSERTs would, and nothing else.
  bool copy_equals_insert(const CatalogTable& table);

  /// Prepares SQL that has `$1` for its parameters, and returns the statement's name.
  std::string prepare_named(const std::string& sql, const std::vector<Oid>& types);
  /// The server drops the statement when the next one is prepared.
  void retire(std::string name) { retired_.push_back(std::move(name)); }
  ResultShape describe(const std::string& name);

 private:
  void pin_settings();
  ResultShape shape_of(const PGresult* description);
  std::vector<std::vector<std::string>> catalog_rows(const std::string& sql);

  Link link_;
  int64_t session_id_;
  bool begun_ = false;
  int statements_ = 0;
  std::vector<std::string> retired_;
  std::map<ServerType, std::string> type_names_;
};

/// One row's parameters as libpq takes them.
class BoundValues {
 public:
  void clear();
  /// Throws "row_refused" for text with a zero byte, at which libpq would cut it short.
  void add_row(const Parameters& parameters, const Columns& columns, size_t row);
  /// As PQsendQueryPrepared.
  int send(PGconn* connection, const std::string& statement);

 private:
  Bytes bytes_;
  std::vector<int> lengths_;  ///< -1 for NULL.
  std::vector<int> formats_;
};

/// The type that PostgreSQL's JDBC driver gives a parameter. Text is left to the server to type.
Oid parameter_type(Type type);

std::unique_ptr<Statement> make_statement(Connection& connection, std::string_view sql,
                                          const SchemaPtr& fields);
std::unique_ptr<Loader> make_loader(Connection& connection, const LoadOptions& options,
                                    const SchemaPtr& fields);

/// As `Pipelined::send_each`, for a statement that `prepare_named` made.
void send_in_pipeline(Connection& connection, const std::string& statement,
                      const Parameters& parameters, const Batch& rows, const ResultShape& shape,
                      uint64_t most_each, const TakeAnswers& take);

/// Appends one row of a result in text form, and returns about how many bytes it takes.
size_t append_text_row(const ResultShape& shape, const PGresult* result, int row,
                       BatchBuilder& batch);
/// Reads the rows of the query that was just sent, as text.
std::unique_ptr<Reader> read_text_rows(Connection& connection, ResultShape shape);
bool has_binary_reader(ServerType type);
/// Reads a query's rows through a binary COPY.
std::unique_ptr<Reader> read_by_copy(Connection& connection, const std::string& query,
                                     ResultShape shape);

}  // namespace decant::db::postgres
