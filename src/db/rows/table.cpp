#include "db/rows/table.h"

#include "db/rows/attempt.h"

namespace decant::db {
namespace {

constexpr std::string_view kQuotes = "\"`[]";

bool has_quotes(std::string_view name) { return name.find_first_of(kQuotes) != name.npos; }

std::string_view unquoted(std::string_view name) {
  const bool quoted =
      name.size() > 2 && has_quotes(name.substr(0, 1)) && has_quotes(name.substr(name.size() - 1));
  return quoted ? name.substr(1, name.size() - 2) : name;
}

}  // namespace

Table::Table(Database& database, Dialect dialect, TableName name)
    : database_(&database),
      dialect_(std::move(dialect)),
      name_(std::move(name)),
      info_(database.table(name_)) {
  if (info_) return;
  const std::optional<Error> failure = probe("*");
  if (!failure) return;
  if (failure->code() != "unknown_table") throw Error(*failure);
  std::vector<std::string> names;
  for (const TableInfo& table : database.tables()) names.push_back(table.name);
  throw Error("unknown_table", "there is no table {} in {}", name_.sql,
              database.address().display())
      .help(did_you_mean(unquoted(split(name_.sql, ".").back()), names))
      .help("create the table first, or correct its name or schema");
}

void Table::redirect(TableName copy, std::function<void(const std::string&)> on_column) {
  name_ = std::move(copy);
  on_column_ = std::move(on_column);
}

std::string Table::column(std::string_view written) const {
  std::string spelt = spelling(written);
  if (on_column_) on_column_(spelt);
  return spelt;
}

std::string Table::spelling(std::string_view written) const {
  std::vector<std::string> names;
  std::vector<std::string> alike;
  if (info_) {
    for (const ColumnInfo& column : info_->columns) {
      names.push_back(column.name);
      if (equals_ignoring_case(column.name, unquoted(written))) alike.push_back(column.name);
    }
  }
  for (const std::string& name : alike) {
    if (alike.size() == 1 || name == unquoted(written)) return dialect_.quote(name);
  }
  // The catalogue lists no hidden column, such as a row id.
  std::string spelt = dialect_.name(written);
  if (!probe("t." + spelt)) return spelt;
  throw Error("unknown_column", "table {} has no column \"{}\"", name_.sql, written)
      .help(did_you_mean(written, names))
      .help("add the column, or list the fields to write and their columns")
      .note(names.empty() ? "its columns are not listed" : "its columns are " + join(names, ", "));
}

const ColumnInfo* Table::column_info(std::string_view spelt) const {
  if (!info_) return nullptr;
  for (const ColumnInfo& column : info_->columns) {
    if (dialect_.quote(column.name) == spelt) return &column;
  }
  return nullptr;
}

std::optional<Error> Table::probe(std::string_view selected) const {
  return attempt(*database_, [&] {
    database_->execute(message("SELECT {} FROM {} t WHERE 1 = 0", selected, name_.sql));
  });
}

bool has_table(Database& database, const TableName& name) {
  const std::optional<Error> failure = attempt(
      database, [&] { database.execute(message("SELECT * FROM {} WHERE 1 = 0", name.sql)); });
  return !failure;
}

}  // namespace decant::db
