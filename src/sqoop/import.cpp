#include "sqoop/import.h"

#include <algorithm>
#include <chrono>
#include <set>

#include "base/cancellation.h"
#include "base/ordered_work.h"
#include "copy/spec_words.h"
#include "sqoop/connection.h"
#include "sqoop/hadoop.h"
#include "sqoop/hive/transfer.h"
#include "sqoop/import/hbase_target.h"
#include "sqoop/import/target.h"

namespace decant::sqoop {
namespace {

constexpr std::string_view kTool = "tool.ImportTool";
constexpr std::string_view kJobBase = "mapreduce.ImportJobBase";

std::unique_ptr<copy::Source> source_at(const db::Address& address, const Session& session) {
  return copy::database_source(address, {.memory = &session.runtime.memory,
                                         .batch_rows = session.runtime.batch_rows,
                                         .log = session.log(),
                                         .stop = session.stop});
}

Folder folder_of(const CommandLine& line, const ImportOptions& options, const Session& session) {
  const graph::Project& project = session.runtime.project;
  if (line.has("target-dir")) return Folder(resolve_path(line.text("target-dir"), line, project));
  const std::string warehouse =
      resolve_path(line.value("warehouse-dir").value_or("."), line, project);
  if (options.table.find('/') != std::string::npos || options.table == "." ||
      options.table == "..") {
    throw usage_error(message("the table {} cannot name a folder", quoted_value(options.table)))
        .help("import it with --target-dir");
  }
  return Folder(warehouse + "/" + options.table, line.has("warehouse-dir"));
}

copy::CopyPlan plan_of(const ImportOptions& options, const db::Address& address, Folder folder,
                       const Session& session) {
  copy::CopyPlan plan{.source = source_at(address, session)};
  plan.spec.parallel = static_cast<int>(std::min<size_t>(options.mappers, core_count()));
  plan.ranges = options.mappers;
  plan.target = std::make_unique<ImportTarget>(options, std::move(folder), plan, session);
  return plan;
}

copy::CopyPlan hbase_plan_of(const CommandLine& line, const ImportOptions& options,
                             const db::Address& address, const Session& session) {
  copy::CopyPlan plan{.source = source_at(address, session)};
  plan.spec.parallel = static_cast<int>(std::min<size_t>(options.mappers, core_count()));
  plan.ranges = options.mappers;
  plan.target = std::make_unique<HBaseImport>(line, options, plan, session);
  return plan;
}

/// Sqoop ignores --where beside --query, so scripts that give both have never had it applied.
ImportOptions options_of(const CommandLine& line) {
  ImportOptions options = ImportOptions::of(line);
  if (!options.query.empty()) options.where.clear();
  return options;
}

void check_finished(const copy::TableOutcome& outcome) {
  if (outcome.status == Status::Finished) return;
  if (!outcome.error) throw Cancelled{};
  Diagnostic error = *outcome.error;
  if (error.help.find("--mode") != std::string::npos) {
    error.help =
        "to go on from another value, give it as --last-value; to start over, import into "
        "an empty folder without one";
  }
  throw Error(error);
}

std::string size_text(double bytes) {
  for (const char* unit : {"bytes", "KB", "MB"}) {
    if (bytes < 1024) return message("{:.6g} {}", bytes, unit);
    bytes /= 1024;
  }
  return message("{:.6g} GB", bytes);
}

void log_counts(const ImportOptions& options, uint64_t rows, double bytes, double seconds,
                const Session& session) {
  if (rows == 0 && options.incremental == Incremental::Append)
    return session.info(kTool, "No new rows detected since last import.");
  session.info("mapreduce.Job", message("Counters: 2\n\tMap-Reduce Framework\n\t\tMap input "
                                        "records={0}\n\t\tMap output records={0}",
                                        rows));
  session.info(kJobBase, message("Transferred {} in {:.4f} seconds ({}/sec)", size_text(bytes),
                                 seconds, size_text(bytes / seconds)));
  session.info(kJobBase, message("Retrieved {} records.", rows));
  if (options.validates) session.info("mapreduce.JobBase", "Data successfully validated");
}

void log_next_arguments(const CommandLine& line, const std::string& last_value,
                        const Session& session) {
  session.info(kTool,
               "Incremental import complete! To run another incremental import of all data "
               "following this import, supply the following arguments:");
  session.info(kTool, " --incremental " + line.text("incremental"));
  session.info(kTool, "  --check-column " + line.text("check-column"));
  if (!last_value.empty()) session.info(kTool, "  --last-value " + last_value);
}

ImportOutcome import_into_hbase(const CommandLine& line, const ImportOptions& options,
                                const db::Address& address, const Session& session,
                                const KeepOutcome& report) {
  const auto start = std::chrono::steady_clock::now();
  copy::CopyPlan plan = hbase_plan_of(line, options, address, session);
  auto& target = static_cast<HBaseImport&>(*plan.target);
  target.hold();
  const copy::TableOutcome copied =
      copy::run_copy(plan, {session.runtime, session.log(), session.stop}).front();
  check_finished(copied);
  const Increment* increment = target.increment();
  const ImportOutcome outcome{copied.rows, increment != nullptr ? increment->next_value() : ""};
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  // Sqoop counts only the bytes of files.
  log_counts(options, outcome.rows, 0, time.count(), session);
  if (report) report(outcome);
  if (increment != nullptr) increment->note_reported();
  return outcome;
}

ImportOutcome import_to_hive(const CommandLine& line, const ImportOptions& options,
                             const db::Address& address, const Session& session) {
  const auto start = std::chrono::steady_clock::now();
  uint64_t bytes = 0;
  copy::CopyPlan plan{.source = source_at(address, session)};
  plan.target = hive_target(line, options, plan, session, bytes);
  session.info(kJobBase, "Beginning import of " + options.label());
  const copy::TableOutcome copied =
      copy::run_copy(plan, {session.runtime, session.log(), session.stop}).front();
  check_finished(copied);
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  log_counts(options, copied.rows, static_cast<double>(bytes), time.count(), session);
  session.info("hive.HiveImport", "Hive import complete.");
  return {copied.rows};
}

/// `report` is called while the folder is still held.
ImportOutcome import_table(const CommandLine& line, const ImportOptions& options,
                           const db::Address& address, const Session& session,
                           const KeepOutcome& report) {
  warn_of_idle_hive_flags(line, session);
  if (uses_hive(line)) return import_to_hive(line, options, address, session);
  if (line.has("hbase-table")) return import_into_hbase(line, options, address, session, report);
  const auto start = std::chrono::steady_clock::now();
  Folder folder = folder_of(line, options, session);
  folder.hold(session);
  copy::CopyPlan plan = plan_of(options, address, std::move(folder), session);
  const auto& target = static_cast<const ImportTarget&>(*plan.target);
  session.info(kJobBase, options.table.empty() ? "Beginning query import."
                                               : "Beginning import of " + options.table);
  const copy::TableOutcome copied =
      copy::run_copy(plan, {session.runtime, session.log(), session.stop}).front();
  check_finished(copied);

  const Increment* increment = target.increment();
  if (target.rows_held() > 0) {
    session.info(kTool, message("Left out {} with NULL in the check column that the folder holds",
                                counted(target.rows_held(), "row")));
  }
  const ImportOutcome outcome{copied.rows - target.rows_held(),
                              increment != nullptr ? increment->next_value() : ""};
  if (increment != nullptr && !options.last_value.empty())
    session.info(kTool, "Lower bound value: " + options.last_value);
  if (!outcome.last_value.empty()) session.info(kTool, "Upper bound value: " + outcome.last_value);
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  log_counts(options, outcome.rows, static_cast<double>(target.bytes()), time.count(), session);
  if (report) report(outcome);
  if (increment != nullptr) increment->note_reported();
  return outcome;
}

/// Those of the schema, or of the usual one.
std::set<std::string> tables_of(copy::Source& source, const std::string& schema) {
  const Words copyable = source.tables();
  std::set<std::string> names;
  for (const db::TableInfo& table : source.connect(false)->tables()) {
    const bool is_usual = std::ranges::count(copyable, table.name) > 0;
    const bool is_listed = is_usual || std::ranges::count(copyable, schema + "." + table.name) > 0;
    if (schema.empty() ? is_usual : is_listed && table.schema == schema) names.insert(table.name);
  }
  return names;
}

void import_all_tables(const CommandLine& line, const Session& session) {
  ImportOptions options = options_of(line);
  const db::Address address = address_of(line, session);
  const Words excluded = copy::names_in(line.text("exclude-tables"));
  for (const std::string& table : tables_of(*source_at(address, session), options.schema)) {
    if (std::ranges::count(excluded, table) > 0) {
      session.print(message("Skipping table: {}\n", table));
      continue;
    }
    options.table = table;
    import_table(line, options, address, session, nullptr);
  }
}

const bool registered_import = register_tool({
    .name = "import",
    .summary = "Import a table or a query from a database into a folder",
    .flags = kImport,
    .failure = "tool.ImportTool: Import failed",
    .run = [](const CommandLine& line, const Session& session) { run_import(line, session); },
});

const bool registered_import_all = register_tool({
    .name = "import-all-tables",
    .summary = "Import every table of a database, each into its own folder",
    .flags = kImportAll,
    .failure = "tool.ImportAllTablesTool: Import failed",
    .run = import_all_tables,
});

}  // namespace

void check_import(const CommandLine& line) { ImportOptions::of(line); }

ImportOutcome run_import(const CommandLine& line, const Session& session, const std::string& job,
                         const KeepOutcome& keep) {
  const ImportOptions options = options_of(line);
  if (line.has("where") && line.has("query"))
    session.warn(kTool, "--where has no effect beside --query");
  if (line.has("merge-key") && options.merge_key.empty())
    session.warn(
        kTool,
        "--merge-key has no effect: only --incremental lastmodified without --append merges");
  return import_table(line, options, address_of(line, session), session,
                      [&](const ImportOutcome& outcome) {
                        if (keep) keep(outcome);
                        if (job.empty() && line.has("incremental"))
                          log_next_arguments(line, outcome.last_value, session);
                      });
}

copy::CopyPlan plan_import(const CommandLine& line, const Session& session) {
  const ImportOptions options = options_of(line);
  if (line.has("hbase-table"))
    return hbase_plan_of(line, options, address_of(line, session), session);
  return plan_of(options, address_of(line, session), folder_of(line, options, session), session);
}

}  // namespace decant::sqoop
