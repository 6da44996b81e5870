#pragma once

#include "plugins/plugin_options.h"
#include "sdk/step.h"

namespace decant::plugins {

Bound bind_plugin_step(const DecantStep& step, const Values& values, BindContext& context);

}  // namespace decant::plugins
