#include "sqoop/export.h"

#include <algorithm>

#include "base/cancellation.h"
#include "copy/copy_run.h"
#include "copy/database/catalog.h"
#include "copy/spec_words.h"
#include "sqoop/connection.h"
#include "sqoop/export_source.h"
#include "sqoop/export_target.h"
#include "sqoop/hadoop.h"
#include "sqoop/hive/transfer.h"
#include "sqoop/local_session.h"

namespace decant::sqoop {
namespace {

constexpr std::string_view kLogSource = "mapreduce.ExportJobBase";

/// Sqoop's default is to skip, which loses records without a word. Here that must be asked for.
Unmatched unmatched_of(const CommandLine& line) {
  const std::optional<std::string> mode = line.value("update-mode");
  if (!mode) return Unmatched::Refuse;
  if (*mode == "updateonly") return Unmatched::Skip;
  if (*mode == "allowinsert") return Unmatched::Insert;
  throw usage_error("--update-mode is updateonly or allowinsert");
}

copy::FoundTable find_table(db::Database& database, const CommandLine& line,
                            std::string_view flag) {
  const std::string schema = schema_of(line);
  const std::string name = (schema.empty() ? "" : schema + ".") + line.text(flag);
  std::optional<copy::FoundTable> table = copy::Catalog().find(database, name);
  if (table) return std::move(*table);
  throw Error("unknown_table", "there is no table {} in {}", name, database.address().display())
      .help(did_you_mean(name, copy::Catalog::tables(database)))
      .help("an export fills a table that exists");
}

size_t index_of(const std::string& column, const Words& columns, std::string_view flag) {
  if (const std::optional<size_t> index = copy::find_name(columns, column)) return *index;
  throw Error("unknown_column", "--{} names \"{}\", which is not among the columns", flag, column)
      .help(did_you_mean(column, columns))
      .note("they are " + join(columns, ", "));
}

Words names_of(const std::vector<ExportColumn>& columns) {
  Words names;
  for (const ExportColumn& column : columns) names.push_back(column.field().name);
  return names;
}

std::vector<ExportColumn> columns_of(const CommandLine& line, const copy::FoundTable& table,
                                     const db::Address& address, const Zone& zone) {
  const Words all = copy::names_of(table.info.columns);
  std::vector<ExportColumn> columns;
  for (const std::string& name : line.has("columns") ? copy::names_in(line.text("columns")) : all) {
    const size_t index = index_of(name, all, "columns");
    columns.emplace_back(table.info.columns[index], table.base_types[index], address, zone);
  }
  if (columns.empty()) throw usage_error("there is no column to fill");
  for (const std::string& mapping : copy::names_in(line.text("map-column-java"))) {
    const Words parts = split(mapping, "=");
    if (parts.size() != 2) throw usage_error("--map-column-java takes COLUMN=TYPE");
    columns[index_of(parts[0], names_of(columns), "map-column-java")].map_to(parts[1]);
  }
  return columns;
}

ExportRules rules_of(const CommandLine& line, db::Database& database, const copy::FoundTable& table,
                     const Words& columns) {
  ExportRules rules{.table = table.place.sql(database),
                    .unmatched = unmatched_of(line),
                    .clear_staging_table = line.has("clear-staging-table"),
                    .validate = line.has("validate")};
  if (!table.info.transactional) {
    throw Error("no_transactions", "table {} cannot roll back, so a failed export would leave rows",
                table.place.name)
        .help(message("ALTER TABLE {} ENGINE=InnoDB", rules.table.sql));
  }
  for (const std::string& key : copy::names_in(line.text("update-key")))
    rules.keys.push_back(index_of(key, columns, "update-key"));
  if (line.has("staging-table")) {
    const copy::FoundTable staging = find_table(database, line, "staging-table");
    if (staging.info.schema == table.info.schema && staging.info.name == table.info.name)
      throw usage_error("the staging table cannot be the destination table");
    rules.staging_table = staging.place.sql(database);
  }
  return rules;
}

const bool registered = register_tool({
    .name = "export",
    .summary = "Export a directory to a database table",
    .flags = kExport,
    .failure = "tool.ExportTool: Error during export",
    .run = run_export,
});

}  // namespace

void check_export(const CommandLine& line) {
  for (const char* flag : {"connect", "table"}) line.required(flag);
  if (!uses_hive(line)) line.required("export-dir");
  check_hive_flags(line);
  line.refuse_together("staging-table", "update-key");
  if (line.has("clear-staging-table") && !line.has("staging-table"))
    throw usage_error("--clear-staging-table needs --staging-table");
  if (line.has("update-key") && copy::names_in(line.text("update-key")).empty())
    throw usage_error("--update-key needs a column");
  unmatched_of(line);
  schema_of(line);
  TextFormat::for_input(line);
}

uint64_t run_export(const CommandLine& line, const Session& session) {
  check_export(line);
  const graph::Project& project = session.runtime.project;
  warn_of_idle_hive_flags(line, session);
  ExportInput input{.format = TextFormat::for_input(line),
                    .has_chosen_columns = line.has("columns"),
                    .batch_rows = session.runtime.batch_rows};
  if (!uses_hive(line))
    input.files = files_to_export(resolve_path(line.text("export-dir"), line, project));
  const std::unique_ptr<db::Database> database = connect_like_jdbc(line, session);
  const copy::FoundTable table = find_table(*database, line, "table");
  input.columns = columns_of(line, table, database->address(), Zone(project.zone));
  const ExportRules rules = rules_of(line, *database, table, names_of(input.columns));

  const std::string name = line.text("table");
  session.info(kLogSource, "Beginning export of " + name);
  if (input.files.empty() && !uses_hive(line))
    session.warn(kLogSource, "The input path contains no files");
  RowOrigins origins;
  copy::CopyPlan plan{.source = uses_hive(line)
                                    ? hive_source(line, std::move(input.columns), origins, session)
                                    : export_source(std::move(input), origins),
                      .target = export_target(*database, rules, origins, session),
                      .tables = {{.name = name, .target = name, .mode = copy::Mode::Append}}};
  const copy::TableOutcome outcome =
      copy::run_copy(plan, {.runtime = session.runtime, .stop = session.stop}).front();
  if (outcome.error) throw Error(*outcome.error).note("nothing was exported");
  if (outcome.status != Status::Finished) throw Cancelled{};
  session.info(kLogSource, message("Exported {} records.", outcome.rows));
  return outcome.rows;
}

}  // namespace decant::sqoop
