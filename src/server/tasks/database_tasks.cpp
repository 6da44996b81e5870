#include <algorithm>

#include "base/memory_budget.h"
#include "copy/endpoint.h"
#include "copy/place.h"
#include "server/tasks/rows.h"
#include "server/tasks/work.h"

namespace decant::server {
namespace {

constexpr size_t kRowsShown = 200;

/// The request's `connection` is a name or a URL; for a copy it may be a folder.
bool is_folder(const Work& work) {
  return common_part(work.document).file.empty() &&
         copy::kind_of_place(work.text("connection"), work.project) == copy::PlaceKind::Path;
}

db::Address address_of(const Work& work) { return work.scope().address(work.text("connection")); }

copy::EndpointSettings settings_of(const Work& work) {
  static MemoryBudget memory(size_t{256} << 20);
  return {.memory = &memory, .batch_rows = kRowsShown, .stop = work.stop};
}

std::unique_ptr<copy::Source> source_of(const Work& work) {
  if (!is_folder(work)) return copy::database_source(address_of(work), settings_of(work));
  return copy::file_source(work.scope().path(work.text("connection")), settings_of(work));
}

Json shape_json(const std::string& table, const copy::TableShape& shape) {
  const auto column_json = [&](const db::ColumnInfo& column) {
    return Json::object({{"name", column.name},
                         {"type", type_name(column.field.type)},
                         {"nativeType", column.field.native_type},
                         {"nullable", column.nullable}});
  };
  return Json::object({{"table", table},
                       {"columns", json_list(shape.columns, column_json)},
                       {"key", shape.primary_key}});
}

/// The column that a step would write a field to.
db::ColumnInfo column_for(const Node& drawn, const db::Address& address, bool kettle) {
  const db::Dialect dialect(address);
  Field field{.name = dialect.parts({dialect.name(text_of(drawn, "name"))}).back(),
              .type = parse_type(text_of(drawn, "type")).value_or(Type::String)};
  field.format.length = parse_integer(text_of(drawn, "length")).value_or(-1);
  field.format.precision = parse_integer(text_of(drawn, "precision")).value_or(-1);
  // Kettle's dates have a time of day, and its Booleans may travel as Y and N.
  if (kettle && field.type == Type::Date) field = {field.name, Type::Timestamp};
  if (field.type == Type::Boolean && !address.kettle.booleans) {
    field = {field.name, Type::String, {.length = 1}};
  }
  return {.name = field.name, .field = field};
}

}  // namespace

Json tables_task(const Work& work) {
  const auto source = source_of(work);
  std::vector<std::string> tables = source->tables();
  std::ranges::sort(tables);
  return Json::object({{"place", source->display()}, {"tables", tables}});
}

Json columns_task(const Work& work) {
  const auto source = source_of(work);
  return json_list(items_of(work.request, "tables"), [&](const Node& name) {
    return shape_json(name.text, source->describe({.name = work.scope().resolve(name.text)}));
  });
}

Json table_rows_task(const Work& work) {
  struct Enough {};
  const auto source = source_of(work);
  const copy::TableSpec table{.name = work.text("table")};
  const copy::TableShape shape = source->describe(table);
  std::vector<Batch> batches = {Batch(shape.schema())};
  const copy::Receiver take_first = [&](const Batch& batch) {
    batches.push_back(batch.slice(0, std::min(batch.rows(), kRowsShown)));
    if (!batch.empty()) throw Enough();
  };
  try {
    for (const copy::Part& part : source->parts(table, shape, 1)) part(take_first, work.stop);
  } catch (const Enough&) {
    return rows_json(batches, "UTC");
  }
  return rows_json(batches, "UTC");
}

Json ddl_task(const Work& work) {
  const Surrounded scope = work.scope();
  const db::Address address = address_of(work);
  const db::Dialect dialect(address);
  // Steps let the server fold the case of a plain name, where a copy takes it exactly.
  const std::string table = scope.resolve(work.text("table"));
  const size_t dot = table.find('.');
  const db::TableName name = dot == std::string::npos
                                 ? dialect.table("", table)
                                 : dialect.table(table.substr(0, dot), table.substr(dot + 1));
  copy::Load load{.table = join(dialect.parts(name), ".")};
  for (const Node& field : items_of(work.request, "fields")) {
    load.shape.columns.push_back(column_for(field, address, scope.conventions().kettle));
  }
  return copy::database_target(address, settings_of(work))->changes(load);
}

Json execute_task(const Work& work) {
  const auto database = db::connect(address_of(work), {.stop = work.stop});
  const std::vector<std::string> statements = database->dialect().split_script(work.text("sql"));
  for (const std::string& statement : statements) database->execute(statement);
  return statements.size();
}

}  // namespace decant::server
