#include <algorithm>

#include "options/field_options.h"
#include "steps/job/added_values.h"
#include "values/conversion.h"

namespace decant {
namespace {

struct GetVariablesOptions {
  struct Item {
    std::string name;
    Text value;
    TypeOrNone type = TypeOrNone::String;
    Format format;
  };
  std::vector<Item> fields;
};

void declare_item(GetVariablesOptions::Item& item, Options& options) {
  options.text(item.name, "name").required().help("The new field.");
  options.text(item.value, "value")
      .xml("variable")
      .required()
      .help("A text with variables, such as ${DAY}.");
  options.choice(item.type, "type", kTypeOrNoneChoices)
      .forgiving()
      .help("What the text is read as.");
  declare_format(item.format, options);
}

void declare(GetVariablesOptions& get, Options& options) {
  options.list(get.fields, "fields", declare_item)
      .xml("fields/field")
      .required()
      .help("The fields to add.");
}

Value value_of(const GetVariablesOptions::Item& item, const Field& field, const Scope& scope) {
  const std::string text = scope.resolve(item.value);
  const bool is_unset = text.find("${") != std::string::npos;
  const bool kettle = scope.conventions().kettle;
  if (item.value.empty() && kettle) return Value(field.type);
  try {
    if (is_unset && !kettle)
      throw Error("unset_variable", "a variable in {} is not set", quoted_value(text));
    Field as_text = field;
    as_text.type = Type::String;
    return Converter(as_text, field.type, scope.conventions()).convert(Value::of_text(text));
  } catch (Error& error) {
    error.field(item.name).help(is_unset ? "set the variable with -p NAME=VALUE" : "");
    throw;
  }
}

Bound bind(const GetVariablesOptions& options, BindContext& context) {
  // Kettle gives every field without a length that of the longest text among them.
  int longest = -1;
  for (const auto& item : options.fields) {
    if (item.value.empty() || !context.conventions().kettle) continue;
    const auto starts_a_letter = [](char byte) { return (byte & 0xC0) != 0x80; };
    longest =
        std::max<int>(longest, std::ranges::count_if(context.resolve(item.value), starts_a_letter));
  }
  Schema fields = *context.input();
  std::vector<Value> values;
  for (const auto& item : options.fields) {
    Field field = make_field(item.name, type_or(item.type, Type::String), context.conventions());
    const int default_precision = field.format.precision;
    field.format = item.format;
    if (field.format.length < 0) field.format.length = longest;
    if (field.format.precision < 0) field.format.precision = default_precision;
    field.origin = context.name();
    if (!context.has_input() || !context.input_was_empty())
      values.push_back(value_of(item, field, context));
    fields.add(std::move(field));
  }
  return add_values(share(std::move(fields)), context, [values](StepContext&) { return values; });
}

void describe(StepSpec<GetVariablesOptions>& step) {
  step.name = "get_variables";
  step.kettle = "GetVariable";
  step.family = "Variables and results";
  step.summary = "Adds fields with the values of variables. Without input it makes one row.";
  step.example = "- get_variables:\n    - {name: day, value: \"${DAY}\", type: date}";
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
