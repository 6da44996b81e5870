#pragma once

#include "db/rows/key_match.h"
#include "options/options.h"
#include "sdk/database_use.h"
#include "sdk/scope.h"

namespace decant {

/// The table that a step works on.
struct TableOptions {
  Text table;
  Text connection;
  Text schema;

  /// In YAML, `table` may also be "schema.table".
  DatabaseUse use(DatabaseUse::Kind kind, const Scope& scope) const;
};

void declare_connection(Text& connection, Options& options);
/// Declares `table`, `connection` and `schema`.
void declare_table(TableOptions& table, Options& options, std::string_view table_tag = "table",
                   std::string_view schema_tag = "schema");
Option& declare_commit_size(Text& size, Options& options);

/// One condition of a step that finds rows by keys, under Kettle's <key>.
struct KeyOptions {
  std::string column;
  std::string field;
  db::KeyTest test = db::KeyTest::Equal;
  std::string upper_field;
};

/// A column to write, and the field that fills it, under Kettle's <value>.
struct ColumnOptions {
  std::string column;
  std::string field;
  bool update = true;

  size_t field_in(const Schema& input) const { return input.index(field.empty() ? column : field); }
};

/// Declares `column` and `field`.
void declare_written_column(ColumnOptions& column, Options& options);
/// The same two, under the tags of Kettle's dimension steps.
void declare_natural_key(ColumnOptions& key, Options& options);
/// Declares `update` as well.
void declare_updated_column(ColumnOptions& column, Options& options);

void declare_key(KeyOptions& key, Options& options);
/// Throws for a field that the input lacks.
std::vector<db::Key> bind_keys(const std::vector<KeyOptions>& keys, const Schema& input);

bool is_key_field(const std::vector<db::Key>& keys, size_t field);
/// Throws when the step lacks either.
void check_table_and_keys(const TableOptions& table, size_t keys);

}  // namespace decant
