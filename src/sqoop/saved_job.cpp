#include "sqoop/saved_job.h"

#include <chrono>

#include "base/cancellation.h"
#include "sqoop/export.h"
#include "sqoop/hsqldb_script.h"
#include "sqoop/import.h"
#include "sqoop/job_definition.h"
#include "values/calendar.h"

namespace decant::sqoop {
namespace {

std::string table_of(const CommandLine& line) {
  return line.value("table").value_or(line.has("query") ? "query" : line.tool);
}

void set_last_value(CommandLine& line, const std::string& value) {
  line.flags.erase("last-value");
  if (!value.empty() && value != "start") line.flags.emplace("last-value", value);
}

/// Moves the position beside the folder to the line's --last-value. Without this, an import that is
/// given the same value as the last one could take itself for a retry, and go on.
std::string rewind(const CommandLine& line, const Session& session, bool dry_run) {
  copy::CopyPlan plan = plan_import(line, session);
  const copy::TableSpec& table = plan.tables.at(0);
  return copy::reset_position(plan, table, table.last_value, dry_run);
}

/// One run in a job's history.
class RunRecord {
 public:
  RunRecord(state::Metastore& metastore, const std::string& job, const CommandLine& line)
      : metastore_(metastore), job_(job), run_{.started = to_iso_8601({now().seconds})} {
    run_.number = metastore.begin_run(job, run_.started);
    run_.tables.push_back({.table = table_of(line),
                           .target = target_of(line),
                           .mode = line.value("incremental").value_or(line.tool),
                           .cursor = line.text("check-column"),
                           .last_value_before = line.text("last-value"),
                           .last_value = line.text("last-value")});
  }

  state::TableRun& table() { return run_.tables.front(); }

  void end(Status status, const Session& session) {
    run_.status = table().status = status_name(status);
    run_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    table().seconds = run_.seconds;
    try {
      metastore_.end_run(job_, run_);
    } catch (const Error& error) {
      session.warn("tool.JobTool",
                   message("The job's history cannot be written: {}", error.what()));
    }
  }

 private:
  state::Metastore& metastore_;
  std::string job_;
  state::JobRun run_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

state::SavedJob find_job(state::Metastore& metastore, const std::string& name) {
  if (!metastore.find(name) && sqoop_has_job(name)) {
    throw Error("unknown_job", "the job {} is still in Sqoop's own metastore, {}", name,
                usual_script_path())
        .help("`decant saved import-sqoop` brings it over with its last value");
  }
  return metastore.job(name);
}

CommandLine find_line(state::Metastore& metastore, const std::string& name) {
  const state::SavedJob job = find_job(metastore, name);
  if (job.kind != kSqoopKind) {
    throw Error("unknown_job", "the job {} is not a Sqoop job", name)
        .help("`decant saved` runs and looks after it");
  }
  return read_definition(job.definition, name);
}

void save_job(state::Metastore& metastore, const std::string& name, const CommandLine& line) {
  metastore.save({name, std::string(kSqoopKind), definition_of(line)});
}

std::optional<state::MirroredPosition> position_of(const CommandLine& line) {
  if (!line.has("incremental")) return std::nullopt;
  return state::MirroredPosition{table_of(line), target_of(line), line.text("check-column"),
                                 line.text("last-value")};
}

void run_job(state::Metastore& metastore, const std::string& name, const Words& overrides,
             const Session& session) {
  CommandLine saved = find_line(metastore, name);
  const CommandLine line = runnable(saved, overrides);
  RunRecord record(metastore, name, line);
  const auto keep = [&](const ImportOutcome& outcome) {
    const bool has_moved = outcome.rows > 0 || outcome.last_value != saved.text("last-value");
    if (outcome.last_value.empty() || !has_moved || !saved.has("incremental")) return;
    set_last_value(saved, outcome.last_value);
    save_job(metastore, name, saved);
    record.table().last_value = outcome.last_value;
    session.info("tool.ImportTool", "Updated data for job: " + name);
  };
  try {
    if (line.has("incremental") && line.value("last-value") != saved.value("last-value"))
      rewind(line, session, false);
    if (line.tool == "import") {
      record.table().rows = run_import(line, session, name, keep).rows;
    } else if (line.tool == "export") {
      record.table().rows = run_export(line, session);
    } else {
      find_tool(line.tool).run(line, session);
    }
  } catch (const Cancelled&) {
    record.end(Status::Stopped, session);
    throw;
  } catch (const std::exception&) {
    record.table().error = current_error().what();
    record.end(Status::Failed, session);
    throw;
  }
  record.end(Status::Finished, session);
}

std::string reset_job(state::Metastore& metastore, const std::string& name,
                      const std::string& value, const Words& overrides, const Session& session,
                      bool dry_run) {
  CommandLine saved = find_line(metastore, name);
  if (!saved.has("incremental"))
    throw Error("not_incremental", "this job is no incremental import, so it has no last value");
  set_last_value(saved, value);
  std::string effect = rewind(runnable(saved, overrides), session, dry_run);
  if (!dry_run) save_job(metastore, name, saved);
  return effect;
}

}  // namespace decant::sqoop
