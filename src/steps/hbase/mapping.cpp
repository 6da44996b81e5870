#include "steps/hbase/mapping.h"

#include <algorithm>

#include "sdk/hbase_gateway.h"

namespace decant::hbase {
namespace {

constexpr const char* kMappingTable = "pentaho_mappings";
constexpr std::string_view kBinaryMark = "@@@binary@@@";

constexpr Choice kCellTypes[] = {{CellType::String, "string", "String"},
                                 {CellType::Integer, "integer", "Integer"},
                                 {CellType::Long, "long", "Long"},
                                 {CellType::Float, "float", "Float"},
                                 {CellType::Double, "double", "Double|Number"},
                                 {CellType::BigNumber, "bignumber", "BigNumber"},
                                 {CellType::Date, "date", "Date"},
                                 {CellType::Boolean, "boolean", "Boolean"},
                                 {CellType::Binary, "binary", "Binary"},
                                 {CellType::Serializable, "serializable", "Serializable"}};

constexpr Choice kKeyTypes[] = {{CellType::String, "string", "String"},
                                {CellType::Integer, "integer", "Integer"},
                                {CellType::UnsignedInteger, "unsigned_integer", "UnsignedInteger"},
                                {CellType::Long, "long", "Long"},
                                {CellType::UnsignedLong, "unsigned_long", "UnsignedLong"},
                                {CellType::Date, "date", "Date"},
                                {CellType::UnsignedDate, "unsigned_date", "UnsignedDate"},
                                {CellType::Binary, "binary", "Binary"}};

void declare_column(ColumnOptions& column, Options& options) {
  options.text(column.name, "name").xml("alias").required().help("The field.");
  options.text(column.family, "family").xml("column_family").help("The cell's column family.");
  options.text(column.qualifier, "column")
      .xml("column_name")
      .help("The cell's qualifier, if it is not the field's name.");
  options.choice(column.type, "type", kCellTypes).help("How the cell holds its value.");
  options.text(column.labels, "allowed")
      .xml("indexed_vals")
      .help("The only texts that may be read, with commas between them.");
}

std::vector<std::string> names_in(std::string_view list) {
  std::vector<std::string> names;
  for (const std::string& name : split(list, ",")) {
    if (!trim(name).empty()) names.emplace_back(trim(name));
  }
  return names;
}

CellType type_named(const std::string& name, std::span<const Choice> choices) {
  for (const Choice& choice : choices) {
    if (equals_ignoring_case(name, choice.kettle.substr(0, choice.kettle.find('|'))))
      return static_cast<CellType>(choice.value);
  }
  throw Error("bad_mapping", "the stored mapping has the unknown type {}", quoted_value(name));
}

Mapping mapping_of(const TableOptions& options) {
  // A comma after the key's name asks for tuples, and families may follow it.
  const size_t comma = options.key.find(',');
  Mapping mapping{.key = {options.key.substr(0, comma), "", "", {options.key_type, true}},
                  .has_tuples = comma != std::string::npos};
  if (mapping.has_tuples) mapping.tuple_families = names_in(options.key.substr(comma + 1));
  for (const ColumnOptions& column : options.columns) {
    if (column.name != mapping.key.name) mapping.columns.push_back(MappedColumn::of(column));
  }
  return mapping;
}

/// From a cell whose qualifier is "family,column,alias" and whose value is a type or "{a,b}".
ColumnOptions stored_column(const db::hbase::Cell& cell) {
  const std::vector<std::string> parts = split(cell.qualifier, ",");
  if (parts.size() < 2 || parts.size() > 3) {
    throw Error("bad_mapping", "the stored mapping's column {} is not family,column,alias",
                quoted_value(cell.qualifier));
  }
  ColumnOptions column{parts.size() == 3 ? parts[2] : cell.qualifier, parts[0], parts[1]};
  if (cell.value.starts_with('{')) {
    column.labels = cell.value;
  } else {
    column.type = to_lower(cell.value).starts_with("date") ? CellType::Date
                                                           : type_named(cell.value, kCellTypes);
  }
  return column;
}

TableOptions stored_options(db::hbase::Client& client, const std::string& table,
                            const std::string& name) {
  const db::hbase::Row row = client.families(kMappingTable)
                                 ? client.get(kMappingTable, {table + "," + name}).at(0)
                                 : db::hbase::Row();
  TableOptions stored;
  for (const db::hbase::Cell& cell : row.cells) {
    if (cell.family == "key") {
      if (!stored.key.empty()) throw Error("bad_mapping", "the stored mapping has two keys");
      stored.key = cell.qualifier;
      stored.key_type = type_named(cell.value, kKeyTypes);
    } else if (cell.family == "columns") {
      ColumnOptions column = stored_column(cell);
      if (!equals_ignoring_case(column.name, "KEY")) stored.columns.push_back(std::move(column));
    }
  }
  if (stored.key.empty()) {
    throw Error("unknown_mapping", "{} has no mapping {} for the table {}", kMappingTable,
                quoted_value(name), table)
        .help("save the mapping in Spoon, or store it in the step");
  }
  std::ranges::sort(stored.columns, {}, &ColumnOptions::name);
  return stored;
}

}  // namespace

std::span<const Choice> cell_types() { return kCellTypes; }

void declare_table(TableOptions& table, Direction direction, Options& options) {
  const bool reads = direction == Direction::Read;
  options.text(table.table, "table")
      .xml(reads ? "source_table_name" : "target_table_name")
      .injected(reads ? "SOURCE_TABLE_NAME" : "TARGET_TABLE_NAME")
      .required()
      .help("The table, or namespace:table.");
  options.text(table.connection, "connection")
      .yaml_only()
      .role(Role::Connection)
      .help("The Thrift2 gateway: a connection or an hbase:// URL.");
  options.text(table.key, "key")
      .xml("mapping/key")
      .help("The field of the row key. With a comma after it, each cell is a row of its own.");
  options.choice(table.key_type, "key_type", kKeyTypes)
      .xml("mapping/key_type")
      .help("How the row key holds its value.");
  options.list(table.columns, "columns", declare_column)
      .xml("mapping/mapped_columns/mapped_column")
      .help("Which cell each other field is.");
  options.text(table.stored_mapping, "mapping")
      .xml(reads ? "source_mapping_name" : "target_mapping_name")
      .injected(reads ? "SOURCE_MAPPING_NAME" : "TARGET_MAPPING_NAME")
      .help("A mapping in the table pentaho_mappings, in place of the key and the columns.");
  options.text(table.cluster, "cluster")
      .xml("cluster_name")
      .role(Role::Connection)
      .help("Without a connection, the project's one of this name is used.");
  options.text(table.zookeeper, "zookeeper")
      .xml("zookeeper_hosts")
      .help("If nothing else names the gateway, it is looked for on the first of these hosts.");
  options.text(table.site_file, "site_file")
      .xml("core_config_url")
      .injected("HBASE_SITE_XML_URL")
      .role(Role::Path)
      .help("An hbase-site.xml that gives those hosts and the gateway's port.");
  options.passes_over("zookeeper_port|default_config_url|mapping/mapping_name|mapping/table_name");
}

void TableOptions::check() const {
  if (table.empty()) throw Error("missing_option", "no HBase table is named");
  if (key.empty() && stored_mapping.empty()) {
    throw Error("missing_option", "the step has no mapping")
        .help("give its key and columns, or name a stored mapping");
  }
}

db::Address TableOptions::gateway(const Scope& scope) const {
  return hbase_gateway(
      {connection, scope.resolve(cluster), scope.resolve(zookeeper), scope.resolve(site_file)},
      scope);
}

MappedColumn MappedColumn::of(const ColumnOptions& options) {
  std::string qualifier = options.qualifier.empty() ? options.name : options.qualifier;
  if (qualifier.starts_with(kBinaryMark))
    qualifier = unescaped(qualifier.substr(kBinaryMark.size()));
  const std::string labels = replace_all(replace_all(options.labels, "{", ""), "}", "");
  return {options.name, options.family, qualifier, {options.type, false, names_in(labels)}};
}

std::optional<Mapping> Mapping::embedded(const TableOptions& options) {
  return options.stored_mapping.empty() ? std::optional(mapping_of(options)) : std::nullopt;
}

Mapping Mapping::of(const TableOptions& options, const Scope& scope, db::hbase::Client& client) {
  if (options.stored_mapping.empty()) return mapping_of(options);
  return mapping_of(
      stored_options(client, scope.resolve(options.table), scope.resolve(options.stored_mapping)));
}

const MappedColumn& Mapping::column(std::string_view name) const {
  if (name == key.name) return key;
  const auto found = std::ranges::find(columns, name, &MappedColumn::name);
  if (found != columns.end()) return *found;
  std::vector<std::string> names{key.name};
  for (const MappedColumn& each : columns) names.push_back(each.name);
  throw Error("unknown_field", "the field \"{}\" is not in the mapping", name)
      .help(did_you_mean(name, names))
      .help("the mapping has " + join(names, ", "));
}

void check_family(const MappedColumn& column, const std::vector<std::string>& families) {
  if (column.encoding.is_key || std::ranges::count(families, column.family) > 0) return;
  throw Error("unknown_column", "the table has no column family {}", quoted_value(column.family))
      .field(column.name)
      .help("it has " + join(families, ", "));
}

}  // namespace decant::hbase
