#include "cli/copy_flags.h"

#include <algorithm>
#include <filesystem>

#include "base/duration.h"
#include "base/environment.h"
#include "base/secrets.h"
#include "cli/project_flags.h"
#include "copy/files/file_place.h"
#include "copy/place.h"
#include "copy/spec_words.h"
#include "copy/spec_yaml.h"
#include "db/credentials.h"
#include "documents/document.h"
#include "documents/project_file.h"
#include "documents/yaml.h"
#include "documents/yaml_outline.h"
#include "files/volume.h"

namespace decant::cli {
namespace {

namespace fs = std::filesystem;
using copy::CopySpec;

template <typename Setting, typename Parse>
void set(Setting& setting, const Arguments& arguments, std::string_view flag, const Parse& parse) {
  const std::optional<std::string> value = arguments.value(flag);
  if (!value) return;
  try {
    setting = parse(*value);
  } catch (const Error& error) {
    throw usage_error(message("{}: {}", flag, error.what()));
  }
}

/// An empty value is mostly a shell variable that was not set, and must not mean "no filter".
std::string some_text(std::string_view text) {
  if (text.empty()) throw usage_error("the value is empty");
  return std::string(text);
}

std::string absolute_path(std::string_view path) { return fs::absolute(some_text(path)); }

void append(std::vector<std::string>& list, const std::vector<std::string>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

CopySpec read_spec_file(const std::string& path) {
  const Node root = read_yaml_file(path);
  CopySpec spec = copy::read_spec(root, path);
  YamlOutline(path).allow_keys(root, {"decant", "copy"});
  return spec;
}

/// The rows of a query that goes to one file need no other name.
std::string name_from_file(const std::string& target) {
  const bool is_path = target.find(':') == std::string::npos || files::is_remote(target);
  return is_path && copy::format_by_name(target) != copy::FileFormat::Unset ? copy::stem_of(target)
                                                                            : "";
}

/// A misspelt name would leave the copy writing to the database that it was to be kept from.
void check_moved_connections(const CopyJob& job, const Arguments& arguments) {
  if (!arguments.has("--connection")) return;
  const graph::Project project = job.project();
  std::vector<std::string> names = {
      project.variables.resolve(job.spec.source), project.variables.resolve(job.spec.target),
      arguments.value("--metastore").value_or(environment_value("DECANT_METASTORE"))};
  CopyJob unmoved = job;
  unmoved.connections.clear();
  for (const graph::Connection& connection : unmoved.project().connections)
    names.push_back(connection.name);
  std::erase_if(names, [](const std::string& name) { return name.find(':') != std::string::npos; });
  for (const auto& [name, url] : arguments.assignments("--connection")) {
    if (std::ranges::any_of(names, [&](auto& each) { return equals_ignoring_case(each, name); }))
      continue;
    throw usage_error(message("this copy has no connection \"{}\"", name))
        .help(did_you_mean(name, names));
  }
}

void read_tables(CopySpec& spec, const Arguments& arguments) {
  std::vector<std::string> names = names_of(arguments, "--table");
  for (size_t i = 2; i < arguments.operands().size(); ++i)
    append(names, copy::names_in(arguments.operands()[i]));
  spec.all |= arguments.has("--all");
  append(spec.excludes, names_of(arguments, "--exclude"));
  set(spec.control_table, arguments, "--control-table", some_text);
  if (arguments.has("--into") && names.size() > 1)
    throw usage_error("--into names the target of one table");
  if (arguments.has("--query")) {
    if (names.size() > 1 || arguments.values("--query").size() > 1 || arguments.has("--all")) {
      throw usage_error("--query gives one table").help("a YAML file can list several");
    }
    copy::TableSpec& table = spec.tables.emplace_back();
    set(table.query, arguments, "--query", some_text);
    if (!names.empty() || !arguments.has("--into"))
      table.name = names.empty() ? name_from_file(spec.target) : names.front();
    return;
  }
  for (const std::string& name : names) {
    if (std::ranges::find(spec.tables, name, &copy::TableSpec::name) == spec.tables.end())
      spec.tables.push_back({.name = name});
  }
}

void read_columns(CopySpec& spec, const Arguments& arguments) {
  copy::TableSpec& defaults = spec.defaults;
  if (arguments.values("--where").size() > 1)
    throw usage_error("--where is given twice").help("join the conditions with AND");
  set(defaults.target, arguments, "--into", some_text);
  set(defaults.filter, arguments, "--where", some_text);
  set(defaults.cursor, arguments, "--incremental", some_text);
  set(defaults.last_value, arguments, "--last-value", some_text);
  if (arguments.has("--columns")) defaults.columns = names_of(arguments, "--columns");
  if (arguments.has("--key")) defaults.keys = names_of(arguments, "--key");
  for (const auto& [name, value] : arguments.assignments("--add-column"))
    spec.added.push_back({name, value});
  for (const std::string& name : names_of(arguments, "--load-time")) spec.added.push_back({name});
}

void read_file_settings(CopySpec& spec, const Arguments& arguments) {
  copy::CsvSettings& csv = spec.csv;
  set(spec.format, arguments, "--format", copy::parse_file_format);
  set(csv.separator, arguments, "--separator", copy::parse_separator);
  set(csv.charset, arguments, "--charset", some_text);
  set(csv.date_format, arguments, "--date-format", some_text);
  set(csv.decimal, arguments, "--decimal", some_text);
  set(csv.sheet, arguments, "--sheet", some_text);
  set(csv.skip_lines, arguments, "--skip-lines", copy::parse_line_count);
  csv.null_text = arguments.value("--null-text").value_or(csv.null_text);
  if (arguments.has("--no-header")) csv.header = false;
  for (const auto& [column, type] : arguments.assignments("--type"))
    csv.types.push_back(message("{}={}", column, type));
}

void refuse_idle_flags(const CopySpec& spec, const Arguments& arguments) {
  const auto has_cursor = [](const copy::TableSpec& table) { return !table.cursor.empty(); };
  if (has_cursor(spec.defaults) || std::ranges::any_of(spec.tables, has_cursor) ||
      !spec.control_table.empty())
    return;
  for (const char* flag : {"--last-value", "--lookback", "--if-emptied"}) {
    if (arguments.has(flag)) throw usage_error(message("{} needs --incremental", flag));
  }
}

}  // namespace

const std::vector<Flag>& selection_flags() {
  static const std::vector<Flag> flags = {
      {"--table", "T...", "Tables, by name or by a pattern with * and ?"},
      {"--all", "", "Every table of the source"},
      {"--exclude", "T", "Leaves out tables, by name or pattern"},
      {"--query", "SQL", "The rows of a query"},
      {"--control-table", "T", "A table that lists the tables, with their filters and cursors"},
      {"--spec", "FILE.yaml", "A file that describes the copy"},
      {"--into", "NAME", "The table's name in the target"},
      {"--where", "CONDITION", "Only the source's rows that meet this SQL condition"},
      {"--columns", "A,B", "Only these columns"},
      {"--add-column", "NAME=VALUE", "A column that the target gains, with a constant"},
      {"--load-time", "NAME", "A column that the target gains, with the time of the run"},
      {"--incremental", "COLUMN", "The integer or time by which each run finds the new rows"},
      {"--key", "COLUMNS", "What identifies a row, if not the primary key"},
      {"--mode", "MODE", "What to do with the target's rows: replace, append or merge"},
      {"--format", "FORMAT", "Of the files in a folder: parquet, csv, jsonl or xlsx"},
      {"--separator", "TEXT", "CSV: what stands between values; \"tab\" for a tab"},
      {"--charset", "NAME", "CSV: the character set"},
      {"--null-text", "TEXT", "CSV: what stands for NULL"},
      {"--date-format", "PATTERN", "CSV: such as dd/MM/yyyy"},
      {"--decimal", "MARK", "CSV: the decimal mark"},
      {"--sheet", "NAME", "The sheet to read, of a workbook that has several"},
      {"--skip-lines", "N", "CSV: lines to pass over at the start"},
      {"--no-header", "", "CSV: the first line is data"},
      {"--type", "COLUMN=TYPE", "A file's column whose inferred type is not wanted"},
  };
  return flags;
}

const std::vector<Flag>& loading_flags() {
  static const std::vector<Flag> flags = {
      {"--mode", "MODE", "What to do with the target's rows: replace, append or merge"},
      {"--lookback", "TIME", "How late a row may commit where the source cannot tell, such as 2h"},
      {"--if-emptied", "CHOICE",
       "When delivered rows are gone from the target: fail, reload or continue"},
      {"--parallel", "N", "Tables at a time, and ranges of a large one (4)"},
  };
  return flags;
}

const std::vector<Flag>& surrounding_flags() {
  static const std::vector<Flag> flags = with_project_flags({
      {"--source-password-file", "FILE", "Holds the source's password"},
      {"--target-password-file", "FILE", "Holds the target's password"},
      kMemoryFlag,
      kLevelFlag,
  });
  return flags;
}

std::vector<Flag> joined(std::initializer_list<std::vector<Flag>> lists) {
  std::vector<Flag> flags;
  for (const std::vector<Flag>& list : lists) {
    for (const Flag& flag : list) {
      if (std::ranges::find(flags, flag.name, &Flag::name) == flags.end()) flags.push_back(flag);
    }
  }
  return flags;
}

std::vector<std::string> names_of(const Arguments& arguments, std::string_view flag) {
  std::vector<std::string> names;
  for (const std::string& list : arguments.values(flag)) {
    if (copy::names_in(list).empty()) throw usage_error(message("{}: the value is empty", flag));
    append(names, copy::names_in(list));
  }
  return names;
}

void override_job(CopyJob& job, const Arguments& arguments) {
  CopySpec& spec = job.spec;
  set(spec.defaults.mode, arguments, "--mode", copy::parse_mode);
  set(spec.lookback, arguments, "--lookback", parse_duration);
  set(spec.if_emptied, arguments, "--if-emptied", copy::parse_if_emptied);
  set(spec.parallel, arguments, "--parallel", copy::parse_parallel);
  set(job.source_password_file, arguments, "--source-password-file", absolute_path);
  set(job.target_password_file, arguments, "--target-password-file", absolute_path);
  for (const auto& [name, value] : arguments.assignments("-p")) job.parameters[name] = value;
  for (const auto& [from, to] : arguments.assignments("--map-path"))
    job.paths[from] = fs::current_path() / to;
  for (const auto& [name, url] : arguments.assignments("--connection")) {
    job.connections[name] = url.find(':') == std::string::npos
                                ? url
                                : copy::anchored(url, fs::current_path(), job.project());
  }
  check_moved_connections(job, arguments);
}

CopyJob job_from(const Arguments& arguments) {
  const std::vector<std::string>& operands = arguments.operands();
  std::string file;
  set(file, arguments, "--spec", some_text);
  if (operands.size() == 1 && file.empty() && syntax_of(operands.front()) == Syntax::Yaml) {
    file = operands.front();
  } else if (operands.size() == 1 || (operands.empty() && file.empty())) {
    throw usage_error("give a source and a target, or a YAML file");
  }
  CopyJob job{.spec = file.empty() ? CopySpec() : read_spec_file(file),
              .project_file = find_project_file(file)};
  if (job.project_file.empty()) job.project_file = find_project_file(".");
  CopySpec& spec = job.spec;
  fs::path folder = fs::current_path();
  if (operands.size() > 1) {
    spec.source = operands[0];
    spec.target = operands[1];
  } else {
    folder = (folder / file).lexically_normal().parent_path();
  }
  if (spec.source.empty() || spec.target.empty())
    throw usage_error("a copy needs both a source and a target");
  read_tables(spec, arguments);
  read_columns(spec, arguments);
  read_file_settings(spec, arguments);
  refuse_idle_flags(spec, arguments);
  override_job(job, arguments);

  const graph::Project project = job.project();
  for (std::string* place : {&spec.source, &spec.target}) {
    for (const std::string& password : db::strip_passwords(*place).passwords)
      remember_secret(password);
    *place = copy::anchored(*place, folder, project);
  }
  return job;
}

}  // namespace decant::cli
