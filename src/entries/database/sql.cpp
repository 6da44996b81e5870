#include "db/database.h"
#include "db/open_transaction.h"
#include "db/written_passwords.h"
#include "files/volume.h"
#include "sdk/entry.h"
#include "sdk/unset_variables.h"

namespace decant {
namespace {

// This entry alone writes its flags as T and F.
enum class Switch { Off, On };
constexpr Choice kSwitch[] = {{Switch::Off, "false", "F"}, {Switch::On, "true", "T"}};

struct SqlOptions {
  Text sql;
  Text connection;
  Text file;
  Switch use_variables = Switch::On;
  Switch single_statement = Switch::Off;
};

CustomOption file_option(Text& file) {
  return {.read =
              [&file](const Node& node, Syntax syntax) {
                if (syntax == Syntax::Yaml) {
                  file = node.text;
                } else if (equals_ignoring_case(node.text_at("sqlfromfile"), "T")) {
                  file = node.text_at("sqlfilename");
                  if (file.empty()) throw Error("missing_option", "no SQL file is named");
                }
              },
          .write =
              [&file](Node& node, Syntax syntax) {
                if (syntax == Syntax::Kettle) {
                  node.add_at("sqlfromfile", file.empty() ? "F" : "T");
                  node.add_at("sqlfilename", file.raw);
                } else if (!file.empty()) {
                  node = Node::scalar("", file.raw);
                }
              },
          .json_schema = R"({"type":"string"})"};
}

void declare(SqlOptions& sql, Options& options) {
  options.text(sql.sql, "sql").role(Role::Sql).help("Statements, with semicolons between them.");
  options.text(sql.connection, "connection")
      .role(Role::Connection)
      .required()
      .help("A connection's name, or a URL.");
  options.custom("file", file_option(sql.file))
      .xml("")
      .help("A file to take the statements from instead.");
  options.choice(sql.use_variables, "use_variables", kSwitch)
      .xml("useVariableSubstitution")
      .absent("F")
      .forgiving()
      .help("Replaces variables in the SQL.");
  options.choice(sql.single_statement, "single_statement", kSwitch)
      .xml("sendOneStatement")
      .absent("F")
      .forgiving()
      .help("Sends the text whole, without cutting it at semicolons.");
  options.passes_over("sqlfromfile|sqlfilename");
}

void run(const SqlOptions& options, EntryContext& context, Result& result) {
  std::string script = options.file.empty() ? options.sql.raw
                                            : files::read_text(context.path(options.file),
                                                               context.conventions().charset);
  if (options.use_variables == Switch::On) script = resolve_every_variable(script, context);
  if (trim(script).empty()) return;

  const auto database = context.connect(options.connection);
  const std::vector<std::string> statements = options.single_statement == Switch::On
                                                  ? std::vector{script}
                                                  : database->dialect().split_script(script);
  for (size_t done = 0; done < statements.size(); ++done) {
    try {
      database->execute(statements[done]);
    } catch (Error& error) {
      error.note(message("in statement {}: {}", done + 1, db::quoted_sql(trim(statements[done]))));
      if (done > 0)
        error.note("the statements before it stay done, unless they began a transaction");
      throw;
    }
  }
  db::refuse_open_transaction(*database);
  result.success = true;
}

std::vector<Call> check(const SqlOptions& options, const Scope& scope) {
  scope.address(options.connection);
  return {};
}

void describe(EntrySpec<SqlOptions>& entry) {
  entry.name = "sql";
  entry.kettle = "SQL";
  entry.family = "Jobs";
  entry.summary = "Runs SQL. Each statement commits by itself.";
  entry.example = "- sql:\n    connection: dw\n    sql: DELETE FROM sales WHERE day = '${DAY}'";
  entry.side_effects = true;
  entry.implement(declare, run);
  entry.checked_by(check);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
