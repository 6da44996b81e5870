#include "db/open_transaction.h"
#include "db/written_passwords.h"
#include "sdk/row_writer.h"
#include "sdk/unset_variables.h"
#include "steps/database/command.h"
#include "steps/database/table_options.h"
#include "values/conversion.h"

namespace decant {
namespace {

using db::StatementKind;

/// How many statements of a script a failed run names.
constexpr size_t kMostNamedStatements = 10;

struct SqlOptions {
  Text sql;
  Text connection;
  bool each_row = false;
  std::vector<std::string> arguments;
  bool bind = true;
  bool quote = false;
  bool single_statement = false;
  bool variables = true;
  CountOptions counts;
};

void declare(SqlOptions& sql, Options& options) {
  options.text(sql.sql, "sql")
      .role(Role::Sql)
      .required()
      .help("Statements, with `;` between them.");
  declare_connection(sql.connection, options);
  options.flag(sql.each_row, "each_row")
      .xml("execute_each_row")
      .help(
          "Runs them for each row. Otherwise they run once, before any step moves a row and "
          "wherever this step stands, and it gives one row.")
      .injected("EXECUTE_FOR_EACH_ROW");
  options.texts(sql.arguments, "arguments")
      .injected("PARAMETER_NAME")
      .xml("arguments/argument#name")
      .role(Role::InputField)
      .help("With `each_row`, the field for each `?`.");
  options.flag(sql.bind, "bind")
      .xml("set_params")
      .help(
          "Sends the arguments as the parameters of each statement. `false` pastes their text "
          "over every `?`, even one in quotes, so that it becomes SQL: trust the rows first.")
      .injected("BIND_PARAMETERS");
  options.flag(sql.quote, "quote")
      .xml("quoteString")
      .help("Pastes a String argument as a literal in quotes, which stays data.")
      .injected("QUOTE_STRINGS");
  options.flag(sql.single_statement, "single_statement")
      .help("Sends the text as one statement, as the body of a procedure needs.")
      .injected("EXECUTE_AS_SINGLE_STATEMENT");
  options.flag(sql.variables, "variables")
      .xml("replace_variables")
      .help("Replaces the variables in the text.");
  declare_count_fields(sql.counts, options);
}

std::string script_of(const SqlOptions& options, const Scope& scope) {
  return options.variables ? resolve_every_variable(options.sql, scope) : options.sql.raw;
}

void run_once(const SqlOptions& options, StepContext& context) {
  if (options.each_row) return;
  const std::unique_ptr<DatabaseLink> link = context.transactions().link(context.name());
  Turn turn(*link);
  db::Database& database = turn.database();
  const bool by_itself = link->placement().commit == Placement::Commit::ByItself;
  Counts counts;
  size_t lasting = 0;
  for (Command& command :
       commands_of(database, script_of(options, context), options.single_statement)) {
    const std::string shown = db::quoted_sql(command.sql());
    bool commits = false;
    try {
      commits =
          turn.outside_if_needed(command.sql(), [&] { command.run(database, Batch(), 0, counts); });
    } catch (Error& error) {
      error.note("in " + shown);
      throw;
    }
    if (!commits && (!by_itself || command.kind() == StatementKind::Select)) continue;
    if (++lasting <= kMostNamedStatements) context.cannot_undo("ran " + shown);
    if (lasting == kMostNamedStatements + 1) context.cannot_undo("ran further statements");
  }
  if (by_itself) db::refuse_open_transaction(database);
  context.transactions().remember_counts(context.name(), context.copy(), counts);
}

struct EachRowPlan {
  std::string script;
  bool single_statement;
  bool has_error_hop;
  CountFields counts;
  Conventions conventions;
  std::vector<size_t> indexes;
  SchemaPtr arguments;
  /// When arguments are pasted: the script cut at each `?`, and how each argument is written.
  std::vector<std::string> pieces;
  std::vector<TextPrinter> printers;
  bool quote = false;
};

class SqlForEachRow : public RowWriter {
 public:
  SqlForEachRow(Turn& turn, EachRowPlan plan) : plan_(std::move(plan)) {
    if (pastes()) return;
    const bool binds = plan_.arguments->size() > 0;
    commands_ = commands_of(turn.database(), plan_.script, plan_.single_statement,
                            binds ? plan_.arguments : nullptr);
    for (const Command& command : commands_) {
      const size_t marks = turn.dialect().parameter_marks(command.sql()).size();
      if (!binds || marks == plan_.arguments->size()) continue;
      throw Error("bad_parameters", "a statement takes {}, but the step has {}",
                  counted(marks, "parameter"), counted(plan_.arguments->size(), "argument"))
          .note("in " + db::quoted_sql(command.sql()))
          .help("every statement gets all the arguments, so give each a ? for every one");
    }
  }

  Written write(Turn& turn, const Batch& batch) override {
    const Batch arguments = batch.selected(plan_.arguments, plan_.indexes).converted();
    std::vector<Counts> counts(batch.rows());
    Rejections rejections;
    for (size_t row = 0; row < batch.rows() && (plan_.has_error_hop || rejections.empty()); ++row) {
      if (std::optional<Rejection> rejection = run(turn, arguments, row, counts[row])) {
        rejection->code = "ExecSQL001";
        rejections.push_back(std::move(*rejection));
      }
    }
    return {plan_.counts.added_to(batch, counts), std::move(rejections)};
  }

 private:
  bool pastes() const { return plan_.pieces.size() > 1; }

  /// As in Kettle, a row's earlier statements stay done when a later one fails.
  std::optional<Rejection> run(Turn& turn, const Batch& arguments, size_t row, Counts& counts) {
    db::Database& database = turn.database();
    if (pastes()) {
      commands_ = commands_of(database, pasted(turn, arguments, row), plan_.single_statement);
    }
    for (Command& command : commands_) {
      auto failed = command.attempt(turn, arguments, row, plan_.has_error_hop, counts);
      if (failed) return failed;
    }
    return std::nullopt;
  }

  std::string pasted(const Turn& turn, const Batch& arguments, size_t row) const {
    std::string sql = plan_.pieces.front();
    for (size_t index = 0; index + 1 < plan_.pieces.size(); ++index) {
      const std::string text = plan_.printers[index].print(arguments.value(row, index));
      const bool quotes = plan_.quote && arguments.field(index).type == Type::String;
      // Kettle quotes a NULL as '', so the literal must keep an empty text.
      sql += quotes ? turn.dialect().literal(Value::of_text(text), plan_.conventions) : text;
      sql += plan_.pieces[index + 1];
    }
    return sql;
  }

  EachRowPlan plan_;
  std::vector<Command> commands_;
};

void bind_arguments(const SqlOptions& options, const BindContext& context, EachRowPlan& plan) {
  const Schema& input = *context.input();
  std::vector<Field> fields;
  for (const std::string& name : options.arguments) {
    plan.indexes.push_back(input.index(name));
    fields.push_back(input[plan.indexes.back()]);
    if (!options.bind) plan.printers.emplace_back(fields.back(), context.conventions());
  }
  if (!options.bind) plan.pieces = split(plan.script, "?");
  if (plan.pieces.size() > fields.size() + 1) {
    throw Error("bad_parameters", "the SQL has {}, but the step has {}",
                counted(plan.pieces.size() - 1, "question mark"),
                counted(fields.size(), "argument"))
        .help("each ? is replaced, even in quotes or comments");
  }
  plan.arguments = share(Schema(std::move(fields)));
}

Bound bind(const SqlOptions& options, BindContext& context) {
  if (!options.each_row) {
    if (!options.arguments.empty() && !context.conventions().kettle) {
      throw Error("bad_option", "`arguments` needs `each_row: true`");
    }
    const CountFields fields(options.counts, Schema(), context);
    return produce(fields.output(), [fields](StepContext& run) {
      const Counts counts = run.transactions().remembered_counts(run.name(), run.copy());
      run.emit(fields.added_to(Batch(share(Schema()), {}, 1), {&counts, 1}));
    });
  }
  EachRowPlan plan{.script = script_of(options, context),
                   .single_statement = options.single_statement,
                   .has_error_hop = context.has_error_hop(),
                   .counts = CountFields(options.counts, *context.input(), context),
                   .conventions = context.conventions(),
                   .quote = options.quote};
  plan.conventions.empty_is_null = false;
  if (!context.input_was_empty()) bind_arguments(options, context, plan);
  return write_rows(plan.counts.output(),
                    {[plan](Turn& turn) { return std::make_unique<SqlForEachRow>(turn, plan); }});
}

std::vector<DatabaseUse> uses(const SqlOptions& options, const Scope& scope) {
  return {{.kind = DatabaseUse::Kind::OpaqueSql,
           .connection = options.connection,
           .sql = script_of(options, scope),
           .once = !options.each_row}};
}

void describe(StepSpec<SqlOptions>& step) {
  step.name = "sql";
  step.kettle = "ExecSQL";
  step.family = "Databases";
  step.summary = "Runs SQL on a database, once before any row flows or for each row.";
  step.example =
      "- sql:\n    connection: dw\n    sql: DELETE FROM orders WHERE id = ?\n"
      "    each_row: true\n    arguments: id";
  step.side_effects = true;
  step.implement(declare, bind);
  step.run_before_rows(run_once);
  step.uses_databases(uses);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
