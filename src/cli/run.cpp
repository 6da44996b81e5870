#include <algorithm>

#include "base/plain_file.h"
#include "base/secrets.h"
#include "check/survey.h"
#include "cli/capture.h"
#include "cli/launch.h"
#include "cli/project_flags.h"
#include "cli/spark_flags.h"
#include "cluster/explain.h"
#include "documents/kettle_settings.h"
#include "trial/trial.h"

namespace decant::cli {
namespace {

CommitMode commit_mode_of(const Arguments& arguments) {
  const std::string mode = arguments.value("--commit").value_or("end");
  if (mode != "end" && mode != "kettle") throw usage_error("--commit takes end or kettle");
  return mode == "end" ? CommitMode::AtEnd : CommitMode::Kettle;
}

/// A misspelt name would leave the run writing to the database that it was to be kept from.
void check_moved_connections(const Arguments& arguments, const graph::Project& project,
                             const Log& log) {
  if (!arguments.has("--connection")) return;
  std::vector<std::string> names;
  bool is_whole = true;
  for (const SurveyedFile& file :
       survey({arguments.operands().front()}, [&](const std::string&) { return project; })) {
    is_whole &= file.runnable() && file.lost_calls == 0;
    for (const std::string& name : file.connections) {
      names.push_back(project.variables.resolve(name));
      is_whole &= names.back().find("${") == std::string::npos ||
                  names.back().find(':') != std::string::npos;
    }
  }
  for (const graph::Connection& connection : project.connections) {
    if (!connection.location.file.empty()) names.push_back(connection.name);
  }
  std::erase_if(names, [](const std::string& name) { return name.find(':') != std::string::npos; });
  for (const auto& [name, url] : arguments.assignments("--connection")) {
    if (std::ranges::any_of(names, [&](auto& each) { return equals_ignoring_case(each, name); }))
      continue;
    // HBase's steps take this one without naming it.
    if (equals_ignoring_case(name, "hbase") && url.starts_with("hbase:")) continue;
    const std::string text =
        message("no file of this run is known to have a connection \"{}\"", name);
    if (is_whole) throw usage_error(text).help(did_you_mean(name, names));
    log.warn(text);
  }
}

Status report(const std::vector<trial::Finding>& findings) {
  for (const trial::Finding& finding : findings) print(without_secrets(trial::describe(finding)));
  if (findings.empty()) print("It would write to no table and no file.\n");
  return std::ranges::all_of(findings, &trial::Finding::agrees) ? Status::Finished : Status::Failed;
}

/// Of a job: each transformation that it is known to run.
void explain(const std::string& file, const Runtime& runtime, const Arguments& arguments) {
  const cluster::Settings settings =
      cluster_settings(arguments.value("--spark").value_or("local"), arguments, runtime);
  const AnyDocument named = open_document(file, runtime.project);
  if (const auto* transformation = std::get_if<graph::Transformation>(&named)) {
    return print(
        without_secrets(cluster::explain(*transformation, runtime.project, settings, false)));
  }
  print("The job's entries run on the driver.\n");
  for (const SurveyedFile& called :
       survey({file}, [&](const std::string&) { return runtime.project; })) {
    const AnyDocument document = open_document(called.file, runtime.project);
    if (const auto* transformation = std::get_if<graph::Transformation>(&document)) {
      print(without_secrets(cluster::explain(*transformation, runtime.project, settings, true)));
    }
  }
}

Status load_and_run(const Arguments& arguments, Console& console) {
  const std::string& file = arguments.operands().front();
  const auto runtime = make_runtime(project_of(file, arguments), arguments.value("--memory"));
  runtime->commit = commit_mode_of(arguments);
  runtime->log_counts = !console.is_live();
  if (arguments.has("--explain")) {
    explain(file, *runtime, arguments);
    return Status::Finished;
  }
  if (arguments.has("--trial") && arguments.has("--spark"))
    throw usage_error("a trial runs on one machine");
  use_cluster(*runtime, arguments);
  const AnyDocument document = open_document(file, runtime->project);
  check_moved_connections(arguments, runtime->project, console.log());
  const RowTap tap =
      arguments.has("--capture") ? capture_to(output_path(arguments, "--capture")) : RowTap();
  const bool is_trial = arguments.has("--trial");
  if (is_trial && std::holds_alternative<graph::Job>(document)) {
    throw usage_error("--trial takes a transformation")
        .help("try the job's transformations one by one");
  }
  std::vector<trial::Finding> findings;
  const Status status = run_document(document, *runtime, console,
                                     {arguments.operands().begin() + 1, arguments.operands().end()},
                                     [&](Launch& launch) {
                                       launch.tap = tap;
                                       if (is_trial) trial::make_trial(launch, findings);
                                     });
  console.add_to_report(application_member(*runtime));
  return is_trial && status == Status::Finished ? report(findings) : status;
}

int run(const Arguments& arguments) {
  Console console(log_level_of(arguments));
  std::optional<PlainFile> report;
  if (arguments.has("--report")) report.emplace(output_path(arguments, "--report"));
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

std::vector<Flag> with_spark_flags(std::vector<Flag> flags) {
  flags.insert(flags.end(), spark_flags().begin(), spark_flags().end());
  flags.push_back(kOneFileFlag);
  flags.push_back(
      {"--explain", "", "Prints the stages that --spark would run, and why, and runs nothing"});
  return flags;
}

const bool registered = register_command({
    .name = "run",
    .operands = "FILE [ARGUMENT]...",
    .summary = "Runs a transformation or job: .ktr, .kjb or .yaml",
    .least_operands = 1,
    .most_operands = kAnyNumber,
    .flags = with_project_flags(with_spark_flags({
        {"--report", "OUT.json", "Writes the status, the time and each step's counts"},
        {"--capture", "OUT.jsonl", "Records the rows that each step writes"},
        {"--commit", "end|kettle", "Commits once at the end, or by each step's commit size"},
        {"--trial", "", "Writes nothing, and tells how its output differs from the targets"},
        kMemoryFlag,
        kLevelFlag,
    })),
    .run = run,
});

}  // namespace
}  // namespace decant::cli
