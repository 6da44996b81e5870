#include "base/plain_file.h"
#include "cli/capture.h"
#include "cli/launch.h"
#include "cli/project_flags.h"
#include "documents/kettle_settings.h"

namespace decant::cli {
namespace {

CommitMode commit_mode_of(const Arguments& arguments) {
  const std::string mode = arguments.value("--commit").value_or("end");
  if (mode != "end" && mode != "kettle") throw usage_error("--commit takes end or kettle");
  return mode == "end" ? CommitMode::AtEnd : CommitMode::Kettle;
}

Status load_and_run(const Arguments& arguments, Console& console) {
  const std::string& file = arguments.operands().front();
  const auto runtime = make_runtime(project_of(file, arguments), arguments.value("--memory"));
  runtime->commit = commit_mode_of(arguments);
  runtime->log_counts = !console.is_live();
  const AnyDocument document = open_document(file, runtime->project);
  const RowTap tap =
      arguments.has("--capture") ? capture_to(*arguments.value("--capture")) : RowTap();
  return run_document(document, *runtime, console,
                      {arguments.operands().begin() + 1, arguments.operands().end()}, tap);
}

int run(const Arguments& arguments) {
  Console console(log_level_of(arguments));
  std::optional<PlainFile> report;
  if (const auto path = arguments.value("--report")) report.emplace(*path);
  const auto write_report = [&](Status status) {
    if (report) report->write(console.to_json(arguments.operands().front(), status));
  };
  Status status = Status::Failed;
  try {
    status = load_and_run(arguments, console);
  } catch (const Error& error) {
    console.failure(error.diagnostic());
    write_report(status);
    throw;
  }
  write_report(status);
  return status == Status::Finished ? 0 : kExitFailed;
}

const bool registered = register_command({
    .name = "run",
    .operands = "FILE [ARGUMENT]...",
    .summary = "Runs a transformation or job: .ktr, .kjb or .yaml",
    .least_operands = 1,
    .most_operands = kAnyNumber,
    .flags = with_project_flags({
        {"--report", "OUT.json", "Writes the status, the time and each step's counts"},
        {"--capture", "OUT.jsonl", "Records the rows that each step writes"},
        {"--commit", "end|kettle", "Commits once at the end, or by each step's commit size"},
        kMemoryFlag,
        kLevelFlag,
    }),
    .run = run,
});

}  // namespace
}  // namespace decant::cli
