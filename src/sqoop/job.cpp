#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "db/credentials.h"
#include "engine/run.h"
#include "sqoop/hadoop.h"
#include "sqoop/job_definition.h"
#include "sqoop/job_properties.h"
#include "sqoop/saved_job.h"

namespace decant::sqoop {
namespace {

using state::Metastore;

constexpr std::string_view kLogSource = "tool.JobTool";
constexpr std::string_view kRecordPassword = "sqoop.metastore.client.record.password";

std::string metastore_url(const CommandLine& line) {
  if (line.has("meta-connect")) return line.required("meta-connect");
  const char* variable = std::getenv("DECANT_METASTORE");
  if (variable != nullptr && *variable != 0) return variable;
  return setting(line, "sqoop.metastore.client.autoconnect.url").value_or("");
}

Metastore open_metastore(const CommandLine& line, const Session& session) {
  const std::string url = metastore_url(line);
  if (url.empty()) return {Metastore::local(), session.stop};
  if (to_lower(url).starts_with("jdbc:hsqldb:")) {
    throw Error("unsupported_database", "decant cannot keep jobs in HSQLDB")
        .help(
            "give --meta-connect or $DECANT_METASTORE a PostgreSQL or MySQL database, and bring "
            "the jobs over with `decant saved import-sqoop SCRIPT --metastore URL`");
  }
  db::Address address = db::parse_url(url);
  if (line.has("meta-username")) address.user = line.text("meta-username");
  if (line.has("meta-password")) address.password = line.text("meta-password");
  db::find_password(address, {.variable = "DECANT_METASTORE_PASSWORD"}, session.stop);
  return {address, session.stop};
}

/// So that the job means the same in whatever folder a scheduler starts it.
void anchor_paths(CommandLine& job, const graph::Project& project) {
  const bool uses_default_folder = job.tool.starts_with("import") && !job.has("target-dir") &&
                                   !job.has("warehouse-dir") && !job.has("hbase-table") &&
                                   !job.has("hcatalog-table");
  if (uses_default_folder) job.flags["warehouse-dir"] = ".";
  for (const char* flag :
       {"target-dir", "warehouse-dir", "export-dir", "new-data", "onto", "password-file"}) {
    if (!job.has(flag)) continue;
    const std::string written = job.text(flag);
    const std::string resolved = resolve_path(written, job, project);
    if (!written.starts_with('/') && written.find(':') == std::string::npos)
      job.flags[flag] = resolved;
  }
  if (const auto file = job.value("connection-param-file"))
    job.flags["connection-param-file"] = std::filesystem::absolute(*file);
}

void create(Metastore& metastore, const CommandLine& line, const Session& session) {
  const std::string name = line.required("create");
  if (line.extras.empty()) throw usage_error("Use: sqoop job --create NAME -- TOOL [FLAG]...");
  CommandLine job = runnable(CommandLine::parse(line.extras));
  job.properties.insert(line.properties.begin(), line.properties.end());
  anchor_paths(job, session.runtime.project);
  const bool has_dropped = !is_set(job, kRecordPassword) && drop_passwords(job);

  const auto lock = metastore.hold(name, session.log());
  if (metastore.find(name))
    throw Error("job_exists", "Cannot create job {}: it already exists", name);
  save_job(metastore, name, job);
  if (sqoop_has_job(name)) {
    session.warn(kLogSource,
                 "Sqoop's own metastore has a job of this name too. To go on from its "
                 "last value instead, delete this one and run `decant saved import-sqoop`.");
  }
  if (!has_dropped) return;
  session.warn(kLogSource,
               message("The password is not saved. A run looks for it in DECANT_{}_PASSWORD, in "
                       "PGPASSWORD or MYSQL_PWD, and in ~/.pgpass or ~/.my.cnf, and then asks on a "
                       "terminal. -D {}=true saves it.",
                       job.tool == "export" ? "TARGET" : "SOURCE", kRecordPassword));
}

void execute(Metastore& metastore, const CommandLine& line, const Session& session) {
  const std::string name = line.required("exec");
  Words overrides;
  for (const auto& [key, value] : line.properties)
    overrides.push_back(message("-D{}={}", key, value));
  overrides.insert(overrides.end(), line.extras.begin(), line.extras.end());
  const auto lock = metastore.hold(name, session.log());
  const std::string_view failure = find_tool(find_line(metastore, name).tool).failure;
  try {
    run_job(metastore, name, overrides, session);
  } catch (const Error& error) {
    // Scripts look for the tool's own words, such as "Import failed".
    Diagnostic why = error.diagnostic();
    why.message = message("{}: {}", failure.substr(failure.find(": ") + 2), why.message);
    throw Error(std::move(why));
  }
}

void show(Metastore& metastore, const CommandLine& line, const Session& session) {
  const std::string name = line.required("show");
  const CommandLine job = find_line(metastore, name);
  std::string text =
      message("Job: {}\nTool: {}\nOptions:\n{}\n", name, job.tool, std::string(28, '-'));
  for (const auto& [property, value] : properties_of(job))
    text += message("{} = {}\n", property, value);
  session.print(text);
}

void list(Metastore& metastore, const CommandLine& /*line*/, const Session& session) {
  std::string text = "Available jobs:\n";
  for (const state::SavedJob& job : metastore.jobs()) {
    if (job.kind == kSqoopKind) text += message("  {}\n", job.name);
  }
  session.print(text);
}

/// As in Sqoop, it is no error if there is no such job.
void remove(Metastore& metastore, const CommandLine& line, const Session& session) {
  const std::string name = line.required("delete");
  const auto lock = metastore.hold(name, session.log());
  if (!metastore.find(name)) return;
  find_line(metastore, name);
  metastore.remove(name);
}

void run_job_tool(const CommandLine& line, const Session& session) {
  using Operation = std::pair<std::string_view, decltype(&create)>;
  constexpr Operation kOperations[] = {
      {"create", create}, {"delete", remove}, {"exec", execute}, {"list", list}, {"show", show}};
  const auto is_given = [&](const Operation& operation) { return line.has(operation.first); };
  if (std::ranges::count_if(kOperations, is_given) != 1)
    throw usage_error("job takes one of --create, --exec, --show, --list and --delete");
  Metastore metastore = open_metastore(line, session);
  std::ranges::find_if(kOperations, is_given)->second(metastore, line, session);
}

const bool registered = register_tool({
    .name = "job",
    .summary = "Work with saved jobs",
    .flags = kJob,
    .failure = "tool.JobTool: Error performing job operation",
    .run = run_job_tool,
});

}  // namespace
}  // namespace decant::sqoop
