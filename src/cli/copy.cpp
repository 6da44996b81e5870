#include <algorithm>

#include "cli/copy_flags.h"
#include "cli/copy_record.h"
#include "cli/spark_flags.h"
#include "copy/place.h"

namespace decant::cli {
namespace {

/// Whether both move the same rows between the same places, whatever their passwords.
bool is_same_copy(CopyJob left, CopyJob right) {
  for (CopyJob* job : {&left, &right}) {
    drop_passwords(*job);
    job->source_password_file = job->target_password_file = "";
  }
  return definition_of(left) == definition_of(right);
}

/// A job that takes nothing from its decant.yaml should not need it to be there.
bool needs_project(const CopyJob& job) {
  const graph::Project project = job.project();
  CopyJob alone = job;
  alone.project_file.clear();
  const graph::Project bare = alone.project();
  for (const std::string& place : {job.spec.source, job.spec.target}) {
    if (copy::kind_of_place(place, project) == copy::PlaceKind::Connection) return true;
    if (project.variables.resolve(place) != bare.variables.resolve(place)) return true;
  }
  return project.path_maps.size() > bare.path_maps.size();
}

void save(CopyJob job, const std::string& name, const CopySession& session,
          state::Metastore& metastore, const Arguments& arguments) {
  if (!needs_project(job)) job.project_file.clear();
  drop_starting_over(job.spec);
  std::vector<std::string> notes = drop_secret_parameters(job, session.passwords());
  if (!arguments.has("--save-password"))
    std::ranges::copy(drop_passwords(job), std::back_inserter(notes));

  const state::SavedJob saved{name, std::string(kCopyKind), definition_of(job)};
  const std::optional<state::SavedJob> taken = metastore.find(name);
  if (taken && taken->definition == saved.definition) return;
  if (taken &&
      (taken->kind != kCopyKind || !is_same_copy(read_definition(taken->definition, name), job))) {
    if (!arguments.has("--force")) {
      throw Error("job_exists", "another job is saved as {}", quoted_value(name))
          .help(message("`decant saved show {}` shows it, and --force replaces it", name));
    }
    metastore.forget_positions(name);
  }
  metastore.save(saved);
  const Log log = session.context().log.about(name);
  log.basic(message("Saved. `decant saved run {}` runs it again", name));
  for (const std::string& note : notes) log.write(LogLevel::Minimal, note);
}

int copy_tables(const Arguments& arguments) {
  const std::optional<std::string> name = arguments.value("--save");
  for (const char* flag : {"--force", "--save-password", "--no-run", "--metastore"}) {
    if (!name && arguments.has(flag)) throw usage_error(message("{} needs --save", flag));
  }
  const Log log = log_of(arguments);
  std::optional<state::Metastore> metastore;
  std::unique_ptr<state::MetastoreLock> lock;
  CopyRecord record(arguments, log);
  return record.finish([&] {
    const CopyJob job = job_from(arguments);
    CopySession session(job, arguments, log);
    if (name && !arguments.has("--dry-run")) {
      lock = metastore.emplace(open_metastore(arguments)).hold(*name, log);
      save(job, *name, session, *metastore, arguments);
      if (arguments.has("--no-run")) return;
      record.keep_in(*metastore, *name);
    }
    record.run(session);
  });
}

const bool registered = register_command({
    .name = "copy",
    .operands = "SOURCE TARGET [--table T...] | FILE.yaml",
    .summary = "Copies tables between databases, folders and files, whole or incrementally",
    .most_operands = kAnyNumber,
    .flags = joined(
        {selection_flags(),
         {{"--last-value", "V|start", "Where a first incremental run begins: above this value"}},
         loading_flags(),
         {{"--dry-run", "", "Prints the plan and the DDL, and changes nothing"},
          {"--save", "NAME", "Saves the copy as a job, and runs it"},
          {"--no-run", "", "Lets --save only save the job"},
          {"--force", "", "Lets --save replace another job of that name"},
          {"--save-password", "", "Lets --save keep a password that is written in a URL"},
          kMetastoreFlag,
          kReportFlag},
         spark_flags(),
         surrounding_flags()}),
    .run = copy_tables,
});

}  // namespace
}  // namespace decant::cli
