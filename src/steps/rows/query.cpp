#include "base/memory_budget.h"
#include "query/workspace.h"
#include "sdk/step.h"

namespace decant {
namespace {

struct QueryOptions {
  Text sql;
  std::vector<std::string> tables;
};

void declare(QueryOptions& query, Options& options) {
  options.text(query.sql, "sql")
      .role(Role::Sql)
      .required()
      .help("A DuckDB query. The step's input is the table `input`.");
  options.texts(query.tables, "tables")
      .role(Role::InfoStep)
      .help("Other steps, whose rows are tables of the same names.");
}

void add_tables(const QueryOptions& options, BindContext& context, query::Workspace& workspace) {
  const auto add = [&](const std::string& name, const SchemaPtr& fields) {
    if (fields->size() == 0) throw Error("unknown_field", "the table \"{}\" has no fields", name);
    workspace.add_table(name, fields);
  };
  for (const std::string& step : options.tables) add(step, context.info_fields(step));
  if (context.has_input()) add("input", context.input());
}

class Query : public Step {
 public:
  explicit Query(const QueryOptions& options) : options_(options) {}

  void start(StepContext& context) override {
    // DuckDB's process memory reaches about twice its limit.
    workspace_.emplace(context.conventions(), context.memory().limit() / 2, context.stop());
    add_tables(options_, context, *workspace_);
  }

  void consume(const Batch& batch, StepContext& /*context*/) override {
    workspace_->append(options_.tables.size(), batch);
  }

  void finish(StepContext& context) override {
    for (size_t table = 0; table < options_.tables.size(); ++table) {
      while (const auto batch = context.read_info(options_.tables[table])) {
        workspace_->append(table, *batch);
      }
    }
    workspace_->run(context.resolve(options_.sql), context.batch_rows(),
                    [&](const Batch& batch) { context.emit(batch); });
  }

 private:
  const QueryOptions& options_;
  std::optional<query::Workspace> workspace_;
};

Bound bind(const QueryOptions& options, BindContext& context) {
  const std::string sql = context.resolve(options.sql);
  // Even a table without rows takes some for each column.
  constexpr size_t kMemoryToBind = size_t{512} << 20;
  query::Workspace empty(context.conventions(), kMemoryToBind, context.stop());
  add_tables(options, context, empty);
  // A PIVOT takes its fields from the rows.
  const bool may_pivot = to_lower(sql).find("pivot") != std::string::npos;
  return {may_pivot ? nullptr : empty.describe(sql), std::make_unique<Query>(options)};
}

void describe(StepSpec<QueryOptions>& step) {
  step.name = "query";
  step.family = "Rows";
  step.summary =
      "Runs a DuckDB query over its input streams. `sql` without a connection means this step.";
  step.example =
      "- query:\n"
      "    sql: SELECT c.name, sum(amount) AS total FROM input JOIN countries c USING (code) GROUP "
      "BY ALL\n"
      "    tables: countries";
  step.filters = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
