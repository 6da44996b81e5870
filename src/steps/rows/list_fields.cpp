#include "sdk/step.h"
#include "steps/rows/new_fields.h"

namespace decant {
namespace {

struct ListFieldsOptions {
  bool count = false;
  std::string count_field = "Rows";
};

void declare(ListFieldsOptions& list, Options& options) {
  options.flag(list.count, "count").xml("outputRowcount").help("Adds how many rows arrived.");
  options.text(list.count_field, "count_field")
      .xml("rowcountField")
      .help("The field for that number.");
}

int precision_of(const Field& field) {
  if (field.type == Type::Integer || field.type == Type::Binary) return 0;
  if (field.type == Type::String || field.type == Type::Boolean) return -1;
  return field.format.precision;
}

class ListFields : public Step {
 public:
  ListFields(SchemaPtr output, bool counts) : output_(std::move(output)), counts_(counts) {}

  void consume(const Batch& batch, StepContext& /*context*/) override {
    rows_ += static_cast<int64_t>(batch.rows());
  }

  void finish(StepContext& context) override {
    // Kettle learns the fields from a row.
    if (rows_ == 0 && context.conventions().kettle) return;
    BatchBuilder out(output_);
    for (const Field& field : *context.input()) {
      std::vector<Value> values = {
          Value::of_integer(static_cast<int64_t>(out.rows()) + 1),
          Value::of_text(field.name),
          // Kettle's comment on a database's column is its label.
          field.native_type.empty() ? Value() : Value::of_text(field.name),
          Value::of_text(type_name(field.type)),
          Value::of_integer(field.format.length),
          Value::of_integer(precision_of(field)),
          field.origin.empty() ? Value() : Value::of_text(field.origin),
      };
      if (counts_) values.push_back(Value::of_integer(rows_));
      out.append_row(values);
    }
    context.emit(out.finish());
  }

 private:
  SchemaPtr output_;
  bool counts_;
  int64_t rows_ = 0;
};

Bound bind(const ListFieldsOptions& options, BindContext& context) {
  constexpr std::pair<const char*, Type> kFields[] = {
      {"Position", Type::Integer}, {"Fieldname", Type::String}, {"Comments", Type::String},
      {"Type", Type::String},      {"Length", Type::Integer},   {"Precision", Type::Integer},
      {"Origin", Type::String},
  };
  Schema fields;
  for (const auto& [name, type] : kFields) fields.add(new_field(name, type, context));
  if (options.count) fields.add(new_field(options.count_field, Type::Integer, context));
  const SchemaPtr output = share(std::move(fields));
  return {output, std::make_unique<ListFields>(output, options.count)};
}

void describe(StepSpec<ListFieldsOptions>& step) {
  step.name = "list_fields";
  step.kettle = "StepMetastructure";
  step.family = "Rows";
  step.summary =
      "Gives a row for each field of its input, with its position, name, type, size and origin.";
  step.example = "- list_fields:";
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
