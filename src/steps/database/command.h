#pragma once

#include "db/rows/statement_kind.h"
#include "sdk/result.h"

namespace decant {

/// One statement of a user's script, counted as Kettle counts it.
class Command {
 public:
  /// With `parameters` it is prepared, when it first runs. A `single` SELECT counts no rows.
  Command(const db::Database& database, std::string sql, bool single, SchemaPtr parameters);

  const std::string& sql() const { return sql_; }
  db::StatementKind kind() const { return kind_; }

  /// Adds to `read`, `output`, `updated` or `deleted`.
  void run(db::Database& database, const Batch& arguments, size_t row, Counts& counts);

 private:
  std::string sql_;
  db::StatementKind kind_;
  bool counts_rows_;
  SchemaPtr parameters_;
  std::unique_ptr<db::Statement> prepared_;
};

/// The statements of a script, or with `single` the whole of it as one.
std::vector<Command> commands_of(const db::Database& database, const std::string& script,
                                 bool single, const SchemaPtr& parameters = nullptr);

}  // namespace decant
