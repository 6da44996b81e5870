#include "steps/database/table_options.h"

#include <algorithm>

namespace decant {
namespace {

using db::KeyTest;

constexpr Choice kKeyTests[] = {
    {KeyTest::Equal, "=", "="},
    {KeyTest::EqualOrBothNull, "same", "= ~NULL"},
    {KeyTest::NotEqual, "<>", "<>|!="},
    {KeyTest::Less, "<", "<"},
    {KeyTest::LessOrEqual, "<=", "<="},
    {KeyTest::Greater, ">", ">"},
    {KeyTest::GreaterOrEqual, ">=", ">="},
    {KeyTest::Like, "like", "LIKE"},
    {KeyTest::Between, "between", "BETWEEN"},
    {KeyTest::IsNull, "is_null", "IS NULL"},
    {KeyTest::IsNotNull, "is_not_null", "IS NOT NULL"},
};

}  // namespace

DatabaseUse TableOptions::use(DatabaseUse::Kind kind, const Scope& scope) const {
  DatabaseUse use{.kind = kind,
                  .connection = connection,
                  .table = scope.resolve(table),
                  .schema = scope.resolve(schema)};
  const size_t dot = use.table.find('.');
  const bool quoted = use.table.find_first_of("\"`[") != std::string::npos;
  if (!scope.conventions().kettle && use.schema.empty() && dot != std::string::npos && !quoted) {
    use.schema = use.table.substr(0, dot);
    use.table.erase(0, dot + 1);
  }
  return use;
}

void declare_connection(Text& connection, Options& options) {
  options.text(connection, "connection")
      .injected("CONNECTIONNAME")
      .role(Role::Connection)
      .required()
      .help("The name of a connection, or a URL such as postgresql://user@host/database.");
}

void declare_table(TableOptions& table, Options& options, std::string_view table_tag,
                   std::string_view schema_tag) {
  options.text(table.table, "table")
      .xml(table_tag)
      .role(Role::Table)
      .help("The table, which must exist.");
  declare_connection(table.connection, options);
  options.text(table.schema, "schema")
      .xml(schema_tag)
      .role(Role::Schema)
      .help("The table's schema.");
}

Option& declare_commit_size(Text& size, Options& options) {
  return options.text(size, "commit_size")
      .xml("commit")
      .help(
          "Rows to a commit, where the run cannot commit once at its end. `decant check` says "
          "when that is.");
}

void declare_written_column(ColumnOptions& column, Options& options) {
  options.text(column.column, "column").xml("name").required().help("The table's column.");
  options.input_field(column.field, "field")
      .xml("rename")
      .help("The field that fills it; by default the one with the column's name.");
}

void declare_natural_key(ColumnOptions& key, Options& options) {
  options.text(key.column, "column").xml("lookup").required().help("The table's column.");
  options.input_field(key.field, "field")
      .xml("name")
      .help("The field that it must equal; by default the one with the column's name.");
}

void declare_updated_column(ColumnOptions& column, Options& options) {
  declare_written_column(column, options);
  options.flag(column.update, "update")
      .absent("Y")
      .help("`false` writes it to new rows only, and leaves it out of the comparison.");
}

void declare_key(KeyOptions& key, Options& options) {
  options.text(key.column, "column").xml("field").required().help("The table's column.");
  options.input_field(key.field, "field")
      .xml("name")
      .help("The field to compare it with; by default the one with the column's name.");
  options.choice(key.test, "test", kKeyTests)
      .xml("condition")
      .help("How the column must compare. `same` is `=`, except that NULL matches NULL.");
  options.input_field(key.upper_field, "upper_field")
      .xml("name2")
      .help("The upper end, for `between`.");
}

std::vector<db::Key> bind_keys(const std::vector<KeyOptions>& keys, const Schema& input) {
  std::vector<db::Key> bound;
  for (const KeyOptions& key : keys) {
    db::Key& added = bound.emplace_back(db::Key{key.column, key.test});
    if (key.test == KeyTest::IsNull || key.test == KeyTest::IsNotNull) continue;
    added.field = input.index(key.field.empty() ? key.column : key.field);
    if (key.test == KeyTest::Between) added.upper_field = input.index(key.upper_field);
  }
  return bound;
}

bool is_key_field(const std::vector<db::Key>& keys, size_t field) {
  return std::ranges::any_of(keys, [&](const db::Key& key) {
    if (key.test == KeyTest::IsNull || key.test == KeyTest::IsNotNull) return false;
    return key.field == field || (key.test == KeyTest::Between && key.upper_field == field);
  });
}

void check_table_and_keys(const TableOptions& table, size_t keys) {
  if (table.table.empty()) throw Error("missing_option", "the step names no table");
  if (keys == 0)
    throw Error("missing_option", "the step has no keys").help("say how a row is found");
}

}  // namespace decant
