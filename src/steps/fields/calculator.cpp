#include "expr/function.h"
#include "options/field_options.h"
#include "sdk/partitioning.h"
#include "values/conversion.h"

namespace decant {
namespace {

/// An index into `expr::functions()`, or one of these.
enum class FunctionChoice { Null = -2, Constant = -1 };

std::span<const Choice> function_choices() {
  static const std::vector<Choice> choices = [] {
    std::vector<Choice> list = {{FunctionChoice::Null, "none", "-"},
                                {FunctionChoice::Constant, "constant", "CONSTANT"}};
    int index = 0;
    for (const expr::Function& function : expr::functions()) {
      list.emplace_back(index++, function.name, function.kettle);
    }
    return list;
  }();
  return choices;
}

struct Calculation {
  std::string name;
  FunctionChoice function = FunctionChoice::Null;
  std::array<std::string, 3> arguments;
  TypeOrNone type = TypeOrNone::None;
  Format format;
  bool temporary = false;
};

struct CalculatorOptions {
  std::vector<Calculation> fields;
  bool file_must_exist = true;
};

/// Files from before Kettle 3.1 have no mask, and get these.
void apply_old_defaults(Calculation& values, const Node& element) {
  const bool integer = values.type == TypeOrNone::Integer;
  if (element.find("conversion_mask") != nullptr) return;
  if (!integer && values.type != TypeOrNone::Number) return;
  values.format.mask = integer ? "0" : "0.0";
  if (values.format.decimal.empty()) values.format.decimal = ".";
  if (values.format.grouping.empty()) values.format.grouping = ",";
}

void declare_calculation(Calculation& values, Options& options) {
  options.text(values.name, "name").xml("field_name").required().help("The new field.");
  options.choice(values.function, "function", function_choices())
      .xml("calc_type")
      .required()
      .help("What to calculate.");
  options.text(values.arguments[0], "a")
      .xml("field_a")
      .help("The first field, which may be one calculated above. For `constant`, the value.");
  options.text(values.arguments[1], "b").xml("field_b").help("The second field.");
  options.text(values.arguments[2], "c").xml("field_c").help("The third field.");
  options.choice(values.type, "type", kTypeOrNoneChoices)
      .xml("value_type")
      .help("The type that the result is converted to.");
  declare_format(values.format, options,
                 {"conversion_mask", "value_length", "value_precision", "decimal_symbol",
                  "grouping_symbol", "currency_symbol", ""});
  options.flag(values.temporary, "temporary")
      .xml("remove")
      .help("Serves later calculations, and is left out of the rows.");
  options.after_kettle([&values](const Node& element) { apply_old_defaults(values, element); });
}

void declare(CalculatorOptions& values, Options& options) {
  options.list(values.fields, "fields", declare_calculation)
      .xml("calculation")
      .help("The new fields, in the order in which they are calculated.");
  options.flag(values.file_must_exist, "file_must_exist")
      .xml("failIfNoFile")
      .help("Fails when a function that reads a file does not find it.");
}

/// How one new field is made.
struct Formula {
  Field field;
  Rows arguments;
  expr::Kernel kernel;  ///< Has nothing to run for a constant.
  Value constant;
  std::optional<Converter> to_field_type;

  Column run(expr::Columns in, size_t rows) const {
    if (!kernel.run) return Column::repeat(constant, rows);
    try {
      const Column result = kernel.run(in);
      return to_field_type ? to_field_type->convert(result) : result;
    } catch (Error& error) {
      throw error.field(field.name);
    }
  }
};

Rows find_arguments(const Calculation& calculation, const expr::Function& function,
                    const Schema& known, const Scope& scope) {
  const size_t most = function.required + function.optional;
  for (size_t i = most; i < calculation.arguments.size(); ++i) {
    if (calculation.arguments[i].empty() || scope.conventions().kettle) continue;
    throw Error("bad_option", "the function {} takes no field as \"{}\"", function.name, "abc"[i])
        .field(calculation.name)
        .help("remove it, or choose a function that uses it");
  }
  Rows indexes;
  for (size_t i = 0; i < most; ++i) {
    const std::string& name = calculation.arguments[i];
    if (!name.empty()) {
      indexes.push_back(known.index(name));
    } else if (i == 1 && scope.conventions().kettle) {
      scope.log().warn(message("\"{}\" names no field B, so as in Kettle it uses \"{}\"",
                               calculation.name, known[0].name));
      indexes.push_back(0);
    } else if (i < function.required) {
      throw Error("missing_option", "the function {} needs a field as \"{}\"", function.name,
                  "abc"[i]);
    }
  }
  return indexes;
}

/// Kettle converts a result by the new field's mask and symbols, but not by its length.
Converter result_converter(const Field& field, Type from, const Conventions& conventions) {
  Field result{field.name, from, field.format};
  result.format.length = -1;
  result.format.precision = -1;
  return {result, field.type, conventions};
}

Formula bind_formula(const Calculation& calculation, const Schema& known,
                     const CalculatorOptions& options, const Scope& scope) {
  const Conventions& conventions = scope.conventions();
  Formula formula;
  formula.field = {calculation.name, type_or(calculation.type, Type::String), calculation.format};
  formula.field.origin = scope.name();
  if (calculation.function <= FunctionChoice::Constant) {
    const std::string& text = calculation.arguments[0];
    const Value value = Value::of_text(conventions.kettle ? text : scope.resolve(text));
    formula.constant = result_converter(formula.field, Type::String, conventions)
                           .convert(calculation.function == FunctionChoice::Null ? Value() : value);
    return formula;
  }
  const expr::Function& function = expr::functions()[static_cast<size_t>(calculation.function)];
  formula.arguments = find_arguments(calculation, function, known, scope);
  std::vector<Field> arguments;
  for (const size_t index : formula.arguments) arguments.push_back(known[index]);
  std::optional<Type> target = conventions.kettle ? function.kettle_type : std::nullopt;
  if (calculation.type != TypeOrNone::None) target = formula.field.type;
  const auto locate = [&scope](std::string_view name) { return scope.local_path(name); };
  formula.kernel = function.bind(
      {arguments, target, conventions, scope.variables(), locate, options.file_must_exist});
  formula.field.type = target.value_or(formula.kernel.type);
  if (formula.field.type != formula.kernel.type) {
    formula.to_field_type = result_converter(formula.field, formula.kernel.type, conventions);
  }
  return formula;
}

struct Plan {
  SchemaPtr output;
  std::vector<Formula> formulas;
  Rows kept;  ///< Of the formulas.
  bool rejects = false;

  Batch calculate(const Batch& batch) const {
    const size_t given = batch.schema()->size();
    // Each lazy field is converted once, and only if it is used.
    std::vector<std::optional<Column>> known(given);
    std::vector<Column> columns;
    for (const Formula& formula : formulas) {
      columns.clear();
      for (const size_t index : formula.arguments) {
        if (!known[index]) known[index] = batch.column(index);
        columns.push_back(*known[index]);
      }
      known.emplace_back(formula.run(columns, batch.rows()));
    }
    columns.clear();
    for (const size_t index : kept) columns.push_back(*known[given + index]);
    return batch.extended(output, columns);
  }

  /// Halves a batch that fails until the rows at fault stand alone.
  void operator()(const Batch& batch, Output& out) const {
    std::optional<Batch> result;
    try {
      result = calculate(batch);
    } catch (const Error& error) {
      if (!rejects) throw;
      const Diagnostic& fault = error.diagnostic();
      if (batch.rows() == 1)
        return out.reject(batch, {{0, fault.message, fault.field, fault.code}});
    }
    if (result) return out.emit(*result);
    const size_t half = batch.rows() / 2;
    (*this)(batch.slice(0, half), out);
    (*this)(batch.slice(half, batch.rows() - half), out);
  }
};

Bound bind(const CalculatorOptions& options, BindContext& context) {
  Schema known = *context.input();
  Schema output = known;
  Plan plan{.rejects = context.has_error_hop()};
  for (const Calculation& calculation : options.fields) {
    if (calculation.name.empty()) throw Error("missing_option", "a calculation has no name");
    try {
      plan.formulas.push_back(bind_formula(calculation, known, options, context));
    } catch (Error& error) {
      throw error.field(calculation.name);
    }
    known.add(plan.formulas.back().field);
    if (calculation.temporary) continue;
    plan.kept.push_back(plan.formulas.size() - 1);
    output.add(plan.formulas.back().field);
  }
  plan.output = share(std::move(output));
  return map_batches(plan.output, plan);
}

Partitioning partitioning(const CalculatorOptions& options, const Scope& /*scope*/) {
  for (const Calculation& calculation : options.fields) {
    const auto index = static_cast<int>(calculation.function);
    const std::string_view name = index < 0 ? "" : expr::functions()[index].name;
    if (name.starts_with("file_") || name == "substitute_variables") {
      return Partitioning::single("its rows name files or variables of the driver");
    }
  }
  return {Partitioning::Kind::RowWise};
}

void describe(StepSpec<CalculatorOptions>& step) {
  step.name = "calculate";
  step.kettle = "Calculator";
  step.family = "Fields";
  step.summary = "Adds fields, each from a function of up to three others.";
  step.example =
      "- calculate:\n    - {name: total, function: multiply, a: price, b: quantity}\n"
      "    - {name: year, function: year, a: sold}";
  step.implement(declare, bind);
  step.partitioned_by(partitioning);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
