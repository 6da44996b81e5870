#include <algorithm>

#include "db/rows/attempt.h"
#include "db/rows/row_statements.h"
#include "options/field_options.h"
#include "sdk/row_writer.h"
#include "steps/database/table_options.h"
#include "steps/rows/new_fields.h"
#include "values/conversion.h"

namespace decant {
namespace {

enum class Direction { In, Out, InOut };
constexpr Choice kDirections[] = {{Direction::In, "in", "IN"},
                                  {Direction::Out, "out", "OUT"},
                                  {Direction::InOut, "inout", "INOUT"}};

struct Argument {
  std::string field;
  Direction direction = Direction::In;
  Type type = Type::String;
};

struct ProcedureOptions {
  Text procedure;
  Text connection;
  std::vector<Argument> arguments;
  std::string result;
  Type result_type = Type::String;
  bool auto_commit = false;
};

void declare_argument(Argument& argument, Options& options) {
  options.input_field(argument.field, "field")
      .xml("name")
      .required()
      .help("The field that is passed or, for `out`, added.");
  options.choice(argument.direction, "direction", kDirections).help("`inout` changes the field.");
  options.choice(argument.type, "type", kTypeChoices)
      .forgiving()
      .help("The type of an added field.");
}

void declare(ProcedureOptions& call, Options& options) {
  options.text(call.procedure, "procedure").required().help("Its name, as SQL spells it.");
  declare_connection(call.connection, options);
  options.list(call.arguments, "arguments", declare_argument)
      .xml("lookup/arg")
      .help("In their order.");
  options.text(call.result, "result")
      .xml("result/name")
      .help("A new field for a function's value.");
  options.choice(call.result_type, "result_type", kTypeChoices)
      .xml("result/type")
      .forgiving()
      .help("The type of that.");
  options.flag(call.auto_commit, "auto_commit")
      .absent("Y")
      .help("Each call commits by itself. Otherwise they commit when the run succeeds.");
}

struct CallPlan {
  ProcedureOptions options;
  std::string procedure;
  /// The `in` and `inout` arguments.
  db::FieldColumns passed;
  /// The result, and then each `out` and `inout` argument: their places among the output's fields.
  std::vector<size_t> received;
  SchemaPtr output;
  Conventions conventions;
  bool has_error_hop = false;
};

class ProcedureCalls : public RowWriter {
 public:
  ProcedureCalls(db::Database& database, CallPlan plan) : plan_(std::move(plan)) {
    switch (database.address().product) {
      case db::Product::PostgreSql:
      case db::Product::Redshift:
        prepare_for_postgres(database);
        break;
      case db::Product::MySql:
        prepare_for_mysql(database);
        break;
      default:
        prepare_call(database,
                     plan_.received.empty() ? "{{call {}({})}}" : "SELECT {}({}) FROM dual");
    }
  }

  Written write(Turn& turn, const Batch& batch) override {
    const Batch input = batch.converted();
    std::vector<ColumnBuilder> received;
    received.reserve(plan_.received.size());
    for (const size_t index : plan_.received) received.emplace_back((*plan_.output)[index].type);
    Rejections rejections = db::attempt_rows(
        turn.database(), input.rows(), plan_.has_error_hop,
        [&](size_t row) { receive(call(input.slice(row, 1)), row, received); },
        [](const Error& error) { return error.code() != "connection"; });
    for (Rejection& rejection : rejections) rejection.code = "DBP001";
    std::vector<Column> columns = input.stored();
    columns.resize(plan_.output->size());
    for (size_t index = 0; index < received.size(); ++index) {
      while (received[index].size() < input.rows()) received[index].append_null();
      columns[plan_.received[index]] = received[index].finish();
    }
    return {Batch(plan_.output, std::move(columns), input.rows()), std::move(rejections)};
  }

 private:
  /// `out` stands for each such argument; when it is empty they are left out.
  void prepare_call(db::Database& database, std::string_view pattern, const std::string& out = {}) {
    std::vector<std::string> marks;
    for (const Argument& argument : plan_.options.arguments) {
      if (argument.direction != Direction::Out) marks.emplace_back("?");
      if (argument.direction == Direction::Out && !out.empty()) marks.push_back(out);
    }
    const std::string list = join(marks, ", ");
    passed_ = plan_.passed;
    call_ = database.prepare(
        format_arguments(pattern, fmt::make_format_args(plan_.procedure, list)), passed_.schema());
  }

  void prepare_for_postgres(db::Database& database) {
    const std::string name = database.dialect().parts({plan_.procedure}).back();
    const auto kinds = database.query(
        "SELECT COUNT(*) FROM pg_proc p WHERE to_jsonb(p)->>'prokind' = 'p' AND proname = " +
        database.dialect().literal(Value::of_text(name), {}));
    if (db::first_value(*kinds, Type::Integer, plan_.conventions).integer() == 0) {
      return prepare_call(database, "SELECT * FROM {}({}) AS result");
    }
    prepare_call(database, "CALL {}({})", "NULL");
  }

  /// MySQL hands values back through the session's variables.
  void prepare_for_mysql(db::Database& database) {
    if (!plan_.options.result.empty()) return prepare_call(database, "SELECT {}({})");
    std::vector<std::string> marks;
    std::vector<std::string> variables;
    std::vector<std::string> settings;
    const Schema& fields = *plan_.output;
    for (const Argument& argument : plan_.options.arguments) {
      const bool is_in = argument.direction == Direction::In;
      if (!is_in) variables.push_back(message("@decant_{}", variables.size()));
      marks.push_back(is_in ? "?" : variables.back());
      if (argument.direction == Direction::Out) continue;
      (is_in ? passed_ : set_first_).add(argument.field, fields.index(argument.field), fields);
      if (!is_in) settings.push_back(variables.back() + " = ?");
    }
    call_ = database.prepare(message("CALL {}({})", plan_.procedure, join(marks, ", ")),
                             passed_.schema());
    if (!settings.empty())
      set_ = database.prepare("SET " + join(settings, ", "), set_first_.schema());
    if (!variables.empty()) fetch_ = database.prepare("SELECT " + join(variables, ", "), nullptr);
  }

  std::optional<Batch> call(const Batch& row) {
    if (set_) set_->execute(set_first_.of(row), 0);
    if (fetch_ || plan_.received.empty()) call_->execute(passed_.of(row), 0);
    if (plan_.received.empty()) return std::nullopt;
    const auto reader = fetch_ ? fetch_->query(Batch(), 0) : call_->query(passed_.of(row), 0);
    std::optional<Batch> first = reader->next();
    for (bool more = first.has_value(); more;) more = reader->next().has_value();
    if (!first || first->schema()->size() < plan_.received.size()) {
      throw Error("sql", "{} does not give the {} that the step expects", plan_.procedure,
                  counted(plan_.received.size(), "value"));
    }
    return first;
  }

  void receive(const std::optional<Batch>& answer, size_t row,
               std::vector<ColumnBuilder>& received) const {
    std::vector<Value> values;
    values.reserve(received.size());
    for (const ColumnBuilder& column : received) {
      values.push_back(
          as_type(answer->field(values.size()), answer->value(0, values.size()), column.type()));
    }
    for (size_t index = 0; index < values.size(); ++index) {
      while (received[index].size() < row) received[index].append_null();
      received[index].append(values[index]);
    }
  }

  /// As a driver converts, without Kettle's masks.
  Value as_type(Field field, Value value, Type type) const {
    if (value.is_null()) {
      // JDBC has no NULL for these three, and Kettle does not ask whether it was one.
      if (!plan_.conventions.kettle) return Value(type);
      if (type == Type::Number) return Value::of_number(0);
      return type == Type::Integer || type == Type::Boolean ? Value::of_integer(0, type)
                                                            : Value(type);
    }
    field.format = {};
    if (field.type == Type::Binary && type != Type::Binary) {
      field.type = Type::String;
      value = Value::of_text(value.text());
    }
    return Converter(field, type, {.kettle = false, .zone = plan_.conventions.zone}).convert(value);
  }

  CallPlan plan_;
  db::FieldColumns passed_;
  db::FieldColumns set_first_;
  std::unique_ptr<db::Statement> set_;
  std::unique_ptr<db::Statement> call_;
  std::unique_ptr<db::Statement> fetch_;
};

/// Without an input, the procedure is called once.
class OneCall : public Step {
 public:
  explicit OneCall(std::unique_ptr<Step> calls) : calls_(std::move(calls)) {}

  void finish(StepContext& context) override {
    calls_->start(context);
    calls_->consume(Batch(share(Schema()), {}, 1), context);
    calls_->finish(context);
  }

 private:
  std::unique_ptr<Step> calls_;
};

Bound bind(const ProcedureOptions& options, BindContext& context) {
  CallPlan plan{.options = options,
                .procedure = context.resolve(options.procedure),
                .conventions = context.conventions(),
                .has_error_hop = context.has_error_hop()};
  if (plan.procedure.empty()) throw Error("missing_option", "the step names no procedure");
  std::vector<Field> fields = context.input()->fields();
  for (Field& field : fields) field.lazy = nullptr;
  const Schema input(std::move(fields));
  Schema output = input;
  if (!options.result.empty()) {
    plan.received.push_back(output.add(new_field(options.result, options.result_type, context)));
  }
  for (const Argument& argument : options.arguments) {
    if (argument.direction == Direction::Out) {
      plan.received.push_back(output.add(new_field(argument.field, argument.type, context)));
    } else if (!context.input_was_empty() || !context.has_input()) {
      plan.passed.add(argument.field, input.index(argument.field), input);
      if (argument.direction == Direction::InOut)
        plan.received.push_back(plan.passed.indexes().back());
    }
  }
  plan.output = share(std::move(output));
  Bound bound = write_rows(plan.output, {[plan](Turn& turn) {
                             return std::make_unique<ProcedureCalls>(turn.database(), plan);
                           }});
  if (!context.has_input()) bound.step = std::make_unique<OneCall>(std::move(bound.step));
  return bound;
}

std::vector<DatabaseUse> uses(const ProcedureOptions& options, const Scope& scope) {
  const db::Address address = scope.address(options.connection);
  const bool has_out = std::ranges::any_of(
      options.arguments, [](const Argument& each) { return each.direction != Direction::In; });
  if (address.product == db::Product::Sqlite) {
    throw Error("unsupported_option", "SQLite has no procedures");
  }
  if (address.driver == db::Driver::Odbc &&
      (has_out || (!options.result.empty() && address.product != db::Product::Oracle))) {
    throw Error("unsupported_option", "decant does not support a procedure's output through ODBC")
        .help("call it from a query that selects the values, with join_query");
  }
  // The first word tells the run whether the calls can be a part of its transaction.
  return {{.kind = DatabaseUse::Kind::OpaqueSql,
           .connection = options.connection,
           .sql = (options.auto_commit ? "CALL " : "SELECT ") + scope.resolve(options.procedure)}};
}

void describe(StepSpec<ProcedureOptions>& step) {
  step.name = "call_procedure";
  step.kettle = "DBProc";
  step.family = "Databases";
  step.summary = "Calls a stored procedure or function for each row, or once without an input.";
  step.example =
      "- call_procedure:\n    connection: dw\n    procedure: net_price\n    arguments: [price]\n"
      "    result: net\n    result_type: decimal";
  step.side_effects = true;
  step.implement(declare, bind);
  step.uses_databases(uses);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
