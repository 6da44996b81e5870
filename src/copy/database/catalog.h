#pragma once

#include <map>
#include <mutex>
#include <set>

#include "db/database.h"

// What a copy asks a database about its tables.

namespace decant::copy {

using Names = std::vector<std::string>;

inline db::Product product_of(const db::Database& database) { return database.address().product; }
/// PostgreSQL, MySQL or SQLite, by any driver. The others get only standard SQL.
bool is_well_known(db::Product product);

std::string text_literal(const db::Database& database, std::string_view text);
/// A small result of texts and integers, and its first cell or else the empty text.
std::vector<Names> ask_rows(db::Database& database, std::string_view sql);
std::string ask(db::Database& database, std::string_view sql);
/// `rows` is what follows FROM.
bool has_any(db::Database& database, std::string_view rows);

/// The exact name, else the only one that differs in letter case.
std::optional<size_t> find_name(const Names& names, std::string_view wanted);
Names names_of(const std::vector<db::ColumnInfo>& columns);
/// `"a", "b"`
std::string quoted_list(const db::Database& database, const Names& names);

struct TablePlace {
  std::string schema;
  std::string name;

  db::TableName sql(const db::Database& database) const;
  bool operator==(const TablePlace&) const = default;
};

/// A table as it is. On MySQL, the native type of a text column ends in its collation.
struct FoundTable {
  TablePlace place;
  db::TableInfo info;
  /// For each column, the native type behind a domain, and else its own.
  Names base_types;
  /// PostgreSQL's columns that are GENERATED ALWAYS AS IDENTITY. They do not count as generated.
  std::set<std::string> identities;
  /// Text columns that may call different texts equal.
  std::set<std::string> loosely_compared;
};

struct ForeignKey {
  TablePlace child;
  Names columns;
  TablePlace parent;
  /// Empty on SQLite.
  Names parent_columns;
};

/// Finds tables by the names that users type. It reads each list once, and any thread may use it.
class Catalog {
 public:
  /// "name" or "schema.name", exactly or else in any letter case.
  std::optional<FoundTable> find(db::Database& database, const std::string& typed);
  /// As `Source::tables` promises.
  static Names tables(db::Database& database);
  const std::vector<ForeignKey>& foreign_keys(db::Database& database);

  /// Where a table of this name would be made.
  static TablePlace place_for(const db::Database& database, const std::string& typed);

 private:
  /// The names of tables, with and without their schemas, by their letters in one case.
  using ByLetters = std::map<std::u32string, std::set<std::string>>;

  std::optional<TablePlace> in_any_case(db::Database& database, const std::string& typed);

  std::mutex mutex_;
  std::optional<ByLetters> by_letters_;
  std::optional<std::vector<ForeignKey>> foreign_keys_;
};

/// What a source puts in `Field::origin`, so that a target can tell its own database and table.
/// A query has no place.
std::string origin_of(const std::string& identity, const TablePlace& place = {});

}  // namespace decant::copy
