#pragma once

#include "sdk/step.h"

namespace decant {

/// Adds the same values to each row or, where no hop leads to the step, makes one row of them.
/// `values` is called for each batch.
Bound add_values(const SchemaPtr& output, const BindContext& context,
                 std::function<std::vector<Value>(StepContext&)> values);

}  // namespace decant
