#include <algorithm>

#include "cli/interrupt.h"
#include "cli/project_flags.h"
#include "cli/table.h"
#include "db/database.h"

namespace decant::cli {
namespace {

std::string columns_of(db::Database& database, const std::string& name) {
  const auto info = database.table(database.dialect().table("", name));
  if (!info) throw Error("unknown_table", "there is no table {}", name);
  Table table({{"Column"}, {"Type"}, {"Read as"}, {""}});
  for (const db::ColumnInfo& column : info->columns) {
    const bool is_key =
        std::ranges::find(info->primary_key, column.name) != info->primary_key.end();
    table.add({column.name, column.field.native_type, std::string(type_name(column.field.type)),
               is_key            ? "primary key"
               : column.nullable ? ""
                                 : "not null"},
              200);
  }
  return table.render();
}

int tables(const Arguments& arguments) {
  const graph::Project project = project_of(".", arguments);
  const auto database =
      db::connect(address_in(project, arguments.operands().front()),
                  {.conventions = {.kettle = false}, .stop = stop_on_interrupt()});
  if (arguments.operands().size() > 1) {
    print(columns_of(*database, arguments.operands()[1]));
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
    .operands = "URL|CONNECTION [TABLE]",
    .summary = "Lists a database's tables, or the columns of one",
    .least_operands = 1,
    .most_operands = 2,
    .flags = with_project_flags({}),
    .run = tables,
});

}  // namespace
}  // namespace decant::cli
