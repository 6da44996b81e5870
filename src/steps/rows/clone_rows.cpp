#include "sdk/step.h"
#include "sdk/whole_number.h"
#include "steps/rows/new_fields.h"
#include "values/conversion.h"

namespace decant {
namespace {

struct CloneOptions {
  Text clones = "1";
  bool from_field = false;
  std::string clones_field;
  bool flag = false;
  Text flag_field = "is_clone";
  bool number = false;
  Text number_field = "clone_number";
};

void declare(CloneOptions& clone, Options& options) {
  options.text(clone.clones, "clones").xml("nrclones").help("How many clones follow each row.");
  options.flag(clone.from_field, "from_field")
      .xml("nrcloneinfield")
      .help("Takes that number from `clones_field` instead.");
  options.input_field(clone.clones_field, "clones_field")
      .xml("nrclonefield")
      .help("The field that holds it, which must not be NULL.");
  options.flag(clone.flag, "flag").xml("addcloneflag").help("Adds whether a row is a clone.");
  options.text(clone.flag_field, "flag_field").xml("cloneflagfield").help("The field for that.");
  options.flag(clone.number, "number")
      .xml("addclonenum")
      .help("Adds a clone's number; the row itself has 0.");
  options.text(clone.number_field, "number_field").xml("clonenumfield").help("The field for that.");
}

class CloneRows : public Step {
 public:
  CloneRows(const CloneOptions& options, SchemaPtr output, const BindContext& context)
      : flag_(options.flag), number_(options.number), output_(std::move(output)) {
    if (options.from_field || (!options.clones_field.empty() && !context.conventions().kettle)) {
      field_ = context.input()->index(options.clones_field);
      to_integer_.emplace((*context.input())[field_], Type::Integer, context.conventions());
    } else {
      clones_ = whole_number(options.clones, 0, "the number of clones", context);
    }
  }

  void consume(const Batch& batch, StepContext& context) override {
    const Column counts = to_integer_ ? to_integer_->convert(batch.column(field_))
                                      : Column::repeat(Value::of_integer(clones_), batch.rows());
    RepeatedRows out(batch, output_, context.batch_rows(), context);
    for (size_t row = 0; row < batch.rows(); ++row) {
      if (counts.is_null(row)) {
        throw Error("bad_value", "the number of clones is NULL").field(batch.field(field_).name);
      }
      for (int64_t clone = 0; clone == 0 || clone <= counts.integer(row); ++clone) {
        if (flag_) out[0].append_boolean(clone > 0);
        if (number_) out[flag_ ? 1 : 0].append_integer(clone);
        out.end_row(row);
      }
    }
    out.flush();
  }

 private:
  bool flag_;
  bool number_;
  SchemaPtr output_;
  int64_t clones_ = 0;
  size_t field_ = 0;
  std::optional<Converter> to_integer_;
};

Bound bind(const CloneOptions& options, BindContext& context) {
  std::vector<Field> added;
  if (options.flag)
    added.push_back(new_field(context.resolve(options.flag_field), Type::Boolean, context));
  if (options.number)
    added.push_back(new_field(context.resolve(options.number_field), Type::Integer, context));
  const SchemaPtr output = extended(*context.input(), added);
  return {output, std::make_unique<CloneRows>(options, output, context)};
}

void describe(StepSpec<CloneOptions>& step) {
  step.name = "clone_rows";
  step.kettle = "CloneRow";
  step.family = "Rows";
  step.summary = "Follows each row with copies of it.";
  step.example = "- clone_rows: {clones: 2, number: true}";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
