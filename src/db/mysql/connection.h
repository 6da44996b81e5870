#pragma once

#include "db/mysql/link.h"
#include "db/parameters.h"
#include "db/pipeline.h"
#include "db/session.h"

namespace decant::db::mysql {

struct CloseStatement {
  void operator()(MYSQL_STMT* statement) const { mysql_stmt_close(statement); }
};
using ServerStatement = std::unique_ptr<MYSQL_STMT, CloseStatement>;

struct CatalogTable {
  TableInfo info;
  /// The NOT NULL columns without a default, the AUTO_INCREMENT one among them.
  std::vector<std::string> needed;
};

class Connection final : public Session {
 public:
  Connection(const Address& address, const SessionOptions& options);

  void begin() override;
  void commit() override;
  void rollback() noexcept override;
  bool in_transaction() const override;
  int64_t execute(std::string_view sql) override;
  std::unique_ptr<Reader> query(std::string_view sql) override;
  std::unique_ptr<Statement> prepare(std::string_view sql, SchemaPtr parameters) override;
  std::unique_ptr<Loader> load(const LoadOptions& options, SchemaPtr fields) override;
  std::vector<TableInfo> tables() override;
  std::optional<TableInfo> table(const TableName& name) override;
  int64_t session_id() const override { return link_.session(); }
  std::vector<int64_t> sessions_blocking(int64_t session) override;

  Link& link() { return link_; }
  std::optional<CatalogTable> look_up(const TableName& name);
  /// Null for a statement that the server cannot prepare.
  ServerStatement prepare_on_server(std::string_view sql);

  /// The zone in which the server writes and reads the values of a native type.
  const Zone& zone_of(std::string_view native_type) const;
  /// The zone for a parameter that goes into a column of this type, which may be unknown.
  Zone zone_for(const Parameters::Parameter& parameter, std::string_view native_type) const;
  /// Appends a value as a literal. Throws "row_refused" for one that MySQL lacks.
  void print_literal(const Parameters::Parameter& parameter, const Zone& zone, const Column& column,
                     size_t row, Bytes& out) const;

 private:
  void pin_character_set();
  void pin_zone();

  Link link_;
  Zone datetime_zone_;
  Zone timestamp_zone_;
  bool begun_ = false;
};

/// "varchar" for "varchar(20)", and "int" for "int unsigned".
std::string_view base_type(std::string_view native_type);
/// From a type as SHOW COLUMNS spells it.
ColumnType column_type(std::string name, std::string native_type, const Connection& connection);
std::vector<ColumnType> column_types(MYSQL_RES* result, const Connection& connection);

/// Whether the text in which the server sends rows would lose digits, as it does of a FLOAT.
bool needs_binary_rows(MYSQL_STMT* statement);
std::unique_ptr<Reader> read_text_rows(Connection& connection, std::string_view sql);
/// Sends queries of one shape, the first of which is for row `first_row` of some parameters.
void read_answers(Connection& connection, std::string_view queries, size_t first_row,
                  uint64_t most_each, const TakeAnswers& take);
std::unique_ptr<Reader> read_binary_rows(Connection& connection, ServerStatement statement);

std::unique_ptr<Statement> make_statement(Connection& connection, std::string_view sql,
                                          const SchemaPtr& fields);
std::unique_ptr<Loader> make_loader(Connection& connection, const LoadOptions& options,
                                    const SchemaPtr& fields);

}  // namespace decant::db::mysql
