#pragma once

#include "cluster/channel.h"

namespace decant::cluster {

/// Gives the frames of an input, and nothing at their end.
using FrameSource = std::function<std::optional<std::string>()>;

/// What one TaskStep works with. All of it outlives the task's run.
struct TaskPlace {
  const TaskStep& step;
  size_t number;
  const Task& task;
  FrameSource input;
  FrameSink output;
  StepReport& report;
};

/// Binds a step in any role but Own. `type` and `options` are those of the step that it is made
/// for; an Input, a CopyPart and an Output without keys have none.
Bound bind_role(const TaskPlace& place, const StepType* type, const void* options,
                BindContext& context);

}  // namespace decant::cluster
