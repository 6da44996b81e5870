#include <algorithm>

#include "check/survey.h"
#include "check/tag_check.h"
#include "cli/project_flags.h"
#include "cli/table.h"

namespace decant::cli {
namespace {

using Files = std::vector<const SurveyedFile*>;

std::string json_line(const SurveyedFile& file, const std::vector<SurveyedFile>& all) {
  std::vector<std::string> problems;
  problems.reserve(file.problems.size());
  for (const Diagnostic& problem : file.problems) problems.push_back(problem.to_json());
  std::vector<std::string> calls;
  calls.reserve(file.callees.size());
  for (const size_t callee : file.callees) calls.push_back(json_string(all[callee].file));
  return message(
      "{{\"file\":{},\"kind\":\"{}\",\"runnable\":{},\"problems\":[{}],\"calls\":[{}]}}\n",
      json_string(file.file), file.is_job ? "job" : "transformation", file.runnable(),
      join(problems, ","), join(calls, ","));
}

std::string details(const SurveyedFile& file) {
  std::string text = message("{}: {}\n", file.file, file.runnable() ? "can run" : "cannot run");
  for (const Diagnostic& problem : file.problems) {
    text += "  " + replace_all(problem.render(), "\n", "\n  ") + "\n";
  }
  return text;
}

std::string verdicts(const Files& jobs) {
  Table table({{"Top-level job"}, {"Verdict"}, {"Because of"}});
  for (const SurveyedFile* job : jobs) {
    std::string reason = join({job->blockers.begin(), job->blockers.end()}, "; ");
    if (reason.empty() && job->lost_calls > 0)
      reason = counted(job->lost_calls, "called file") + " not found";
    table.add({job->file,
               !job->runnable()      ? "blocked"
               : job->lost_calls > 0 ? "unknown"
                                     : "can run",
               reason},
              120);
  }
  return "\n" + table.render();
}

std::string ranking(const Files& files, const std::string& kind) {
  Table table({{"What blocks, in the best order to remove it"},
               {kind + " blocked", true},
               {"Frees", true},
               {"Can run then", true}});
  size_t running = std::ranges::count_if(files, &SurveyedFile::runnable);
  for (const RankedBlocker& blocker : rank_blockers(files)) {
    running += blocker.frees;
    table.add({blocker.what, with_commas(blocker.blocks), with_commas(blocker.frees),
               message("{} of {}", with_commas(running), with_commas(files.size()))},
              80);
  }
  return table.empty() ? "" : "\n" + table.render();
}

std::string summary(const std::vector<SurveyedFile>& files) {
  Files top_jobs;
  Files lone_transformations;
  Files jobs;
  Files transformations;
  for (const SurveyedFile& file : files) {
    (file.is_job ? jobs : transformations).push_back(&file);
    if (!file.is_called) (file.is_job ? top_jobs : lone_transformations).push_back(&file);
  }
  std::string text = top_jobs.empty() ? "" : verdicts(top_jobs);
  text += ranking(top_jobs, "Jobs");
  text += ranking(lone_transformations, "Uncalled transformations");
  const auto share = [](const Files& some, std::string_view noun) {
    const size_t running = std::ranges::count_if(some, &SurveyedFile::runnable);
    return message("{} of {}", with_commas(running), counted(some.size(), noun));
  };
  return text + message("\nCan run: {}, {}, {}.\n", share(top_jobs, "top-level job"),
                        share(jobs, "job"), share(transformations, "transformation"));
}

int check(const Arguments& arguments) {
  std::vector<SurveyedFile> files = survey(
      arguments.operands(), [&](const std::string& path) { return project_of(path, arguments); });
  for (SurveyedFile& file : files) {
    if (arguments.has("--tags") && file.runnable()) {
      const std::vector<Diagnostic> notes = note_unknown_tags(load_document(file.file));
      file.problems.insert(file.problems.end(), notes.begin(), notes.end());
    }
    if (arguments.has("--json")) {
      if (file.was_asked_for) print(json_line(file, files));
    } else if (files.size() == 1 || !file.problems.empty()) {
      print(details(file));
    }
  }
  if (files.size() > 1 && !arguments.has("--json")) print(summary(files));
  return std::ranges::all_of(files, &SurveyedFile::runnable) ? 0 : kExitFailed;
}

const bool registered = register_command({
    .name = "check",
    .operands = "PATH...",
    .summary = "Says whether files can run, and if not why, without running or connecting",
    .least_operands = 1,
    .most_operands = kAnyNumber,
    .flags = with_project_flags(
        {{"--json", "", "Prints a line of JSON for each file"},
         {"--tags", "", "Notes each tag of a Kettle step that decant has no use for"}}),
    .run = check,
});

}  // namespace
}  // namespace decant::cli
