#include "expr/java/java.h"
#include "sdk/partitioning.h"
#include "steps/fields/computed.h"
#include "steps/flow/two_ways.h"

namespace decant {
namespace {

struct JavaFilterOptions {
  Text where;
  TwoWays ways;
};

void declare(JavaFilterOptions& values, Options& options) {
  options.text(values.where, "where")
      .xml("condition")
      .role(Role::LongText)
      .required()
      .help("A Java expression that gives a boolean. See [Expressions](expressions.md).");
  declare_two_ways(values.ways, options);
}

std::vector<Call> check(const JavaFilterOptions& options, const Scope& scope) {
  expr::compile_java(scope.resolve(options.where), nullptr, std::nullopt, scope.conventions());
  return {};
}

std::vector<uint8_t> verdicts_of(const expr::Program& program, const Batch& batch) {
  std::vector<Column> columns;
  columns.reserve(program.inputs.size());
  for (const size_t index : program.inputs) columns.push_back(batch.column(index));
  ColumnBuilder builder(Type::Boolean, batch.rows());
  for (size_t row = 0; row < batch.rows(); ++row) program.append({columns, row}, builder);
  const Column results = builder.finish();
  std::vector<uint8_t> verdicts(batch.rows());
  for (size_t row = 0; row < batch.rows(); ++row) {
    if (results.is_null(row))
      throw Error("bad_value", "the condition gives null, and must be true or false");
    verdicts[row] = results.boolean(row) ? 1 : 0;
  }
  return verdicts;
}

Bound bind(const JavaFilterOptions& options, BindContext& context) {
  const expr::Program program = expr::compile_java(
      context.resolve(options.where), context.input().get(), std::nullopt, context.conventions());
  if (program.type != Type::Boolean) {
    throw Error("bad_expression", "the condition has the type {}, and must be a Boolean",
                type_name(program.type));
  }
  return route_two_ways(
      options.ways, [program](const Batch& batch) { return verdicts_of(program, batch); }, context);
}

Partitioning partitioning(const JavaFilterOptions& options, const Scope& scope) {
  return partitioning_of(options.where, scope);
}

void describe(StepSpec<JavaFilterOptions>& step) {
  step.name = "java_filter";
  step.kettle = "JavaFilter";
  step.family = "Flow";
  step.summary = "Like `filter`, with a Java expression for its condition.";
  step.example = "- java_filter: code != null && code.startsWith(\"DE\")";
  step.checked_by(check);
  step.implement(declare, bind);
  step.partitioned_by(partitioning);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
