#include <fnmatch.h>

#include <algorithm>

#include "copy/control_table.h"
#include "copy/copy_run.h"
#include "copy/files/file_place.h"
#include "copy/hbase/endpoints.h"
#include "copy/place.h"
#include "engine/surroundings.h"
#include "files/walk.h"

namespace decant::copy {
namespace {

/// A database's address, or else a path.
struct Place {
  std::optional<db::Address> address;
  std::string path;
};

bool is_file(const std::string& path) {
  const auto found = files::find_info(path);
  return found && !found->is_folder;
}

Place place_of(const std::string& written, End end, const CopyContext& context) {
  const graph::Project& project = context.runtime.project;
  const graph::Document none;
  const Surrounded scope(
      {.project = &project, .document = &none, .variables = project.variables.over_environment()});
  const std::string resolved = scope.resolve(written);
  if (kind_of_place(written, project) == PlaceKind::Path) {
    if (resolved.find("${") != std::string::npos)
      throw Error("unset_variable", "a variable in {} is not set", resolved);
    return {.path = project.local_path(resolved)};
  }
  db::Address address = scope.address(written);
  if (context.complete_address) context.complete_address(address, end);
  return {std::move(address)};
}

std::unique_ptr<Source> source_at(const Place& place, const EndpointSettings& settings) {
  if (!place.address) return file_source(place.path, settings);
  if (place.address->driver == db::Driver::HBase) return hbase_source(*place.address, settings);
  return database_source(*place.address, settings);
}

std::unique_ptr<Target> target_at(const Place& place, const EndpointSettings& settings) {
  if (!place.address) return file_target(place.path, settings);
  if (place.address->driver == db::Driver::HBase) return hbase_target(*place.address, settings);
  return database_target(*place.address, settings);
}

bool is_pattern(std::string_view name) {
  return name.find_first_of("*?") != std::string_view::npos;
}

bool matches(const std::string& pattern, const std::string& name) {
  if (!is_pattern(pattern)) return equals_ignoring_case(pattern, name);
  return fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD | FNM_NOESCAPE) == 0;
}

TableSpec with_defaults(TableSpec table, const TableSpec& defaults) {
  for (const auto member :
       {&TableSpec::target, &TableSpec::filter, &TableSpec::cursor, &TableSpec::last_value}) {
    if ((table.*member).empty()) table.*member = defaults.*member;
  }
  for (const auto member : {&TableSpec::columns, &TableSpec::keys}) {
    if ((table.*member).empty()) table.*member = defaults.*member;
  }
  if (table.mode == Mode::Unset) table.mode = defaults.mode;
  return table;
}

/// Each table that the wishes name or match. One that is named keeps its own settings.
std::vector<TableSpec> expand(const std::vector<TableSpec>& wishes, CopyPlan& plan) {
  std::vector<TableSpec> tables;
  const auto is_one_table = [](const TableSpec& wish) {
    return !wish.query.empty() || !is_pattern(wish.name);
  };
  std::ranges::copy_if(wishes, std::back_inserter(tables), is_one_table);
  if (tables.size() == wishes.size()) return tables;

  const std::vector<std::string> names = plan.source->tables();
  for (const TableSpec& wish : wishes) {
    if (is_one_table(wish)) continue;
    bool matched = false;
    for (const std::string& name : names) {
      if (!matches(wish.name, name)) continue;
      matched = true;
      const auto is_it = [&](const TableSpec& table) {
        return table.query.empty() && table.name == name;
      };
      if (std::ranges::none_of(tables, is_it)) tables.emplace_back(wish).name = name;
    }
    if (!matched) {
      throw Error("unknown_table", "no table of {} matches \"{}\"", plan.source->display(),
                  wish.name)
          .help("`decant tables` lists them");
    }
  }
  return tables;
}

void name_targets(CopyPlan& plan) {
  std::map<std::string, std::string> sources;
  for (TableSpec& table : plan.tables) {
    // In the name of a file, a dot parts nothing from a schema.
    const size_t dot =
        plan.source->address() != nullptr ? table.name.rfind('.') : std::string::npos;
    if (table.target.empty()) table.target = table.name.substr(dot + 1);
    if (table.name.empty()) table.name = table.target;
    if (table.target.empty())
      throw Error("usage", "the rows of a query need a name").help("give one with --into");
    const auto [other, is_new] = sources.emplace(table.target, table.name);
    if (!is_new) {
      throw Error("same_target", "both {} and {} would be copied into {}", other->second,
                  table.name, table.target)
          .help("give each its own target name, or copy them in two commands");
    }
  }
}

}  // namespace

CopyPlan plan_copy(const CopySpec& spec, const CopyContext& context) {
  const EndpointSettings settings{
      spec.format, spec.csv,    &context.runtime.memory, context.runtime.batch_rows,
      context.log, context.stop};
  const Place from = place_of(spec.source, End::Source, context);
  const Place to = place_of(spec.target, End::Target, context);
  if (from.address && !spec.csv.types.empty()) {
    throw Error("usage", "--type is for files, whose types are inferred")
        .help("CAST the column in --query");
  }
  CopyPlan plan{
      .spec = spec, .source = source_at(from, settings), .target = target_at(to, settings)};

  std::vector<TableSpec> wishes = spec.tables;
  if (!spec.control_table.empty()) {
    for (TableSpec& listed : read_control_table(spec.control_table, plan, context.stop))
      wishes.push_back(std::move(listed));
  } else if (wishes.empty() && !spec.all && (from.address || !is_file(from.path))) {
    if (!from.address) plan.source->tables();  // a path that is not there is the likelier fault
    throw Error("usage", "no table is named")
        .help("give --table, --all, --query or --control-table");
  }
  if (spec.all || (wishes.empty() && spec.control_table.empty())) wishes.push_back({.name = "*"});

  for (const TableSpec& table : expand(wishes, plan)) {
    const auto excludes = [&](const std::string& pattern) { return matches(pattern, table.name); };
    if (std::ranges::none_of(spec.excludes, excludes))
      plan.tables.push_back(with_defaults(table, spec.defaults));
  }
  name_targets(plan);
  if (!to.address && plan.tables.size() > 1 && is_single_file(to.path)) {
    throw Error("same_target", "{} is one file, and cannot hold {}", to.path,
                counted(plan.tables.size(), "table"))
        .help("copy several tables to a folder");
  }
  return plan;
}

}  // namespace decant::copy
