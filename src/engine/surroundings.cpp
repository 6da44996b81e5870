#include "engine/surroundings.h"

#include <filesystem>

namespace decant {
namespace {

void set_internal_variables(const graph::Document& document, DocumentKind kind,
                            Variables& variables) {
  const auto file = std::filesystem::absolute(document.file).lexically_normal();
  std::string folder = file.parent_path().string();
  if (document.kettle_behaviour) folder = "file://" + replace_all(folder, "%", "%25");

  const std::string prefix =
      kind == DocumentKind::Job ? "Internal.Job." : "Internal.Transformation.";
  variables.set(prefix + "Name", document.name);
  variables.set(prefix + "Filename.Name", file.filename().string());
  variables.set(prefix + "Filename.Directory", folder);
  variables.set(prefix + "Repository.Directory", folder);
  variables.set("Internal.Entry.Current.Directory", folder);
  if (!variables.get("Internal.Job.Name")) {
    // Kettle's placeholders, for a transformation that no job runs.
    variables.set("Internal.Job.Name", "Parent Job Name");
    variables.set("Internal.Job.Filename.Name", "Parent Job Filename");
    variables.set("Internal.Job.Filename.Directory", "Parent Job File Directory");
    variables.set("Internal.Job.Repository.Directory", "Parent Job Repository Directory");
  }
}

}  // namespace

Surroundings enter(const graph::Document& document, DocumentKind kind,
                   const graph::Project& project, Variables inherited,
                   const Variables::Map& parameters) {
  Variables variables =
      document.kettle_behaviour ? std::move(inherited) : inherited.over_environment();
  set_internal_variables(document, kind, variables);
  for (const graph::Parameter& parameter : document.parameters) {
    const auto given = parameters.find(parameter.name);
    // In Kettle an empty value means the default, and a default hides an inherited variable.
    if (given != parameters.end() && !(given->second.empty() && document.kettle_behaviour)) {
      variables.set(parameter.name, given->second);
    } else if (parameter.default_value == "${" + parameter.name + "}") {
      // It asks for the inherited variable. Kettle would report an endless loop.
      continue;
    } else if (document.kettle_behaviour || !variables.get(parameter.name)) {
      variables.set(parameter.name, parameter.default_value);
    }
  }
  return {.project = &project,
          .document = &document,
          .name = document.name,
          .variables = variables,
          .conventions = conventions_of(document, project, variables)};
}

void enter_step_copy(Surroundings& step, int copy, int copies) {
  step.variables.set("Internal.Step.Name", step.name);
  step.variables.set("Internal.Step.CopyNr", std::to_string(copy));
  step.variables.set("Internal.Step.Unique.Number", std::to_string(copy));
  step.variables.set("Internal.Step.Unique.Count", std::to_string(copies));
}

}  // namespace decant
