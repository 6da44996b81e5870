#include <algorithm>

#include "cli/interrupt.h"
#include "cli/project_flags.h"
#include "cli/table.h"
#include "copy/hbase/endpoints.h"
#include "copy/place.h"
#include "db/database.h"

namespace decant::cli {
namespace {

std::string columns_of(const std::vector<db::ColumnInfo>& columns,
                       const std::vector<std::string>& primary_key) {
  Table table({{"Column"}, {"Type"}, {"Read as"}, {""}});
  for (const db::ColumnInfo& column : columns) {
    const bool is_key = std::ranges::find(primary_key, column.name) != primary_key.end();
    table.add({column.name, column.field.native_type, std::string(type_name(column.field.type)),
               is_key            ? "primary key"
               : column.nullable ? ""
                                 : "not null"},
              200);
  }
  return table.render();
}

std::string tables_of(const std::unique_ptr<copy::Source>& source,
                      const std::vector<std::string>& operands) {
  if (operands.size() > 1) {
    const copy::TableShape shape = source->describe({.name = operands[1]});
    return columns_of(shape.columns, shape.primary_key);
  }
  Table table({{"Name"}, {"Kind"}});
  for (const std::string& name : source->tables()) table.add({name, "table"}, 200);
  return table.render();
}

int tables(const Arguments& arguments) {
  const graph::Project project = project_of(".", arguments);
  const std::string& place = arguments.operands().front();
  const copy::EndpointSettings settings{.log = {LogLevel::Basic, tell},
                                        .stop = stop_on_interrupt()};
  if (copy::kind_of_place(place, project) == copy::PlaceKind::Path) {
    const std::string path =
        project.local_path(project.variables.over_environment().resolve(place));
    print(tables_of(copy::file_source(path, settings), arguments.operands()));
    return 0;
  }
  const db::Address address = address_in(project, place);
  if (address.driver == db::Driver::HBase) {
    print(tables_of(copy::hbase_source(address, settings), arguments.operands()));
    return 0;
  }
  const auto database =
      db::connect(address, {.conventions = {.kettle = false}, .stop = stop_on_interrupt()});
  if (arguments.operands().size() > 1) {
    const std::string& name = arguments.operands()[1];
    const auto info = database->table(database->dialect().table("", name));
    if (!info) throw Error("unknown_table", "there is no table {}", name);
    print(columns_of(info->columns, info->primary_key));
    return 0;
  }
  Table table({{"Schema"}, {"Name"}, {"Kind"}});
  for (const db::TableInfo& info : database->tables()) {
    table.add({info.schema, info.name, info.is_view ? "view" : "table"}, 200);
  }
  print(table.render());
  return 0;
}

const bool registered = register_command({
    .name = "tables",
    .operands = "URL|CONNECTION|FOLDER [TABLE]",
    .summary = "Lists the tables of a database or a folder, or the columns of one",
    .least_operands = 1,
    .most_operands = 2,
    .flags = with_project_flags({}),
    .run = tables,
});

}  // namespace
}  // namespace decant::cli
