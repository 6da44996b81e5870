#include "plugins/loading.h"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/environment.h"
#include "base/home.h"
#include "plugins/host.h"
#include "plugins/plugin_step.h"
#include "sdk/entry.h"

namespace decant::plugins {
namespace {

namespace fs = std::filesystem;

/// What a type's views and functions point to.
struct Described {
  Declaration declaration;
  std::string example;
};

void describe(const DecantType& given, ElementType& type) {
  const auto described =
      std::make_shared<Described>(Declaration(given.options), std::string("- ") + given.name + ":");
  type.name = given.name;
  type.kettle = given.kettle_id != nullptr ? given.kettle_id : "";
  type.summary = given.summary != nullptr ? given.summary : "";
  type.example = described->example;
  type.make_options = [described] { return std::make_shared<Values>(described->declaration); };
  type.declare_options = [](void* values, Options& options) {
    static_cast<Values*>(values)->declare(options);
  };
}

StepType type_of(const DecantStep& step) {
  if (step.bind == nullptr) throw Error("bad_plugin", "its step {} cannot bind", step.type.name);
  StepType type;
  describe(step.type, type);
  type.family = "Plug-ins";
  type.source = (step.flags & DECANT_SOURCE) != 0;
  type.side_effects = (step.flags & DECANT_SIDE_EFFECTS) != 0;
  type.row_wise = (step.flags & DECANT_ROW_WISE) != 0 && !type.side_effects;
  type.filters = true;
  type.bind = [&step](const void* values, BindContext& context) {
    return bind_plugin_step(step, *static_cast<const Values*>(values), context);
  };
  return type;
}

EntryType type_of(const DecantEntry& entry) {
  if (entry.run == nullptr) throw Error("bad_plugin", "its entry {} cannot run", entry.type.name);
  EntryType type;
  describe(entry.type, type);
  type.family = "Jobs";
  type.run = [&entry](const void* values, EntryContext& context, Result& result) {
    Host host(*static_cast<const Values*>(values), context);
    host.on_variable = [&](const char* name, const char* value) {
      context.set_variable(name, value, VariableScope::Parent);
    };
    int success = 1;
    host.conclude(entry.run(&host, &success));
    result.success = success != 0;
  };
  return type;
}

template <typename Given, typename Kind>
std::vector<Kind> types_of(const Given* given, const Kind* (*find)(std::string_view, Syntax)) {
  std::vector<Kind> types;
  for (; given != nullptr && given->type.name != nullptr; ++given) {
    Kind type = type_of(*given);
    for (const auto& [name, syntax] :
         {std::pair{type.name, Syntax::Yaml}, {type.kettle, Syntax::Kettle}}) {
      const auto has_it = [&](const Kind& other) { return other.is_called(name, syntax); };
      if (find(name, syntax) != nullptr || std::ranges::any_of(types, has_it)) {
        throw Error("bad_plugin", "there is a type {} already", name);
      }
    }
    types.push_back(std::move(type));
  }
  return types;
}

const DecantPlugin& open_library(const std::string& file) {
  // It is never closed, since its types stay registered.
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw Error("bad_plugin", "{}", dlerror());
  const auto entry = reinterpret_cast<decltype(&decant_plugin)>(dlsym(library, "decant_plugin"));
  const DecantPlugin* plugin = entry != nullptr ? entry() : nullptr;
  if (plugin == nullptr) throw Error("bad_plugin", "it has no function decant_plugin");
  if (plugin->plugin_version != DECANT_PLUGIN_VERSION) {
    throw Error("bad_plugin", "it was built for plug-in version {}, and this decant has version {}",
                plugin->plugin_version, DECANT_PLUGIN_VERSION)
        .help("build it again with this decant's plugin.h");
  }
  return *plugin;
}

Plugin load(const std::string& file) {
  Plugin plugin{.file = file};
  try {
    const DecantPlugin& given = open_library(file);
    plugin.name = given.name != nullptr ? given.name : "";
    plugin.version = given.version != nullptr ? given.version : "";
    std::vector<StepType> steps = types_of(given.steps, find_step_type);
    std::vector<EntryType> entries = types_of(given.entries, find_entry_type);
    for (StepType& type : steps) {
      plugin.types.emplace_back(type.name);
      add_step_type(std::move(type));
    }
    for (EntryType& type : entries) {
      plugin.types.emplace_back(type.name);
      add_entry_type(std::move(type));
    }
  } catch (Error& error) {
    plugin.problem = error.at({file}).diagnostic();
    plugin.problem->severity = Severity::Warning;
    plugin.problem->message.insert(0, "a plug-in is not loaded: ");
  }
  return plugin;
}

std::set<fs::path> library_files() {
  std::vector<std::string> places = split(environment_value("DECANT_PLUGINS"), ":");
  std::erase(places, "");
  std::error_code unreadable;
  const std::optional<std::string> home = home_folder();
  if (home && fs::is_directory(*home + "/plugins", unreadable))
    places.push_back(*home + "/plugins");

  std::set<fs::path> files;
  for (const std::string& place : places) {
    const fs::path path = fs::weakly_canonical(fs::absolute(place), unreadable);
    if (!fs::is_directory(path, unreadable)) files.insert(path);
    for (const fs::directory_entry& entry : fs::directory_iterator(path, unreadable)) {
      const fs::path& file = entry.path();
      if (file.extension() == ".so") files.insert(fs::weakly_canonical(file, unreadable));
    }
  }
  return files;
}

}  // namespace

const std::vector<Plugin>& load_plugins() {
  static const std::vector<Plugin> plugins = [] {
    std::vector<Plugin> loaded;
    for (const fs::path& file : library_files()) loaded.push_back(load(file));
    return loaded;
  }();
  return plugins;
}

}  // namespace decant::plugins
