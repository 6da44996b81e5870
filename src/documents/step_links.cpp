#include "documents/step_links.h"

#include "options/yaml_options.h"
#include "sdk/step.h"

namespace decant {

Links links_of(const graph::Step& step) {
  Links links;
  if (const StepType* type = find_step_type(step.type, step.syntax)) {
    std::vector<Diagnostic> reported_later;
    const AnyOptions values = type->read(step, reported_later);
    const Options options = type->options_of(values);
    links = {type->source, texts_with_role(options, Role::InfoStep),
             texts_with_role(options, Role::TargetStep)};
    // One that reads its documents from a field follows the step above it, like any other.
    if (links.infos.empty() && !texts_with_role(options, Role::InputField).empty()) {
      links.is_source = false;
    }
  }
  if (step.on_error) links.targets.push_back(step.on_error->target);
  return links;
}

}  // namespace decant
