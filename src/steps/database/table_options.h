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

void declare_key(KeyOptions& key, Options& options);
/// Throws for a field that the input lacks.
std::vector<db::Key> bind_keys(const std::vector<KeyOptions>& keys, const Schema& input);

}  // namespace decant
