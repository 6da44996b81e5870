#include "sdk/step.h"
#include "steps/fields/literal.h"
#include "values/conversion.h"

namespace decant {
namespace {

struct ConstantsOptions {
  std::vector<LiteralField> fields;
};

void declare(ConstantsOptions& constants, Options& options) {
  options.list(constants.fields, "fields", declare_literal_with_value)
      .xml("fields/field")
      .required()
      .help("The fields to add, each with its value.");
}

/// Kettle's step reads all its Numbers with one lenient Java format and all its Dates with
/// another, so a pattern or symbol that a field leaves out is that of the field before.
class KettleReader {
 public:
  explicit KettleReader(const Conventions& conventions) : conventions_(conventions) {}

  Value read(std::string_view text, Type type, const Format& format) {
    if (type != Type::Number && type != Type::Date) {
      return parse_java_literal(text, type, conventions_);
    }
    Format& current = type == Type::Number ? number_ : date_;
    for (const auto member :
         {&Format::mask, &Format::decimal, &Format::grouping, &Format::currency}) {
      if (!(format.*member).empty()) current.*member = format.*member;
    }
    return TextParser({.type = type, .format = current}, conventions_).parse(text);
  }

 private:
  const Conventions& conventions_;
  Format number_ = {.mask = "#,##0.###", .lenient_number = true};
  Format date_ = {.mask = "M/d/yy h:mm a", .lenient_date = true};
};

Bound bind(const ConstantsOptions& options, BindContext& context) {
  const bool kettle = context.conventions().kettle;
  KettleReader reader(context.conventions());
  Schema fields = *context.input();
  std::vector<Value> values;
  for (const LiteralField& literal : options.fields) {
    if (literal.name.empty()) continue;
    require_type(literal);
    Field field = field_of(literal, context);
    if (kettle && !literal.empty_string && !literal.value.value_or("").empty()) {
      try {
        values.push_back(reader.read(*literal.value, field.type, literal.format));
      } catch (Error& error) {
        error.field(literal.name);
        throw;
      }
    } else {
      values.push_back(value_of(literal, field, context));
    }
    // Kettle reads the value by these symbols, and does not pass them on.
    if (kettle) {
      field.format.decimal = make_field("", field.type, context.conventions()).format.decimal;
      field.format.grouping = field.format.currency = "";
    }
    fields.add(std::move(field));
  }
  const SchemaPtr output = share(std::move(fields));
  return map_batches(output, [output, values](const Batch& batch, Output& out) {
    std::vector<Column> columns;
    columns.reserve(values.size());
    for (const Value& value : values) columns.push_back(Column::repeat(value, batch.rows()));
    out.emit(batch.extended(output, columns));
  });
}

void describe(StepSpec<ConstantsOptions>& step) {
  step.name = "constants";
  step.kettle = "Constant";
  step.family = "Fields";
  step.summary = "Adds fields that have the same value in every row.";
  step.example =
      "- constants:\n"
      "    - {name: source, value: web}\n"
      "    - {name: rate, type: decimal, value: 0.19}";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
