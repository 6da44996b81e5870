#include "files/volume.h"
#include "options/injection_keys.h"
#include "sdk/row_writer.h"
#include "steps/database/command.h"
#include "steps/database/table_options.h"
#include "values/conversion.h"

namespace decant {
namespace {

constexpr const char* kErrorCode = "ExecSQLRow001";

struct SqlFieldOptions {
  std::string field;
  Text connection;
  bool names_file = false;
  bool single_statement = false;
  int commit_size = 1;
  CountOptions counts;
};

void declare(SqlFieldOptions& sql, Options& options) {
  options.input_field(sql.field, "field")
      .xml("sql_field")
      .required()
      .injected("SQL_FIELD_NAME")
      .help("The field that holds the statements. They are run as they are: trust the rows first.");
  declare_connection(sql.connection, options);
  options.flag(sql.names_file, "names_file")
      .xml("sqlFromfile")
      .injected("READ_SQL_FROM_FILE")
      .help("The field holds the path of a file with the statements.");
  options.flag(sql.single_statement, "single_statement")
      .xml("sendOneStatement")
      .absent("Y")
      .injected("SEND_SINGLE_STATEMENT")
      .help("Sends the text whole, without cutting it at semicolons.");
  options.number(sql.commit_size, "commit_size")
      .xml("commit")
      .absent("0")
      .injected("COMMIT_SIZE")
      .help(
          "The most rows to a commit. A statement that does more than change rows commits at "
          "once.");
  declare_count_fields(sql.counts, options);
  name_injection_keys(options, {{"connection", "CONNECTION_NAME"},
                                {"updated_field", "UPDATE_STATS"},
                                {"inserted_field", "INSERT_STATS"},
                                {"deleted_field", "DELETE_STATS"},
                                {"read_field", "READ_STATS"}});
}

struct SqlFieldPlan {
  SqlFieldOptions options;
  CountFields counts;
  Conventions conventions;
  bool has_error_hop;
  /// Gives the statements for a field's text.
  std::function<std::string(std::string_view)> script_of;
};

class SqlFromField : public RowWriter {
 public:
  explicit SqlFromField(SqlFieldPlan plan) : plan_(std::move(plan)) {}

  Written write(Turn& turn, const Batch& batch) override {
    db::Database& database = turn.database();
    const size_t field = batch.schema()->index(plan_.options.field);
    const Column scripts =
        TextPrinter(batch.field(field), plan_.conventions).print(batch.column(field));
    // Under unique_connections the transaction is the run's.
    const bool commits = !database.in_transaction() && plan_.options.commit_size > 1;
    std::vector<Counts> counts(batch.rows());
    Rejections rejections;
    for (size_t row = 0; row < batch.rows(); ++row) {
      std::vector<Command> commands;
      try {
        commands = commands_of(database, plan_.script_of(scripts.text(row)),
                               plan_.options.single_statement);
      } catch (const Error& error) {
        rejections.push_back({row, error.what(), plan_.options.field, kErrorCode});
      }
      for (Command& command : commands) {
        if (commits) keep_open(database, db::only_touches_rows(command.kind()));
        std::optional<Rejection> failed =
            command.attempt(turn, batch, row, plan_.has_error_hop, counts[row]);
        if (!failed) continue;
        failed->code = kErrorCode;
        rejections.push_back(std::move(*failed));
        break;
      }
      if (!rejections.empty() && !plan_.has_error_hop) {
        if (commits) database.rollback();
        break;
      }
      if (commits && ++rows_ % plan_.options.commit_size == 0) keep_open(database, false);
    }
    if (commits) keep_open(database, false);
    return {plan_.counts.added_to(batch, counts), std::move(rejections)};
  }

 private:
  static void keep_open(db::Database& database, bool wanted) {
    if (wanted && !database.in_transaction()) database.begin();
    if (!wanted && database.in_transaction()) database.commit();
  }

  SqlFieldPlan plan_;
  int64_t rows_ = 0;
};

Bound bind(const SqlFieldOptions& options, BindContext& context) {
  if (!context.input_was_empty()) context.input()->index(options.field);
  // Its SQL commits as it runs, so the writer is never made again once the context has gone.
  const auto script_of = [&context, names_file = options.names_file](std::string_view text) {
    if (text.empty()) throw Error("bad_value", "the row holds no SQL");
    if (!names_file) return std::string(text);
    return files::read_text(context.local_path(text), context.conventions().charset);
  };
  const SqlFieldPlan plan{options, CountFields(options.counts, *context.input(), context),
                          context.conventions(), context.has_error_hop(), script_of};
  return write_rows(plan.counts.output(),
                    {[plan](Turn&) { return std::make_unique<SqlFromField>(plan); }});
}

std::vector<DatabaseUse> uses(const SqlFieldOptions& options, const Scope& /*scope*/) {
  // The word stands for a statement that may do anything.
  return {
      {.kind = DatabaseUse::Kind::OpaqueSql, .connection = options.connection, .sql = "EXECUTE"}};
}

void describe(StepSpec<SqlFieldOptions>& step) {
  step.name = "sql_field";
  step.kettle = "ExecSQLRow";
  step.family = "Databases";
  step.summary = "Runs the SQL that a field of each row holds.";
  step.example = "- sql_field: {connection: dw, field: statement}";
  step.side_effects = true;
  step.implement(declare, bind);
  step.uses_databases(uses);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
