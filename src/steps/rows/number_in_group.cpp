#include "sdk/step.h"
#include "sdk/whole_number.h"
#include "steps/rows/keys.h"
#include "steps/rows/new_fields.h"

namespace decant {
namespace {

struct NumberingOptions {
  std::vector<std::string> by;
  std::string field = "row_number";
  Text start = "1";
  Text increment = "1";
};

void declare(NumberingOptions& numbering, Options& options) {
  options.texts(numbering.by, "by")
      .xml("fields/field#name")
      .role(Role::InputField)
      .help("The numbers start again when one of these changes. By default, when any field does.");
  options.text(numbering.field, "field").xml("resultfieldName").help("The field for the number.");
  options.text(numbering.start, "start").help("The first number.");
  options.text(numbering.increment, "increment").help("What each row adds to it.");
}

class NumberInGroup : public Step {
 public:
  NumberInGroup(const NumberingOptions& options, SchemaPtr output, const BindContext& context)
      : output_(std::move(output)),
        keys_(indexes_or_all(*context.input(), options.by)),
        changes_(fields_at(*context.input(), keys_), context.conventions()),
        start_(whole_number(options.start, 1, "the first number", context)),
        increment_(whole_number(options.increment, 1, "the increment", context)) {}

  void consume(const Batch& batch, StepContext& context) override {
    if (output_->size() == batch.schema()->size()) return context.emit(batch);
    ColumnBuilder numbers(Type::Integer, batch.rows());
    for (const auto& change : changes_.next(columns_at(batch, keys_), batch.rows())) {
      count_up_to(change.row, numbers);
      last_.reset();
    }
    count_up_to(batch.rows(), numbers);
    context.emit(batch.extended(output_, std::vector{numbers.finish()}));
  }

 private:
  void count_up_to(size_t end, ColumnBuilder& numbers) {
    while (numbers.size() < end) {
      int64_t next = start_;
      if (last_ && __builtin_add_overflow(*last_, increment_, &next)) {
        throw Error("overflow", "the number after {} does not fit in an Integer", *last_);
      }
      numbers.append_integer(last_.emplace(next));
    }
  }

  SchemaPtr output_;
  Rows keys_;
  KeyChanges changes_;
  int64_t start_;
  int64_t increment_;
  std::optional<int64_t> last_;
};

Bound bind(const NumberingOptions& options, BindContext& context) {
  // Without a name, Kettle adds no field.
  const SchemaPtr output = options.field.empty()
                               ? context.input()
                               : extended(*context.input(), {new_counter(options.field, context)});
  return {output, std::make_unique<NumberInGroup>(options, output, context)};
}

void describe(StepSpec<NumberingOptions>& step) {
  step.name = "number_in_group";
  step.kettle = "FieldsChangeSequence";
  step.family = "Rows";
  step.summary = "Numbers rows, and starts again whenever their keys differ from the row before.";
  step.example = "- number_in_group: {by: order_id, field: line}";
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
