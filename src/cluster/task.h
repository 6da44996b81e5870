#pragma once

#include <stop_token>

#include "cluster/channel.h"

namespace decant::cluster {

/// Gives the frames of all inputs with their numbers, one input after another, and then nothing.
using TaskInput = std::function<std::optional<std::pair<size_t, std::string>>()>;

/// Runs a stage's steps on one task's rows, on the ordinary engine. A failure is in the report.
TaskReport run_task(const Stage& stage, const Task& task, const TaskInput& input,
                    const FrameSink& output, const std::stop_token& stop);

}  // namespace decant::cluster
