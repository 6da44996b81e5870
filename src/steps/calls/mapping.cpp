#include <algorithm>

#include "sdk/inclusion.h"
#include "sdk/step.h"
#include "steps/calls/parameters.h"

namespace decant {
namespace {

struct Rename {
  std::string from;
  std::string to;
};

struct Stream {
  std::vector<Rename> renames;
  std::string outer;
  std::string inner;
  bool rename_back = false;
};

struct MappingOptions {
  Text file;
  std::vector<Stream> inputs;
  std::vector<Stream> outputs;
  PassedParameters parameters;
};

void declare_rename(Rename& rename, Options& options) {
  options.text(rename.from, "from").xml("parent").required().help("The field as it arrives.");
  options.text(rename.to, "to").xml("child").required().help("Its new name.");
}

void declare_input(Stream& stream, Options& options) {
  options.text(stream.outer, "from")
      .xml("input_step")
      .role(Role::InfoStep)
      .help("The step whose rows go in. By default, all that no other input names.");
  options.text(stream.inner, "to")
      .xml("output_step")
      .help("The `mapping_input` step that gets them, if there are several.");
  options.list(stream.renames, "rename", declare_rename)
      .xml("connector")
      .help("Fields that have other names inside.");
  options.flag(stream.rename_back, "rename_back")
      .xml("rename_on_output")
      .help("Gives them their old names as they come out.");
  options.passes_over("main_path|description");
}

void declare_output(Stream& stream, Options& options) {
  options.text(stream.outer, "to")
      .xml("output_step")
      .role(Role::TargetStep)
      .help("The step that gets the rows. By default, all that no other output names.");
  options.text(stream.inner, "from")
      .xml("input_step")
      .help("The `mapping_output` step that gives them, if there are several.");
  options.list(stream.renames, "rename", declare_rename)
      .xml("connector")
      .help("Fields that have other names outside.");
  options.passes_over("main_path|description|rename_on_output");
}

/// Files from before Kettle 3 have one list of names for each side.
void read_old_layout(const Node& step, MappingOptions& mapping) {
  if (step.find("mappings") != nullptr) return;
  mapping.parameters.pass_others = true;
  mapping.inputs = mapping.outputs = {Stream()};
  for (const Node* pair : step.find_all("input/connector")) {
    mapping.inputs[0].renames.push_back({pair->text_at("field"), pair->text_at("mapping")});
  }
  for (const Node* pair : step.find_all("output/connector")) {
    mapping.outputs[0].renames.push_back({pair->text_at("mapping"), pair->text_at("field")});
  }
}

void declare(MappingOptions& mapping, Options& options) {
  declare_callee(mapping.file, kCalledTransformation, options);
  options.list(mapping.inputs, "inputs", declare_input)
      .xml("mappings/input/mapping")
      .help("The streams that go in. By default, all rows go to its one `mapping_input`.");
  options.list(mapping.outputs, "outputs", declare_output)
      .xml("mappings/output/mapping")
      .help("The streams that come out. By default, the rows of its one `mapping_output`.");
  declare_fixed_parameters(mapping.parameters, options);
  options.after_kettle([&mapping](const Node& step) { read_old_layout(step, mapping); });
  options.passes_over("allow_multiple_input|allow_multiple_output|input|output");
}

std::vector<std::string> steps_of_type(const graph::Transformation& inner, std::string_view name) {
  std::vector<std::string> names;
  for (const graph::Step& step : inner.steps) {
    const StepType* type = find_step_type(step.type, step.syntax);
    if (type != nullptr && type->name == name && step.drawn) names.push_back(step.name);
  }
  return names;
}

std::string inner_step(const Stream& stream, const std::vector<std::string>& candidates,
                       std::string_view type, const graph::Transformation& inner) {
  for (const std::string& name : candidates) {
    if (equals_ignoring_case(name, stream.inner)) return name;
  }
  if (candidates.size() == 1) return candidates.front();
  if (candidates.empty()) throw Error("unknown_step", "{} has no {} step", inner.file, type);
  throw Error("unknown_step", "{} has several {} steps, and none is chosen", inner.file, type)
      .help("name one of " + join(candidates, ", "));
}

SchemaPtr renamed(const Schema& schema, const std::vector<Rename>& renames, bool must_exist) {
  std::vector<Field> fields = schema.fields();
  for (const Rename& rename : renames) {
    const auto field = std::ranges::find_if(
        fields, [&](const Field& each) { return equals_ignoring_case(each.name, rename.from); });
    if (field != fields.end()) {
      field->name = rename.to;
    } else if (must_exist && !fields.empty() && !schema.find(rename.to)) {
      Schema(fields).index(rename.from);
    }
  }
  return share(Schema(std::move(fields)));
}

Inclusion include(const void* values, const Scope& scope) {
  MappingOptions options = *static_cast<const MappingOptions*>(values);
  const auto inner = std::make_shared<graph::Transformation>(
      std::get<graph::Transformation>(open_callee(options.file, kCalledTransformation, scope)));
  const Child child = child_with(options.parameters, *inner, nullptr, scope);
  Inclusion inclusion{inner, child.variables, child.parameters};

  const std::vector<std::string> entrances = steps_of_type(*inner, "mapping_input");
  const std::vector<std::string> exits = steps_of_type(*inner, "mapping_output");
  if (options.inputs.empty() && !entrances.empty()) options.inputs.emplace_back();
  if (options.outputs.empty() && exits.size() == 1) options.outputs.emplace_back();

  std::vector<Rename> undone;
  for (const Stream& stream : options.inputs) {
    inclusion.inputs.push_back({stream.outer,
                                inner_step(stream, entrances, "mapping input", *inner),
                                [renames = stream.renames](const Schema& fields) {
                                  return renamed(fields, renames, true);
                                }});
    for (const Rename& rename : stream.renames) {
      if (stream.rename_back) undone.push_back({rename.to, rename.from});
    }
  }
  const bool insists = !scope.conventions().kettle;
  for (const Stream& stream : options.outputs) {
    inclusion.outputs.push_back({stream.outer, inner_step(stream, exits, "mapping output", *inner),
                                 [undone, insists, renames = stream.renames](const Schema& fields) {
                                   return renamed(*renamed(fields, undone, false), renames,
                                                  insists);
                                 }});
  }
  return inclusion;
}

/// Only `decant check` binds this step, and it checks the other file by itself.
Bound bind(const MappingOptions& /*options*/, BindContext& /*context*/) { return {}; }

std::vector<Call> check(const MappingOptions& options, const Scope& scope) {
  return {locate(options.file, kCalledTransformation, scope)};
}

void describe(StepSpec<MappingOptions>& step) {
  step.name = "mapping";
  step.kettle = "Mapping|SimpleMapping";
  step.family = "Other files";
  step.summary = "Sends its rows through the steps of another transformation.";
  step.example =
      "- mapping:\n"
      "    file: clean_address.yaml\n"
      "    parameters: {name: COUNTRY, value: DE}";
  step.implement(declare, bind);
  step.include = include;
  step.checked_by(check);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
