#include <cstdlib>

#include "cli/interrupt.h"
#include "cli/project_flags.h"
#include "sqoop/tool.h"

namespace decant::cli {
namespace {

int run_sqoop(const Arguments& arguments) {
  const char* memory = std::getenv("DECANT_MEMORY");
  const auto runtime =
      make_runtime(project_of(".", Arguments(std::vector<std::string>())),
                   memory != nullptr ? std::optional<std::string>(memory) : std::nullopt);
  return sqoop::run_sqoop(
      arguments.operands(),
      {.runtime = *runtime, .stop = stop_on_interrupt(), .print = print, .tell = tell});
}

const bool registered = register_command({
    .name = "sqoop",
    .operands = "TOOL [FLAG]...",
    .summary = "Imports and exports with the flags, files and exit codes of Apache Sqoop",
    .takes_raw_words = true,
    .run = run_sqoop,
});

}  // namespace
}  // namespace decant::cli
