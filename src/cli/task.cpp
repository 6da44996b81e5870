#include <unistd.h>

#include "cli/command.h"
#include "cluster/task_process.h"

namespace decant::cli {
namespace {

int run_task(const Arguments& /*arguments*/) {
  if (::isatty(STDIN_FILENO) != 0)
    throw usage_error("Spark's executors start this command; see `decant run --spark`");
  return cluster::serve_task();
}

const bool registered = register_command({
    .name = "task",
    .summary = "Runs one task of a cluster; Spark's executors start it",
    .run = run_task,
});

}  // namespace
}  // namespace decant::cli
