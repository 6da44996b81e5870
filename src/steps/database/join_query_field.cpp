#include <algorithm>

#include "steps/database/query_join.h"
#include "values/conversion.h"

namespace decant {
namespace {

struct JoinQueryFieldOptions : QueryJoinOptions {
  std::string field;
  bool only_on_change = false;
};

void declare(JoinQueryFieldOptions& join, Options& options) {
  options.input_field(join.field, "field")
      .xml("sql_fieldname")
      .required()
      .help("The field that holds the query. It is run as it is, so trust the rows first.");
  options.text(join.sql, "template")
      .xml("sql")
      .role(Role::Sql)
      .required()
      .help("A query whose columns give the new fields. Every row's query must have their types.");
  declare_query_join(join, options);
  options.flag(join.only_on_change, "only_on_change")
      .xml("query_only_on_change")
      .help("A row with the same query as the one before gets the same answer, if that was small.");
}

class JoinQueryField : public QueryJoin {
 public:
  JoinQueryField(const JoinQueryFieldOptions& options, const BindContext& context)
      : QueryJoin(options, "DynamicSQLRow001"),
        field_(options.field),
        only_on_change_(options.only_on_change),
        variables_(context.variables()),
        conventions_(context.conventions()) {}

 private:
  SchemaPtr describe(Turn& turn) override {
    if (template_) return template_;
    // SQLite knows an expression's type only from its values.
    const bool must_run = turn.database().address().product == db::Product::Sqlite;
    template_ = must_run ? turn.database().query(sql_)->schema()
                         : turn.database().prepare(sql_, nullptr)->describe();
    return template_;
  }

  bool takes_many_rows(const db::Dialect& /*dialect*/) const override { return false; }

  void query(Turn& turn, const Batch& rows, const db::TakeAnswers& take) override {
    const size_t index = rows.schema()->index(field_);
    std::string sql = TextPrinter(rows.field(index), conventions_).print(rows.value(0, index));
    if (options_.variables) sql = variables_.resolve(sql);
    if (trim(sql).empty()) throw Error("bad_value", "the row holds no query").field(field_);
    if (only_on_change_ && sql == last_sql_) {
      if (last_answer_) take(*last_answer_, Rows(last_answer_->rows(), 0));
      return;
    }
    const SchemaPtr fields = describe(turn);
    last_sql_.clear();
    last_answer_.reset();
    const std::unique_ptr<db::Reader> reader = turn.database().query(sql);
    uint64_t left = most_rows();
    size_t parts = 0;
    while (const std::optional<Batch> answer = reader->next()) {
      if (!fields->has_types_of(*answer->schema())) throw unlike_template(*answer->schema());
      if (left == 0) continue;
      last_answer_ = answer->slice(0, std::min<uint64_t>(left, answer->rows())).relabelled(fields);
      take(*last_answer_, Rows(last_answer_->rows(), 0));
      left -= last_answer_->rows();
      ++parts;
    }
    if (parts <= 1) last_sql_ = std::move(sql);
  }

  Error unlike_template(const Schema& fields) const {
    const auto types = [](const Schema& some) {
      std::vector<std::string> names;
      for (const Field& field : some) names.emplace_back(type_name(field.type));
      return join(names, ", ");
    };
    return {"mixed_types", "the row's query gives {}, but the template gives {}", types(fields),
            types(*template_)};
  }

  std::string field_;
  bool only_on_change_;
  Variables variables_;
  Conventions conventions_;
  SchemaPtr template_;
  std::string last_sql_;
  std::optional<Batch> last_answer_;
};

Bound bind(const JoinQueryFieldOptions& options, BindContext& context) {
  if (trim(options.sql.raw).empty())
    throw Error("missing_option", "the step has no template query");
  if (!context.input_was_empty()) context.input()->index(options.field);
  return {nullptr, std::make_unique<JoinQueryField>(options, context)};
}

/// Without SQL or a table, it counts as reading any.
std::vector<DatabaseUse> uses(const JoinQueryFieldOptions& options, const Scope& /*scope*/) {
  return {{.kind = DatabaseUse::Kind::Lookup, .connection = options.connection}};
}

void describe(StepSpec<JoinQueryFieldOptions>& step) {
  step.name = "join_query_field";
  step.kettle = "DynamicSQLRow";
  step.family = "Databases";
  step.summary = "Runs the query that a field holds, and joins the row to its rows.";
  step.example =
      "- join_query_field:\n    connection: shop\n    field: query\n"
      "    template: SELECT COUNT(*) AS total FROM orders";
  step.filters = true;
  step.implement(declare, bind);
  step.uses_databases(uses);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
