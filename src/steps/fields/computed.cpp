#include "steps/fields/computed.h"

#include "files/regex.h"
#include "sdk/partitioning.h"

namespace decant {
namespace {

using Item = ComputedOptions::Item;

void declare_item(Item& item, Options& options) {
  options.text(item.name, "name")
      .xml("field_name")
      .injected("NEW_FIELDNAME")
      .help("The new field.");
  options.text(item.expression, "value")
      .xml("formula_string")
      .role(Role::LongText)
      .injected("JAVA_EXPRESSION")
      .required()
      .help(
          "The expression, which may use the fields above it. See [Expressions](expressions.md).");
  options.choice(item.type, "type", kTypeOrNoneChoices)
      .xml("value_type")
      .injected("VALUE_TYPE")
      .help("Its type. By default, the expression decides.");
  options.number(item.length, "length")
      .xml("value_length")
      .injected("LENGTH")
      .help("The most characters or digits.");
  options.number(item.precision, "precision")
      .xml("value_precision")
      .injected("PRECISION")
      .help("The digits after the decimal point.");
  options.input_field(item.replace, "replace")
      .xml("replace_field")
      .injected("REPLACE_VALUE")
      .help("A field to set in place of adding one. It keeps its type.");
}

const std::string& name_of(const Item& item) {
  return item.replace.empty() ? item.name : item.replace;
}
bool is_blank(const Item& item) { return name_of(item).empty() && trim(item.expression).empty(); }

expr::Program compiled(const Item& item, Compile compile, const Schema* fields,
                       std::optional<Type> type, const Scope& scope) {
  try {
    const bool kettle = scope.conventions().kettle;
    return compile(kettle ? item.expression : scope.resolve(item.expression), fields, type,
                   scope.conventions());
  } catch (Error& error) {
    throw error.field(name_of(item));
  }
}

std::optional<Type> type_of(const Item& item, const Schema& fields) {
  if (!item.replace.empty()) return fields[fields.index(item.replace)].type;
  return item.type == TypeOrNone::None ? std::nullopt : std::optional(static_cast<Type>(item.type));
}

size_t place(const Item& item, Type type, Edits& edits, const Conventions& conventions) {
  const size_t replaced = item.replace.empty() ? 0 : edits.fields().index(item.replace);
  Field field =
      item.replace.empty() ? make_field(item.name, type, conventions) : edits.fields()[replaced];
  field.format.length = item.length;
  if (type != Type::Integer) field.format.precision = item.precision;
  return item.replace.empty() ? edits.add(field) : edits.overwrite(replaced, field);
}

}  // namespace

void declare_computed(ComputedOptions& values, Options& options) {
  options.list(values.fields, "fields", declare_item)
      .xml("formula")
      .help("The fields, in the order in which they are computed.");
}

void check_computed(const ComputedOptions& options, Compile compile, const Scope& scope) {
  for (const Item& item : options.fields) {
    if (!is_blank(item)) compiled(item, compile, nullptr, std::nullopt, scope);
  }
}

Bound bind_computed(const ComputedOptions& options, Compile compile, std::string error_code,
                    BindContext& context) {
  const Conventions& conventions = context.conventions();
  Edits edits(context);
  // Kettle's expressions see the fields below them too, as NULL.
  Schema known = *context.input();
  for (const Item& item : options.fields) {
    if (conventions.kettle && item.replace.empty() && !item.name.empty())
      known.add({item.name, type_or(item.type, Type::String)});
  }
  for (const Item& item : options.fields) {
    if (is_blank(item)) continue;
    const Schema& fields = conventions.kettle ? known : edits.fields();
    const expr::Program program = compiled(item, compile, &fields, type_of(item, fields), context);
    const size_t target = place(item, program.type, edits, conventions);
    if (conventions.kettle) known.replace(target, edits.fields()[target]);
    for (const size_t index : program.inputs) {
      if (index < edits.fields().size() && (index != target || !item.replace.empty())) continue;
      edits.then([index, type = known[index].type](Draft& draft) {
        draft.set(index, Column::nulls(type, draft.rows()));
      });
    }
    edits.then([program, target, name = name_of(item)](Draft& draft) {
      draft.set(target, run_program(program, name, draft));
    });
  }
  return edits.finish(std::move(error_code));
}

Partitioning partitioning_of(const Text& expression, const Scope& scope) {
  static const files::Regex unrepeatable(
      R"((?is).*(?:random\w*|\bnow|\btoday|currentTimeMillis|getInstance|new\s+[\w.]*Date)\s*\(\s*\).*)");
  if (!unrepeatable.matches(scope.resolve(expression))) return {Partitioning::Kind::RowWise};
  return Partitioning::single("it asks for the time or a random number");
}

Partitioning partition_computed(const ComputedOptions& options, const Scope& scope) {
  std::string all;
  for (const ComputedOptions::Item& item : options.fields) all += item.expression + "\n";
  return partitioning_of(all, scope);
}

Column run_program(const expr::Program& program, const std::string& field, Draft& draft) {
  std::vector<Column> columns;
  columns.reserve(program.inputs.size());
  for (const size_t index : program.inputs) columns.push_back(draft.column(index));
  ColumnBuilder out(program.type, draft.rows());
  for (size_t row = 0; row < draft.rows(); ++row) {
    try {
      program.append({columns, row}, out);
    } catch (const Error& error) {
      draft.reject(row, error, field);
      out.append_null();
    }
  }
  return out.finish();
}

}  // namespace decant
