#include "cli/command.h"
#include "cli/table.h"
#include "plugins/loading.h"

namespace decant::cli {
namespace {

int list_plugins(const Arguments& /*arguments*/) {
  Table table({{"Plug-in"}, {"Version"}, {"Types"}, {"File"}});
  bool all_loaded = true;
  for (const plugins::Plugin& plugin : plugins::load_plugins()) {
    all_loaded &= !plugin.problem;
    const std::string types = plugin.problem ? "(refused)" : join(plugin.types, ", ");
    table.add({plugin.name, plugin.version, types, plugin.file}, 200);
  }
  if (table.empty()) {
    tell("No plug-ins. Name their files or folders in DECANT_PLUGINS.\n");
  } else {
    print(table.render());
  }
  return all_loaded ? 0 : kExitFailed;
}

const bool registered = register_command({
    .name = "plugins",
    .summary = "Lists the plug-ins, and fails if one was refused",
    .run = list_plugins,
});

}  // namespace
}  // namespace decant::cli
