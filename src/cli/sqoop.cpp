#include <algorithm>
#include <cstdlib>

#include "cli/interrupt.h"
#include "cli/project_flags.h"
#include "cli/spark_flags.h"
#include "sqoop/tool.h"

namespace decant::cli {
namespace {

int run_sqoop(const Arguments& arguments) {
  const char* memory = std::getenv("DECANT_MEMORY");
  const auto runtime =
      make_runtime(project_of(".", Arguments(std::vector<std::string>())),
                   memory != nullptr ? std::optional<std::string>(memory) : std::nullopt);
  std::vector<std::string> words = arguments.operands();
  const Arguments spark = take_spark_flags(words);
  if (spark.has("--spark") && std::ranges::count(words, "--create") > 0) {
    throw usage_error("a saved job keeps no cluster").help("give --spark to `sqoop job --exec`");
  }
  use_cluster_for_old_tool(*runtime, spark);
  return sqoop::run_sqoop(
      words, {.runtime = *runtime, .stop = stop_on_interrupt(), .print = print, .tell = tell});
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
