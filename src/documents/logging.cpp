#include "documents/logging.h"

#include <algorithm>

#include "options/kettle_options.h"
#include "options/yaml_options.h"

namespace decant {
namespace {

using graph::LogTable;
using Kind = LogTable::Kind;

/// Kettle's spelling is the table's tag.
constexpr Choice kKinds[] = {
    {Kind::Transformation, "transformation", "trans-log-table"},
    {Kind::Job, "job", "job-log-table"},
    {Kind::Step, "step", "step-log-table"},
    {Kind::Entry, "entry", "jobentry-log-table"},
    {Kind::Channel, "channel", "channel-log-table"},
    {Kind::Performance, "performance", "perf-log-table"},
    {Kind::Metrics, "metrics", "metrics-log-table"},
};

void declare_field(LogTable::Field& field, Options& options) {
  options.text(field.id, "id").required();
  options.text(field.column, "column").xml("name");
  options.flag(field.enabled, "enabled");
  options.text(field.step, "step").xml("subject");
}

void declare_table(LogTable& table, Options& options) {
  options.text(table.connection, "connection");
  options.text(table.schema, "schema");
  options.text(table.table, "table");
  options.text(table.interval, "interval");
  options.text(table.most_lines, "most_lines").xml("size_limit_lines");
  options.text(table.keep_days, "keep_days").xml("timeout_days");
  options.list(table.fields, "fields", declare_field).xml("field");
}

void declare_table_and_kind(LogTable& table, Options& options) {
  options.choice(table.kind, "kind", kKinds).required();
  declare_table(table, options);
}

void declare_dependency(graph::DateColumn& source, Options& options) {
  options.text(source.connection, "connection").required();
  options.text(source.table, "table").required();
  options.text(source.column, "column").xml("field").required();
}

/// A Kettle file has a tag for each kind of table, so they are no list there.
Options options_of(graph::Logging& logging, Syntax syntax) {
  Options options;
  if (syntax == Syntax::Yaml) options.list(logging.tables, "tables", declare_table_and_kind);
  options.text(logging.range_end.connection, "end_connection").xml("maxdate/connection");
  options.text(logging.range_end.table, "end_table").xml("maxdate/table");
  options.text(logging.range_end.column, "end_column").xml("maxdate/field");
  options.text(logging.range_end_offset, "end_offset").xml("maxdate/offset");
  options.text(logging.longest_range, "longest_range").xml("maxdate/maxdiff");
  options.list(logging.dependencies, "dependencies", declare_dependency)
      .xml("dependencies/dependency");
  options.flag(logging.passes_batch_id, "pass_batch_id").xml("pass_batchid");
  options.flag(logging.samples_steps, "sample_steps").xml("capture_step_performance");
  options.number(logging.sample_millis, "sample_millis").xml("step_performance_capturing_delay");
  return options;
}

LogTable read_table(const Node& element, Kind kind) {
  LogTable table{.kind = kind};
  Options options;
  declare_table(table, options);
  std::vector<Diagnostic> none;
  read_kettle(options, element, none);
  // Early files spell the identifiers in other ways, and Kettle goes by their places.
  const std::vector<LogTable::Field> known = graph::default_log_fields(kind);
  for (size_t index = 0; index < std::min(known.size(), table.fields.size()); ++index) {
    std::string& id = table.fields[index].id;
    if (std::ranges::count(known, id, &LogTable::Field::id) == 0) id = known[index].id;
  }
  return table;
}

/// Before version 4, a file had one log table, whose settings lay beside the others.
LogTable read_old_table(const Node& parent, bool is_job) {
  LogTable table{.kind = is_job ? Kind::Job : Kind::Transformation,
                 .connection = parent.text_at(is_job ? "logconnection" : "connection"),
                 .schema = parent.text_at("schema"),
                 .table = parent.text_at(is_job ? "logtable" : "table"),
                 .interval = parent.text_at("interval"),
                 .most_lines = parent.text_at("size_limit_lines")};
  if (parent.find(is_job ? "logtable" : "table") == nullptr) return table;
  table.fields = {{is_job ? "ID_JOB" : "ID_BATCH", "", parent.flag_at("use_batchid")},
                  {"LOG_FIELD", "", parent.flag_at("use_logfield")},
                  {"CHANNEL_ID", "", false},
                  {"LINES_REJECTED", "", false, parent.text_at("rejected")}};
  for (const auto& [id, tag] : {std::pair{"LINES_READ", "read"},
                                {"LINES_WRITTEN", "write"},
                                {"LINES_INPUT", "input"},
                                {"LINES_OUTPUT", "output"},
                                {"LINES_UPDATED", "update"}}) {
    table.fields.push_back({id, "", true, parent.text_at(tag)});
  }
  return table;
}

/// Keeps only what differs from a new table, and the table only if something does.
void add_table(LogTable table, graph::Logging& logging) {
  const std::vector<LogTable::Field> usual = graph::default_log_fields(table.kind);
  std::vector<LogTable::Field> all = table.all_fields();
  table.fields.clear();
  for (size_t index = 0; index < all.size(); ++index) {
    LogTable::Field& field = all[index];
    if (field.column == usual[index].column) field.column.clear();
    if (!field.column.empty() || !field.step.empty() || field.enabled != usual[index].enabled) {
      table.fields.push_back(std::move(field));
    }
  }
  const std::string settings = table.connection.raw + table.schema.raw + table.table.raw +
                               table.interval.raw + table.most_lines.raw + table.keep_days.raw;
  if (!settings.empty() || !table.fields.empty()) logging.tables.push_back(std::move(table));
}

}  // namespace

graph::Logging read_kettle_logging(const Node& info, bool is_job) {
  graph::Logging logging;
  std::vector<Diagnostic> none;
  read_kettle(options_of(logging, Syntax::Kettle), info, none);
  for (std::string* seconds : {&logging.range_end_offset, &logging.longest_range}) {
    if (*seconds == "0.0") seconds->clear();
  }
  const Node* parent = is_job ? &info : info.find("log");
  if (parent == nullptr) return logging;
  const bool is_old = parent->find(kKinds[is_job ? 1 : 0].kettle) == nullptr;
  if (is_old) add_table(read_old_table(*parent, is_job), logging);
  for (const Choice& choice : kKinds) {
    const auto kind = static_cast<Kind>(choice.value);
    if (const Node* element = parent->find(choice.kettle)) {
      add_table(read_table(*element, kind), logging);
    } else if (kind == Kind::Performance && !parent->text_at("step_performance_table").empty()) {
      add_table(
          {kind, parent->text_at("connection"), {}, parent->text_at("step_performance_table")},
          logging);
    }
  }
  return logging;
}

void write_kettle_logging(const graph::Logging& logging, bool is_job, Node& info) {
  if (write_yaml_logging(logging).children.empty()) return;
  graph::Logging written = logging;
  write_kettle(options_of(written, Syntax::Kettle), info);
  // Without this tag, Kettle would take the file for an old one.
  const Kind own = is_job ? Kind::Job : Kind::Transformation;
  if (std::ranges::count(written.tables, own, &LogTable::kind) == 0) {
    written.tables.insert(written.tables.begin(), {.kind = own});
  }
  for (LogTable& table : written.tables) {
    table.fields = table.all_fields();
    Options options;
    declare_table(table, options);
    const std::string_view tag = kKinds[static_cast<size_t>(table.kind)].kettle;
    write_kettle(options, info.add_at(message("{}{}", is_job ? "" : "log/", tag)));
  }
}

graph::Logging read_yaml_logging(const Node& value, const std::string& file) {
  graph::Logging logging;
  std::vector<Diagnostic> problems;
  read_yaml(options_of(logging, Syntax::Yaml), value, problems);
  if (!problems.empty()) {
    problems.front().location.file = file;
    throw Error(problems.front());
  }
  for (const LogTable& table : logging.tables) {
    std::vector<std::string> ids;
    for (const LogTable::Field& field : table.all_fields()) ids.push_back(field.id);
    for (const LogTable::Field& field : table.fields) {
      if (std::ranges::count(ids, to_upper(field.id)) > 0) continue;
      throw Error("bad_yaml", "this kind of log table has no field \"{}\"", field.id)
          .at({file, value.line})
          .help("its fields are " + join(ids, ", "));
    }
  }
  return logging;
}

Node write_yaml_logging(graph::Logging logging) {
  graph::Logging nothing;
  const Node usual = all_as_yaml(options_of(nothing, Syntax::Yaml));
  Node value = write_yaml(options_of(logging, Syntax::Yaml), usual);
  value.name = "logging";
  return value;
}

}  // namespace decant
