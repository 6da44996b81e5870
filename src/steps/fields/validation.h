#pragma once

#include "sdk/step_context.h"
#include "steps/fields/validate_options.h"

namespace decant {

/// One rule of the `validate` step, bound to its field. Any thread may test with it.
class Validation {
 public:
  Validation(const ValidateOptions::Rule& rule, const BindContext& context);

  /// Makes the field's values be among those given. The first call says what field they are of.
  void allow(const Field& field, const Column& values);
  /// Appends a rejection for each test that a row fails, in Kettle's order and
  /// words. Unless `all` is set, there is only one for a row, and `failed` says which have one.
  void test(const Batch& batch, bool all, std::vector<bool>& failed, Rejections& faults) const;

 private:
  struct Plan;
  std::shared_ptr<Plan> plan_;
};

}  // namespace decant
