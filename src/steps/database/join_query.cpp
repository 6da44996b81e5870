#include <algorithm>

#include "db/rows/field_columns.h"
#include "db/rows/statement_kind.h"
#include "steps/database/query_join.h"

namespace decant {
namespace {

struct JoinQueryOptions : QueryJoinOptions {
  std::vector<std::string> parameters;
};

void declare(JoinQueryOptions& join, Options& options) {
  options.text(join.sql, "sql")
      .role(Role::Sql)
      .required()
      .help("The query, with a `?` for each parameter.");
  options.texts(join.parameters, "parameters")
      .xml("parameter/field#name")
      .role(Role::InputField)
      .help("The field for each `?`.");
  declare_query_join(join, options);
  options.passes_over("parameter/field/type");
}

class JoinQuery : public QueryJoin {
 public:
  JoinQuery(const QueryJoinOptions& options, db::FieldColumns parameters)
      : QueryJoin(options, "DBJOIN001"), parameters_(std::move(parameters)) {}

 private:
  db::Statement& statement(Turn& turn) {
    if (statement_ == nullptr) {
      statement_ = &turn.keep(turn.database().prepare(sql_, parameters_.schema()));
    }
    return *statement_;
  }

  SchemaPtr describe(Turn& turn) override { return statement(turn).describe(); }

  /// A query without a table is there to call a function, which a second try would call again.
  bool takes_many_rows(const db::Dialect& dialect) const override {
    return db::kind_of(dialect, sql_) == db::StatementKind::Select &&
           std::ranges::count(dialect.words(sql_), "from") > 0;
  }

  void query(Turn& turn, const Batch& rows, const db::TakeAnswers& take) override {
    db::query_each(statement(turn), parameters_.of(rows).converted(), most_rows(), take);
  }

  db::FieldColumns parameters_;
  db::Statement* statement_ = nullptr;
};

Bound bind(const JoinQueryOptions& options, BindContext& context) {
  if (trim(options.sql.raw).empty()) throw Error("missing_option", "the step has no query");
  const Schema& input = *context.input();
  db::FieldColumns parameters;
  for (const std::string& name : options.parameters) {
    if (context.input_was_empty() && !input.find(name)) break;
    parameters.add(name, input.index(name), input);
  }
  return {nullptr, std::make_unique<JoinQuery>(options, std::move(parameters))};
}

std::vector<DatabaseUse> uses(const JoinQueryOptions& options, const Scope& scope) {
  return {options.use(scope)};
}

void describe(StepSpec<JoinQueryOptions>& step) {
  step.name = "join_query";
  step.kettle = "DBJoin";
  step.family = "Databases";
  step.summary =
      "Runs a query with each row's fields as parameters, and joins the row to its rows.";
  step.example =
      "- join_query:\n    connection: shop\n    sql: SELECT total FROM orders WHERE customer = ?\n"
      "    parameters: id";
  step.filters = true;
  step.implement(declare, bind);
  step.uses_databases(uses);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
