#pragma once

#include "db/rows/statement_kind.h"
#include "options/options.h"
#include "sdk/database_link.h"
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
  /// The same, giving the server's refusal. Only with `go_on` does the transaction outlive that.
  std::optional<Rejection> attempt(Turn& turn, const Batch& arguments, size_t row, bool go_on,
                                   Counts& counts);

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

/// The names of new fields that count what a row's statements did.
struct CountOptions {
  std::string updated_field;
  std::string inserted_field;
  std::string deleted_field;
  std::string read_field;
};

void declare_count_fields(CountOptions& counts, Options& options);

/// The count fields that a step asks for, in Kettle's order.
class CountFields {
 public:
  CountFields(const CountOptions& options, Schema output, const Scope& scope);

  const SchemaPtr& output() const { return output_; }
  Batch added_to(const Batch& batch, std::span<const Counts> counts) const;

 private:
  SchemaPtr output_;
  std::vector<uint64_t Counts::*> members_;
};

}  // namespace decant
