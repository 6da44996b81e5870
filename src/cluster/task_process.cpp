#include "cluster/task_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "cluster/pipe.h"
#include "cluster/task.h"

namespace decant::cluster {
namespace {

/// In the place of an input's number, or before the report.
constexpr int64_t kEnd = -1;
constexpr int kWorthARetry = 75;

Error executor_has_gone() { return {"cluster", "the executor has closed its pipe to this task"}; }

std::optional<std::pair<size_t, std::string>> receive() {
  const std::optional<int64_t> input = read_number(STDIN_FILENO);
  std::optional<std::string> bytes = read_text(STDIN_FILENO);
  if (!input || !bytes) throw executor_has_gone();
  if (*input == kEnd) return std::nullopt;
  return std::pair(*input, std::move(*bytes));
}

void send(int64_t kind, std::string_view bytes) {
  static std::mutex sending;
  const std::scoped_lock lock(sending);
  Wire start;
  start.put(kind);
  start.put(std::ssize(bytes));
  if (!write_all(STDOUT_FILENO, start.written()) || !write_all(STDOUT_FILENO, bytes))
    throw executor_has_gone();
}

void take_over(const TaskSurroundings& around) {
  files::hdfs::Settings::take_over(around.hadoop);
  const Variables own = Variables().over_environment();
  for (const auto& [name, value] : own.all()) {
    if (is_client_setting(name)) ::unsetenv(name.c_str());
  }
  for (const auto& [name, value] : around.environment) ::setenv(name.c_str(), value.c_str(), 1);
  // Where the driver's folder is missing, a relative path is found not to be shared.
  std::ignore = ::chdir(around.working_folder.c_str());
}

}  // namespace

int serve_task() {
  constexpr int kPipeBytes = 1 << 20;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int pipe : {STDIN_FILENO, STDOUT_FILENO}) ::fcntl(pipe, F_SETPIPE_SZ, kPipeBytes);
  const auto stage = from_wire<Stage>(receive().value().second);
  const auto task = from_wire<Task>(receive().value().second);
  take_over(stage.around);
  const TaskReport report =
      run_task(stage, task, receive, [](const std::string& frame) { send(0, frame); }, {});
  send(kEnd, to_wire(report));
  if (!report.failure) return 0;
  // Spark's pages show this, so it holds no value of a row.
  const std::string& code = report.failure->code;
  std::fputs(message("the error \"{}\"", code).c_str(), stderr);
  return code == "connection" || code == "io" || code == "network" || code == "not_shared"
             ? kWorthARetry
             : 0;
}

}  // namespace decant::cluster
