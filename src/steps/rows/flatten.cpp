#include <algorithm>

#include "sdk/step.h"
#include "steps/rows/keys.h"
#include "steps/rows/new_fields.h"

namespace decant {
namespace {

struct FlattenOptions {
  std::string field;
  std::vector<std::string> into;
};

void declare(FlattenOptions& flatten, Options& options) {
  options.input_field(flatten.field, "field")
      .xml("field_name")
      .required()
      .help("The field whose values are spread.");
  options.texts(flatten.into, "into")
      .xml("fields/field#name")
      .required()
      .help(
          "A new field for each of the rows that become one. The other fields come from the last "
          "of them.");
}

class Flatten : public Step {
 public:
  Flatten(const FlattenOptions& options, const BindContext& context)
      : field_(context.input()->index(options.field)),
        width_(options.into.size()),
        kept_(indexes_except(*context.input(), {field_})),
        kept_fields_(share(Schema(fields_at(*context.input(), kept_)))) {
    std::vector<Field> added;
    added.reserve(width_);
    for (const std::string& name : options.into)
      added.push_back(copy_of((*context.input())[field_], name, context));
    output_ = extended(*kept_fields_, added);
  }

  const SchemaPtr& output() const { return output_; }

  void consume(const Batch& batch, StepContext& context) override {
    waiting_.add(batch);
    if (waiting_.rows() < width_) return;
    const Batch rows = Batch::concatenate(waiting_.take());
    const size_t whole = rows.rows() / width_ * width_;
    context.emit(flattened(rows.slice(0, whole)));
    waiting_.add(rows.slice(whole, rows.rows() - whole));
  }

  void finish(StepContext& context) override {
    if (waiting_.rows() > 0) context.emit(flattened(Batch::concatenate(waiting_.take())));
  }

 private:
  Batch flattened(const Batch& batch) const {
    Rows lasts;
    std::vector<Rows> sources(width_);
    for (size_t first = 0; first < batch.rows(); first += width_) {
      lasts.push_back(std::min(first + width_, batch.rows()) - 1);
      for (size_t i = 0; i < width_; ++i)
        sources[i].push_back(first + i < batch.rows() ? first + i : kNoRow);
    }
    std::vector<Column> columns;
    columns.reserve(width_);
    for (const Rows& rows : sources) columns.push_back(batch.stored()[field_].take(rows));
    return batch.selected(kept_fields_, kept_).take(lasts).extended(output_, columns);
  }

  size_t field_;
  size_t width_;
  Rows kept_;
  SchemaPtr kept_fields_;
  SchemaPtr output_;
  BatchPile waiting_;
};

Bound bind(const FlattenOptions& options, BindContext& context) {
  auto step = std::make_unique<Flatten>(options, context);
  if (options.into.empty()) throw Error("missing_option", "no new field is named");
  return {step->output(), std::move(step)};
}

void describe(StepSpec<FlattenOptions>& step) {
  step.name = "flatten";
  step.kettle = "Flattener|Flatterner";
  step.family = "Rows";
  step.summary = "Makes one row of every so many, with their values of one field side by side.";
  step.example = "- flatten: {field: line, into: [name, street, city]}";
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
