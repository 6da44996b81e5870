#include <algorithm>
#include <map>

#include "base/cancellation.h"
#include "files/staging.h"
#include "options/injection.h"
#include "options/yaml_options.h"
#include "sdk/children.h"
#include "sdk/step.h"
#include "steps/calls/declared_fields.h"
#include "steps/calls/injected_tags.h"
#include "steps/calls/parameters.h"
#include "values/conversion.h"

namespace decant {
namespace {

struct InjectOptions {
  struct Setting {
    std::string step;
    std::string option;
    std::string source;
    std::string value;
  };

  Text file;
  std::vector<Setting> settings;
  std::string read_from;
  std::vector<DeclaredField> fields;
  std::string stream_from;
  std::string stream_to;
  Text save_as;
  bool runs = true;
};

void declare_setting(InjectOptions::Setting& setting, Options& options) {
  options.text(setting.step, "step")
      .xml("target_step_name")
      .required()
      .help("The template's step.");
  options.text(setting.option, "option")
      .xml("target_attribute_key")
      .required()
      .help("Its option, such as `file` or `fields.name`, or Kettle's key for it.");
  options.text(setting.source, "from")
      .xml("source_step")
      .role(Role::InfoStep)
      .help("The step here whose rows hold the values: one row for each item of a list.");
  options.text(setting.value, "value")
      .xml("source_field")
      .help("The field of those rows; without `from`, the value itself.");
  options.passes_over("target_detail");
}

void declare_output_field(DeclaredField& field, Options& options) {
  options.text(field.name, "name").xml("source_output_field_name").required().help("The field.");
  options.choice(field.type, "type", kTypeOrNoneChoices)
      .xml("source_output_field_type")
      .forgiving()
      .help("Its type.");
  options.passes_over("source_output_field_length|source_output_field_precision");
}

void declare(InjectOptions& inject, Options& options) {
  declare_callee(inject.file, kCalledTransformation, options);
  options.list(inject.settings, "set", declare_setting)
      .xml("mappings/mapping")
      .help("The options to fill in.");
  options.text(inject.read_from, "read_from")
      .xml("source_step")
      .help("The template's step whose rows become this step's.");
  options.list(inject.fields, "fields", declare_output_field)
      .xml("source_output_fields/source_output_field")
      .help("The fields to assume when it gives no rows.");
  options.text(inject.stream_from, "stream_from")
      .xml("stream_source_step")
      .role(Role::InfoStep)
      .help("The step here whose rows flow into the template.");
  options.text(inject.stream_to, "stream_to")
      .xml("stream_target_step")
      .help("The template's step that gets them.");
  options.text(inject.save_as, "save_as")
      .xml("target_file")
      .role(Role::Path)
      .help("Writes the filled-in transformation to this .ktr or .yaml file.");
  options.flag(inject.runs, "run").xml("no_execution").inverted().help("Runs it.");
}

graph::Step& step_named(graph::Transformation& transformation, const std::string& name) {
  std::vector<std::string> names;
  for (graph::Step& step : transformation.steps) {
    if (equals_ignoring_case(step.name, name)) return step;
    names.push_back(step.name);
  }
  throw Error("unknown_step", "{} has no step \"{}\"", transformation.file, name)
      .help(did_you_mean(name, names));
}

/// Lets `change` at a step's options, and keeps what it leaves. The run reports an unknown type.
void edit(graph::Step& step, const std::function<void(const Options&)>& change) {
  const StepType* type = find_step_type(step.type, step.syntax);
  if (type == nullptr) return;
  std::vector<Diagnostic> problems;
  const AnyOptions values = type->read(step, problems);
  for (const Diagnostic& problem : problems) {
    // What a template leaves out may be what is injected.
    if (problem.code != "missing_option") throw Error(problem);
  }
  const Options options = type->options_of(values);
  try {
    change(options);
  } catch (Error& error) {
    error.note(message("in step \"{}\" of {}", step.name, step.location.file));
    throw;
  }
  step.settings = write_yaml(options, all_as_yaml(type->options_of(type->make_options())));
  step.type = type->name;
  step.syntax = Syntax::Yaml;
}

/// The settings for a step that name its options, and not its tags.
std::vector<InjectOptions::Setting> option_settings(const InjectOptions& options,
                                                    const graph::Step& step) {
  std::vector<InjectOptions::Setting> own;
  for (const auto& setting : options.settings) {
    if (equals_ignoring_case(setting.step, step.name) && !names_a_tag(step, setting.option)) {
      own.push_back(setting);
    }
  }
  return own;
}

graph::Transformation open_template(const InjectOptions& options, const Scope& scope) {
  return std::get<graph::Transformation>(open_callee(options.file, kCalledTransformation, scope));
}

class Inject : public Step {
 public:
  explicit Inject(const InjectOptions& options) : options_(options) {}

  void finish(StepContext& context) override {
    graph::Transformation filled = open_template(options_, context);
    for (const auto& setting : options_.settings) {
      graph::Step& step = step_named(filled, setting.step);
      if (names_a_tag(step, setting.option))
        inject_tag(step, setting.option, values_of(setting, context));
    }
    for (graph::Step& step : filled.steps) fill_options(step, context);
    if (!options_.save_as.empty()) save(filled, context);
    if (options_.runs) run(filled, context);
  }

 private:
  std::vector<std::string> values_of(const InjectOptions::Setting& setting, StepContext& context) {
    if (setting.source.empty()) return {setting.value};
    const auto [rows, is_new] = sources_.try_emplace(to_lower(setting.source));
    while (const auto batch = is_new ? context.read_info(setting.source) : std::nullopt) {
      rows->second.push_back(*batch);
    }
    std::vector<std::string> values;
    for (const Batch& batch : rows->second) {
      const size_t index = batch.schema()->index(setting.value);
      Field plain = batch.field(index);
      if (plain.type == Type::Integer) plain.format = {.mask = "0"};
      const Column texts = TextPrinter(plain, context.conventions()).print(batch.column(index));
      for (size_t row = 0; row < texts.size(); ++row) values.emplace_back(texts.text(row));
    }
    return values;
  }

  void fill_options(graph::Step& step, StepContext& context) {
    std::vector<InjectOptions::Setting> own = option_settings(options_, step);
    if (own.empty()) return;
    // Constants come last, since they go to every item that rows have made.
    std::ranges::stable_partition(own, [](const auto& setting) { return !setting.source.empty(); });
    edit(step, [&](const Options& options) {
      for (const auto& setting : own) {
        if (setting.source.empty()) {
          inject_constant(options, setting.option, setting.value);
        } else {
          inject_rows(options, setting.option, values_of(setting, context));
        }
      }
    });
  }

  void save(graph::Transformation filled, StepContext& context) const {
    const std::string path = context.path(options_.save_as);
    filled.name = file_stem(path);
    const auto file = context.staging().open(path, files::Staging::Mode::Replace, false);
    file->write(document_text(filled, syntax_of(path)));
    file->close();
  }

  void run(graph::Transformation& filled, StepContext& context) const {
    ChildStreams streams;
    bool gave_rows = false;
    if (!options_.read_from.empty()) {
      streams.tapped_step = step_named(filled, options_.read_from).name;
      streams.take = [&](const Batch& batch) {
        gave_rows = true;
        context.emit(batch);
      };
    }
    if (!options_.stream_from.empty() && !options_.stream_to.empty()) {
      streams.fed_step = step_named(filled, options_.stream_to).name;
      streams.next = [&] { return context.read_info(options_.stream_from); };
    }
    const Result result =
        context.children().run(filled, child_with({}, filled, nullptr, context), streams);
    throw_if_stopped(context.stop());
    if (!result.success) throw Error("child_failed", "{} failed", filled.file);
    context.cannot_undo("ran " + filled.file);
    context.count({.input = result.counts.input, .output = result.counts.output});
    if (!gave_rows) context.emit(Batch(schema_of(options_.fields, context.conventions())));
  }

  const InjectOptions& options_;
  std::map<std::string, std::vector<Batch>> sources_;
};

Bound bind(const InjectOptions& options, BindContext& /*context*/) {
  return {nullptr, std::make_unique<Inject>(options)};
}

std::vector<Call> check(const InjectOptions& options, const Scope& scope) {
  const Call call = locate(options.file, kCalledTransformation, scope);
  if (!call.found) return {call};
  graph::Transformation filled = open_template(options, scope);
  for (const auto& setting : options.settings) step_named(filled, setting.step);
  for (graph::Step& step : filled.steps) {
    for (const auto& setting : option_settings(options, step)) {
      edit(step, [&](const Options& declared) { check_injection_key(declared, setting.option); });
    }
  }
  // A template is not meant to run as it stands, so only its types are looked at.
  for (const graph::Step& step : filled.steps) {
    if (find_step_type(step.type, step.syntax) == nullptr) return {call};
  }
  return {};
}

void describe(StepSpec<InjectOptions>& step) {
  step.name = "inject";
  step.kettle = "MetaInject";
  step.family = "Other files";
  step.summary = "Fills in the options of a template transformation from rows, and runs it.";
  step.example =
      "- inject:\n"
      "    file: load_template.yaml\n"
      "    set:\n"
      "      - {step: read, option: file, value: staff.csv}\n"
      "      - {step: read, option: fields.name, from: layout, value: column_name}";
  step.any_fields = true;
  step.side_effects = true;
  step.runs_children = true;
  step.filters = true;
  step.implement(declare, bind);
  step.checked_by(check);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
