#include "sqoop/hive/table.h"

#include <algorithm>

#include "copy/database/created_types.h"
#include "sqoop/connection.h"
#include "sqoop/import/record_column.h"
#include "values/exact_conventions.h"

namespace decant::sqoop {
namespace {

using Creation = HiveOptions::Creation;

constexpr int64_t kLongestChar = 255;
constexpr int64_t kLongestVarchar = 65'535;

std::string value_for(const HiveOptions::Pairs& pairs, const std::string& name) {
  for (const auto& [key, value] : pairs) {
    if (equals_ignoring_case(key, name)) return value;
  }
  return "";
}

std::string text_type(const copy::SqlType& type, bool by_hcatalog) {
  if (!by_hcatalog || type.family != copy::Family::Text || type.size <= 0 || type.sized_in_bytes)
    return "string";
  if (type.padded && type.size <= kLongestChar) return message("char({})", type.size);
  return type.size <= kLongestVarchar ? message("varchar({})", type.size) : "string";
}

/// Sqoop's own, but for decimals, of which it makes doubles or strings.
std::string created_type(const db::ColumnInfo& column, const db::Address& source,
                         const ImportOptions& import, bool by_hcatalog) {
  const copy::SqlType type = copy::sql_type(source.product, column.field.native_type, column.field);
  const std::string mapped = java_mapping_of(import, column.name);
  ImportOptions typed = import;
  typed.files.kind = FileKind::Parquet;
  typed.values.typed_decimals = false;
  const RecordColumn record(column, source, typed, mapped, Zone(), Zone());
  if (record.field().type.kind == files::StoredType::Kind::Boolean) return "boolean";
  const bool is_parquet = import.files.kind == FileKind::Parquet;
  switch (java_type_named(mapped).value_or(java_type_of(type, column.field.type))) {
    case JavaType::String:
      return text_type(type, by_hcatalog);
    case JavaType::Integer:
      return "int";
    case JavaType::Long:
      return "bigint";
    case JavaType::Float:
      return by_hcatalog || is_parquet ? "float" : "double";
    case JavaType::Double:
      return "double";
    case JavaType::Boolean:
      return "boolean";
    case JavaType::Bytes:
      return "binary";
    case JavaType::BigDecimal:
      return copy::hive_type(type);
    default:
      return is_parquet ? "bigint" : "string";
  }
}

void create_hive_table(const CommandLine& line, const Session& session) {
  const ImportOptions import{
      .table = line.required("table"), .schema = schema_of(line), .mappers = 1};
  const HiveOptions options = HiveOptions::of(line, import.table);
  const db::Address address = address_of(line, session);
  const auto source = copy::database_source(address, {.log = session.log(), .stop = session.stop});
  const Selection selection(import, *source);
  HiveTable table(line, options, session);
  table.create(import, selection, address);
  table.keep();
  session.info("hive.HiveImport", "Hive import complete.");
}

const bool registered = register_tool({
    .name = "create-hive-table",
    .summary = "Make a table in Hive that has the columns of a database's table",
    .flags = kCreateHiveTable,
    .failure = "tool.CreateHiveTableTool: Encountered IOException running create table job",
    .run = create_hive_table,
});

}  // namespace

std::string java_mapping_of(const ImportOptions& import, const std::string& column) {
  return value_for(import.values.java_types, column);
}

HiveTable::HiveTable(const CommandLine& line, HiveOptions options, const Session& session)
    : options_(std::move(options)),
      connection_(std::make_unique<db::hive::Connection>(
          hive_address(line, session),
          db::SessionOptions{.conventions = exact_conventions(), .stop = session.stop})),
      name_{connection_->dialect().quote(options_.table)} {}

void HiveTable::create(const ImportOptions& import, const Selection& selection,
                       const db::Address& source) {
  const std::string statement = create_statement(import, selection, source);
  const Creation creation = options_.creation;
  if (creation == Creation::Never) return;
  if (creation == Creation::IfMissing && connection_->table(name_)) return;
  if (creation == Creation::Anew) connection_->execute("DROP TABLE IF EXISTS " + name_.sql);
  try {
    connection_->execute(statement);
  } catch (Error& error) {
    throw error.note("in " + statement);
  }
  // To drop a table whose stanza names a folder could delete files that were there before.
  is_in_the_way_ = creation == Creation::MustBeMissing &&
                   to_lower(options_.storage).find("location") == std::string::npos;
}

HiveTable::~HiveTable() {
  connection_->rollback();
  try {
    if (is_in_the_way_) connection_->execute("DROP TABLE " + name_.sql);
  } catch (...) {  // NOLINT(bugprone-empty-catch): the run's own error says more
  }
}

std::string HiveTable::create_statement(const ImportOptions& import, const Selection& selection,
                                        const db::Address& source) const {
  const db::Dialect& dialect = connection_->dialect();
  for (const auto& [column, type] : import.is_one_of_all ? HiveOptions::Pairs() : options_.types) {
    if (value_for(options_.partition, column).empty())
      selection.written_column(column, "--map-column-hive");
  }
  Words types;
  Words columns;
  for (size_t i = 0; i < selection.written; ++i) {
    const db::ColumnInfo& column = selection.shape.columns[i];
    if (!value_for(options_.partition, column.name).empty()) {
      if (options_.by_hcatalog) continue;
      throw usage_error(message("Partition key {} cannot be a column to import.", column.name));
    }
    types.push_back(value_for(options_.types, column.name));
    if (types.back().empty())
      types.back() = created_type(column, source, import, options_.by_hcatalog);
    columns.push_back(dialect.quote(column.name) + " " + types.back());
  }
  Words keys;
  for (const auto& [key, value] : options_.partition)
    keys.push_back(dialect.quote(key) + " string");
  std::string storage = options_.storage;
  if (storage.empty()) {
    storage = db::hive::storage_clause(types, options_.text, options_.location);
  } else if (!options_.location.empty()) {
    storage += " LOCATION " + connection_->literal(options_.location);
  }
  return message("CREATE {}TABLE {}{} ({}){} {}", options_.is_external ? "EXTERNAL " : "",
                 options_.creation == Creation::IfMissing ? "IF NOT EXISTS " : "", name_.sql,
                 join(columns, ", "),
                 keys.empty() ? "" : " PARTITIONED BY (" + join(keys, ", ") + ")", storage);
}

db::hive::TableLayout HiveTable::layout() const {
  std::optional<db::hive::TableLayout> table = db::hive::describe_table(*connection_, name_);
  if (table) return std::move(*table);
  throw Error("unknown_table", "there is no table {} in {}", options_.table,
              connection_->address().display())
      .help("an import makes it if it is given --create-hcatalog-table");
}

db::hive::Partition HiveTable::partition(const db::hive::TableLayout& table) const {
  Words keys;
  for (size_t i = table.stored_columns(); i < table.columns.size(); ++i)
    keys.push_back(table.columns[i].name);
  db::hive::Partition values;
  for (size_t i = 0; i < options_.partition.size(); ++i) {
    values.push_back(i < keys.size() ? value_for(options_.partition, keys[i]) : "");
    if (!values.back().empty()) continue;
    throw Error("unknown_column", "the partition's keys are not the first ones of table {}",
                options_.table)
        .note(keys.empty() ? "it has no partitions" : "it is partitioned by " + join(keys, ", "));
  }
  return values;
}

}  // namespace decant::sqoop
