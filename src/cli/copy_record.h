#pragma once

#include <chrono>

#include "base/plain_file.h"
#include "cli/copy_session.h"

namespace decant::cli {

/// One run of a copy, and all that tells of it: the closing table, the report, the job's history,
/// or a dry run's plan.
class CopyRecord {
 public:
  /// Obeys --dry-run, --report and --json.
  CopyRecord(const Arguments& arguments, Log log);

  /// Enters the run in the history of a job, which the caller holds until `finish` returns.
  void keep_in(state::Metastore& metastore, const std::string& job);
  void run(CopySession& session);
  /// Does the work, which should call `run`, tells of it however it ends, and gives the exit
  /// status.
  int finish(const std::function<void()>& work);

 private:
  void conclude(Status status);

  bool dry_run_;
  bool prints_json_;
  Log log_;
  std::optional<PlainFile> report_;
  state::Metastore* metastore_ = nullptr;
  std::string job_;
  std::string source_;
  std::string target_;
  std::string application_member_;
  state::JobRun run_;
  Status status_ = Status::Finished;
  std::vector<Diagnostic> errors_;
  /// For each of the run's tables.
  std::vector<copy::TableOutcome> outcomes_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// A JSON string, or null for the empty text.
std::string json_or_null(std::string_view text);
std::string json_strings(const std::vector<std::string>& texts);
/// The members of a table's JSON object, without the braces.
std::string json_members(const state::TableRun& table);

}  // namespace decant::cli
