#include "cli/saved_sqoop.h"

#include "base/secrets.h"
#include "cli/copy_record.h"
#include "cli/interrupt.h"
#include "cli/project_flags.h"
#include "cli/spark_flags.h"
#include "cli/table.h"
#include "sqoop/connection.h"
#include "sqoop/hadoop.h"
#include "sqoop/job_definition.h"
#include "sqoop/job_properties.h"
#include "sqoop/saved_job.h"

namespace decant::cli {
namespace {

constexpr size_t kWidestCell = 300;

/// The runtime and the session that a Sqoop job runs in.
struct Surroundings {
  explicit Surroundings(const Arguments& arguments)
      : runtime(make_runtime(project_of(".", arguments), arguments.value(kMemoryFlag.name))),
        session{.runtime = *runtime,
                .stop = stop_on_interrupt(),
                .print = print,
                .tell = tell,
                .verbose = log_level_of(arguments) > LogLevel::Basic} {
    use_cluster_for_old_tool(*runtime, arguments);
    if (log_level_of(arguments) < LogLevel::Basic) session.tell = [](std::string_view) {};
  }

  std::unique_ptr<Runtime> runtime;
  sqoop::Session session;
};

sqoop::Words overrides_of(const sqoop::CommandLine& job, const Arguments& arguments) {
  const auto file =
      arguments.value(job.tool == "export" ? "--target-password-file" : "--source-password-file");
  return file ? sqoop::Words{"--password-file", *file} : sqoop::Words();
}

/// Why the job cannot run here, or the empty text.
std::string obstacle_of(const sqoop::CommandLine& job, const graph::Project& project) {
  try {
    sqoop::runnable(job);
    sqoop::schema_of(job);
    if (job.has("connect")) db::parse_url(job.text("connect"));
    for (const char* flag : {"target-dir", "warehouse-dir", "export-dir", "password-file"}) {
      if (job.has(flag)) sqoop::resolve_path(job.text(flag), job, project);
    }
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

bool has_relative_folder(const sqoop::CommandLine& job) {
  const std::string folder = job.tool == "export" ? sqoop::source_of(job) : sqoop::target_of(job);
  return !folder.empty() && !folder.starts_with('/') && folder.find(':') == std::string::npos;
}

}  // namespace

int run_sqoop_job(state::Metastore& metastore, const std::string& name,
                  const Arguments& arguments) {
  for (const char* flag : {"--dry-run", "--report", "--json", "--connection", "--mode",
                           "--parallel", "--lookback", "--if-emptied"}) {
    if (!arguments.has(flag)) continue;
    throw usage_error(message("{} is a Sqoop job, which does not take {}", name, flag))
        .help(message("Sqoop's own flags follow `decant sqoop job --exec {} --`", name));
  }
  const Surroundings around(arguments);
  const auto lock = metastore.hold(name, log_of(arguments));
  sqoop::run_job(metastore, name, overrides_of(sqoop::find_line(metastore, name), arguments),
                 around.session);
  return 0;
}

std::string reset_sqoop_job(state::Metastore& metastore, const std::string& name,
                            const std::string& value, const Arguments& arguments) {
  return sqoop::reset_job(metastore, name, value,
                          overrides_of(sqoop::find_line(metastore, name), arguments),
                          Surroundings(arguments).session, arguments.has("--dry-run"));
}

int import_sqoop_jobs(state::Metastore& metastore, const Arguments& arguments) {
  const std::vector<std::string>& operands = arguments.operands();
  const std::string path = operands.size() > 1 ? operands[1] : sqoop::usual_script_path();
  std::map<std::string, sqoop::CommandLine> jobs;
  for (const auto& [name, stored] : sqoop::read_hsqldb_script(path))
    jobs[name] = sqoop::line_of(stored);
  sqoop::refuse_unfinished_log(path);

  const graph::Project project = project_of(".", arguments);
  Table table({{"Job"}, {"Tool"}, {"Last value"}, {"Outcome"}});
  std::vector<std::string> items;
  std::vector<std::string> relative;
  for (const auto& [name, job] : jobs) {
    const auto lock = metastore.hold(name, log_of(arguments));
    const bool is_new = !metastore.find(name);
    if (is_new && !arguments.has("--dry-run")) sqoop::save_job(metastore, name, job);
    if (is_new && has_relative_folder(job)) relative.push_back(name);
    const std::string obstacle = without_secrets(obstacle_of(job, project));
    std::string outcome = arguments.has("--dry-run") ? "would be imported" : "imported";
    if (!obstacle.empty()) outcome += ", but cannot run: " + obstacle;
    table.add(
        {name, job.tool, job.text("last-value"), is_new ? outcome : "left out: its name is taken"},
        kWidestCell);
    items.push_back(
        message(R"({{"name":{},"tool":{},"last_value":{},"imported":{},"obstacle":{}}})",
                json_string(name), json_string(job.tool), json_or_null(job.text("last-value")),
                is_new, json_or_null(obstacle)));
  }
  print(arguments.has("--json") ? "[" + join(items, ",\n") + "]\n" : table.render());
  if (!relative.empty()) {
    tell(message("These name a relative folder, which is taken from where they are run: {}\n",
                 join(relative, ", ")));
  }
  return 0;
}

}  // namespace decant::cli
