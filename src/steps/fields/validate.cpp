#include <algorithm>
#include <set>

#include "sdk/step.h"
#include "steps/fields/validation.h"

namespace decant {
namespace {

Rejections joined_by_row(const Rejections& faults, const std::string& separator) {
  Rejections joined;
  for (const Rejection& fault : faults) {
    if (joined.empty() || joined.back().row != fault.row) {
      joined.push_back(fault);
      continue;
    }
    joined.back().message += separator + fault.message;
    joined.back().field += separator + fault.field;
    joined.back().code += separator + fault.code;
    ++joined.back().count;
  }
  return joined;
}

class Validate : public Step {
 public:
  Validate(ValidateOptions options, BindContext& context) : options_(std::move(options)) {
    for (const ValidateOptions::Rule& rule : options_.rules) {
      try {
        validations_.emplace_back(rule, context);
        if (rule.allowed_step.empty() != rule.allowed_field.empty()) {
          throw Error("missing_option", "\"allowed_step\" and \"allowed_field\" need each other");
        }
      } catch (Error& error) {
        throw error.field(rule.field);
      }
    }
    // Kettle joins with Java's word for a missing text.
    if (options_.separator.empty() && context.conventions().kettle) options_.separator = "null";
  }

  void start(StepContext& context) override {
    for (const ValidateOptions::Rule& rule : options_.rules) {
      if (!rule.allowed_step.empty()) read_allowed_values(rule, context);
    }
  }

  void consume(const Batch& batch, StepContext& context) override {
    Rejections faults;
    std::vector<bool> failed(batch.rows());
    for (const Validation& validation : validations_)
      validation.test(batch, options_.all_faults, failed, faults);
    if (faults.empty()) return context.emit(batch);
    std::ranges::stable_sort(faults, {}, &Rejection::row);
    context.reject(batch, options_.one_row ? joined_by_row(faults, options_.separator) : faults);
    Rows passed;
    for (size_t row = 0; row < failed.size(); ++row) {
      if (!failed[row]) passed.push_back(row);
    }
    context.emit(batch.take(passed));
  }

 private:
  /// For all rules that name the same step. Kettle gives them all the first one's field.
  void read_allowed_values(const ValidateOptions::Rule& first, StepContext& context) {
    if (!steps_read_.insert(to_lower(first.allowed_step)).second) return;
    while (const std::optional<Batch> batch = context.read_info(first.allowed_step)) {
      for (size_t i = 0; i < validations_.size(); ++i) {
        const ValidateOptions::Rule& rule = options_.rules[i];
        if (!equals_ignoring_case(rule.allowed_step, first.allowed_step)) continue;
        const size_t index =
            batch->schema()->index((context.conventions().kettle ? first : rule).allowed_field);
        validations_[i].allow(batch->field(index), batch->column(index));
      }
    }
  }

  ValidateOptions options_;
  std::vector<Validation> validations_;
  std::set<std::string> steps_read_;
};

Bound bind(const ValidateOptions& options, BindContext& context) {
  return {context.input(), std::make_unique<Validate>(options, context)};
}

void describe(StepSpec<ValidateOptions>& step) {
  step.name = "validate";
  step.kettle = "Validator";
  step.family = "Fields";
  step.summary = "Rejects the rows whose fields break a rule.";
  step.example =
      "- validate:\n    - {field: id, required: true}\n    - {field: age, min: 0, max: 130}\n"
      "    - {field: status, allowed: [open, closed]}";
  step.row_wise = true;
  step.implement(declare_validate, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
