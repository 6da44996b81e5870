#include <algorithm>

#include "cli/command.h"
#include "cli/table.h"
#include "documents/yaml_schema.h"
#include "options/option_docs.h"
#include "sdk/entry.h"
#include "sdk/step.h"

namespace decant::cli {
namespace {

struct Listed {
  const ElementType* type;
  std::string_view kind;

  std::string kettle() const { return replace_all(type->kettle, "|", ", "); }
  std::vector<OptionDoc> options() const {
    const AnyOptions defaults = type->make_options();
    return option_docs(type->options_of(defaults));
  }
};

/// Steps by family, then job entries by theirs.
std::vector<Listed> all_types() {
  std::vector<Listed> all;
  for (const StepType* type : step_types()) all.push_back({type, "step"});
  for (const EntryType* type : entry_types()) all.push_back({type, "job entry"});
  std::ranges::stable_sort(all, {}, [](const Listed& each) {
    return std::tuple(each.kind != "step", each.type->family != "Jobs", each.type->family);
  });
  return all;
}

std::string listing() {
  Table table({{"Family"}, {"Type"}, {"In Kettle"}, {"What it does"}});
  for (const Listed& each : all_types()) {
    const std::string_view summary = each.type->summary;
    table.add(
        {std::string(each.type->family), std::string(each.type->name),
         split(each.type->kettle, "|").front(), std::string(summary.substr(0, summary.find(". ")))},
        100);
  }
  return table.render();
}

std::string description(const Listed& each) {
  std::string text = message("{} ({}{})\n\n{}\n\n  {}\n", each.type->name, each.kind,
                             each.kettle().empty() ? "" : "; in Kettle, " + each.kettle(),
                             each.type->summary, replace_all(each.type->example, "\n", "\n  "));
  for (const OptionDoc& option : each.options()) {
    const std::string otherwise = option.otherwise.empty() ? ""
                                  : option.otherwise == "required"
                                      ? " (required)"
                                      : " (default: " + option.otherwise + ")";
    text += message("\n{}: {}{}\n    {}", option.key, option.takes, otherwise, option.help);
  }
  return text + "\n";
}

std::string markdown() {
  const auto cell = [](const std::string& text) {
    return replace_all(replace_all(text, "|", "\\|"), "\n", "\\n");
  };
  std::string text =
      "# Steps and job entries\n\nMade by `decant steps --markdown`. [YAML pipelines](yaml.md) "
      "says "
      "where these go. The defaults are YAML's.\n";
  std::string_view family;
  for (const Listed& each : all_types()) {
    if (std::exchange(family, each.type->family) != family) text += message("\n## {}\n", family);
    const std::string twin = each.kettle().empty() ? "" : " In Kettle: " + each.kettle() + ".";
    text += message("\n### {}\n\n{}{}\n\n```yaml\n{}\n```\n", each.type->name, each.type->summary,
                    twin, each.type->example);
    const std::vector<OptionDoc> options = each.options();
    if (!options.empty()) text += "\n| Option | Takes | Default | Meaning |\n|---|---|---|---|\n";
    for (const OptionDoc& option : options) {
      text += message("| `{}` | {} | {} | {} |\n", option.key, option.takes, cell(option.otherwise),
                      cell(option.help));
    }
  }
  return text;
}

std::string descriptions_of(const std::string& name) {
  std::vector<std::string> found;
  std::vector<std::string> names;
  for (const Listed& each : all_types()) {
    if (each.type->is_called(name, Syntax::Yaml) || each.type->is_called(name, Syntax::Kettle)) {
      found.push_back(description(each));
    }
    names.insert(names.end(),
                 {std::string(each.type->name), split(each.type->kettle, "|").front()});
  }
  if (!found.empty()) return join(found, "\n");
  throw Error("unsupported_step", "decant has no step or job entry of type {}", name)
      .help(did_you_mean(name, names))
      .help("`decant steps` lists the types that it has");
}

int steps(const Arguments& arguments) {
  if (arguments.has("--schema")) {
    print(yaml_schema());
  } else if (arguments.has("--markdown")) {
    print(markdown());
  } else {
    print(arguments.operands().empty() ? listing() : descriptions_of(arguments.operands().front()));
  }
  return 0;
}

const bool registered = register_command({
    .name = "steps",
    .operands = "[TYPE]",
    .summary = "Lists the types of steps and job entries, or describes one",
    .most_operands = 1,
    .flags = {{"--schema", "", "Prints the JSON Schema of YAML pipelines"},
              {"--markdown", "", "Prints the reference of all types"}},
    .run = steps,
});

}  // namespace
}  // namespace decant::cli
