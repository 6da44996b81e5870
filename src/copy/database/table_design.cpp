#include "copy/database/table_design.h"

#include <algorithm>

#include "db/hive/table_layout.h"

namespace decant::copy {
namespace {

using db::Product;

constexpr size_t kLongestPostgresName = 63;

/// Columns of files, and those that a copy adds, come from no database.
bool is_from_database(const Load& load, size_t index) {
  return load.shape.product && !load.shape.columns[index].field.origin.empty();
}

SqlType source_type(const Load& load, size_t index) {
  const Field& field = load.shape.columns[index].field;
  const Product product = is_from_database(load, index) ? *load.shape.product : Product::PostgreSql;
  return sql_type(product, field.native_type, field);
}

bool is_in_primary_key(const Load& load, size_t index) {
  return std::ranges::count(load.shape.primary_key, load.shape.columns[index].name) > 0;
}

Names created_types(db::Database& target, CreatedTypes& types, const Load& load) {
  const std::vector<size_t> keys = key_columns(load);
  std::vector<WantedColumn> wanted;
  for (size_t i = 0; i < load.shape.columns.size(); ++i) {
    const bool is_merge_key = load.mode == Mode::Merge && std::ranges::count(keys, i) > 0;
    wanted.push_back({source_type(load, i), is_merge_key || is_in_primary_key(load, i)});
  }
  return types.of(target, wanted);
}

/// For each of the source's columns, the table's. Exact names are given out first.
std::vector<std::optional<size_t>> match_columns(const Load& load, const FoundTable& table) {
  const Names sources = names_of(load.shape.columns);
  const Names targets = names_of(table.info.columns);
  std::vector<std::optional<size_t>> matches;
  for (const std::string& name : sources) {
    std::optional<size_t> match = find_name(targets, name);
    if (match && targets[*match] != name &&
        (std::ranges::count(sources, targets[*match]) > 0 ||
         std::ranges::count(matches, match) > 0)) {
      match.reset();
    }
    matches.push_back(match);
  }
  return matches;
}

std::string new_name(const db::Database& target, const std::string& name) {
  if (product_of(target) == Product::PostgreSql && name.size() > kLongestPostgresName) {
    throw Error("name_too_long", "PostgreSQL would cut the name {} to {} bytes", quoted_value(name),
                kLongestPostgresName)
        .help("give the table another target name, or rename the column in a query");
  }
  return target.dialect().quote(name);
}

/// It has neither keys nor NOT NULL, which Hive would not enforce on a load.
TableDesign design_hive_table(db::Database& target, const Names& types, const Load& load) {
  TableDesign design{.place = Catalog::place_for(target, load.table), .is_new = true};
  Names parts;
  for (size_t i = 0; i < types.size(); ++i)
    parts.push_back(new_name(target, load.shape.columns[i].name) + " " + types[i]);
  design.before_rows.push_back(message("CREATE TABLE {} ({}) {}", design.place.sql(target).sql,
                                       join(parts, ", "), db::hive::storage_clause(types)));
  return design;
}

TableDesign design_new_table(db::Database& target, const Names& types, const Load& load) {
  const Product product = product_of(target);
  if (product == Product::Hive) return design_hive_table(target, types, load);
  TableDesign design{.place = Catalog::place_for(target, load.table), .is_new = true};
  new_name(target, design.place.name);
  const std::string table = design.place.sql(target).sql;
  Names parts;
  for (size_t i = 0; i < types.size(); ++i) {
    const db::ColumnInfo& column = load.shape.columns[i];
    std::string part = new_name(target, column.name) + (types[i].empty() ? "" : " ") + types[i];
    if (!column.nullable || is_in_primary_key(load, i)) {
      part += " NOT NULL";
    } else if (product == Product::SqlServer ||
               (product == Product::MySql && types[i].starts_with("timestamp"))) {
      part += " NULL";
    }
    parts.push_back(std::move(part));
  }
  if (!load.shape.primary_key.empty()) {
    const std::string key = "PRIMARY KEY (" + quoted_list(target, load.shape.primary_key) + ")";
    if (product == Product::PostgreSql) {
      design.after_rows.push_back(message("ALTER TABLE {} ADD {}", table, key));
    } else {
      parts.push_back(key);
    }
  }
  design.before_rows.push_back(message(
      "CREATE TABLE {} ({}){}", table, join(parts, ", "),
      product == Product::MySql ? " ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4" : ""));
  return design;
}

}  // namespace

std::vector<size_t> key_columns(const Load& load) {
  const Names names = names_of(load.shape.columns);
  std::vector<size_t> indexes;
  const bool has_own = load.mode == Mode::Merge && !load.keys.empty();
  for (const std::string& key : has_own ? load.keys : load.shape.primary_key) {
    const std::optional<size_t> index = find_name(names, key);
    if (!index) {
      throw Error("unknown_column", "the key {} is not among the columns that are copied to {}",
                  quoted_value(key), load.table)
          .help(did_you_mean(key, names));
    }
    indexes.push_back(*index);
  }
  return indexes;
}

std::vector<ColumnRoute> route_columns(Product product, const Load& load, const FoundTable& table) {
  const std::vector<size_t> keys = key_columns(load);
  const std::vector<std::optional<size_t>> matches = match_columns(load, table);
  std::vector<ColumnRoute> routes;
  for (size_t i = 0; i < matches.size(); ++i) {
    if (!matches[i]) continue;
    const db::ColumnInfo& column = table.info.columns[*matches[i]];
    const bool is_key = std::ranges::count(keys, i) > 0;
    if (column.generated && is_key && load.mode == Mode::Merge) {
      throw Error("type_conflict", "table {} generates the column {}, so it cannot be a key",
                  load.table, quoted_value(column.name));
    }
    if (column.generated) continue;
    const SqlType from = source_type(load, i);
    const SqlType to = sql_type(product, table.base_types[*matches[i]], column.field);
    const Fitting fitting(load.shape.columns[i].field.type, from, to, is_from_database(load, i));
    // SQLite would make up a number for a NULL there.
    const bool is_row_id = product == Product::Sqlite && to.native == "integer" &&
                           table.info.primary_key == Names{column.name};
    const bool compares_alike = !to.collation.empty() && from.collation == to.collation;
    routes.push_back({.source = i,
                      .name = column.name,
                      .fitting = fitting,
                      .nullable = column.nullable && !is_row_id,
                      .is_key = is_key,
                      .is_identity = table.identities.contains(column.name),
                      .needs_exact_match = fitting.type() == Type::String && !compares_alike &&
                                           table.loosely_compared.contains(column.name)});
  }
  return routes;
}

std::string mending_advice(db::Database& target, CreatedTypes& types, const Load& load,
                           const TablePlace& place, const ColumnRoute& route) {
  const Product product = product_of(target);
  const SqlType& present = route.fitting.target();
  const std::string type = created_types(target, types, load)[route.source];
  const std::string table = place.sql(target).sql;
  const std::string column = target.dialect().quote(route.name);
  const SqlType better = sql_type(product, type, load.shape.columns[route.source].field);
  if (better.family == present.family && better.size == present.size &&
      better.scale == present.scale && better.most == present.most &&
      better.padded == present.padded) {
    return "mend the value, convert it in a query, or give the target's column a type that holds "
           "it, such as text";
  }
  if (product == Product::PostgreSql) {
    return message("to hold it: ALTER TABLE {0} ALTER COLUMN {1} TYPE {2}{3}", table, column, type,
                   route.fitting.is_possible() && better.family == present.family
                       ? ""
                       : message(" USING {}::text::{}", column, type));
  }
  if (product == Product::MySql) {
    return message("to hold it: ALTER TABLE {} MODIFY {} {}{}", table, column, type,
                   route.nullable ? "" : " NOT NULL");
  }
  return message("to hold it, make {} again with the column {} {}", table, column, type);
}

TableDesign design_table(db::Database& target, CreatedTypes& types, const Load& load,
                         const std::optional<FoundTable>& found) {
  if (load.shape.columns.empty())
    throw Error("sql", "there are no columns to copy to {}", load.table);
  if (load.mode == Mode::Merge && key_columns(load).empty()) {
    throw Error("no_key", "a merge into {} needs a key", load.table).help("name one with --key");
  }
  if (load.mode == Mode::Merge && product_of(target) == Product::Hive) {
    throw Error("unsupported_option", "a merge into Hive is not supported")
        .help("use --mode replace or append, or copy to another table and run Hive's MERGE");
  }
  if (!found) return design_new_table(target, created_types(target, types, load), load);

  const Product product = product_of(target);
  for (const ColumnRoute& route : route_columns(product, load, *found)) {
    if (route.fitting.is_possible()) continue;
    const Field& field = load.shape.columns[route.source].field;
    throw Error("type_conflict", "column {} of table {} is {}, which cannot hold the source's {}",
                quoted_value(route.name), load.table, route.fitting.target().native,
                field.native_type.empty() ? type_name(field.type) : field.native_type)
        .field(route.name)
        .help(mending_advice(target, types, load, found->place, route));
  }
  TableDesign design{.place = found->place};
  const std::vector<std::optional<size_t>> matches = match_columns(load, *found);
  Names added_types;
  for (size_t i = 0; i < matches.size(); ++i) {
    if (matches[i]) continue;
    if (added_types.empty()) added_types = created_types(target, types, load);
    if (product == Product::Hive) {
      design.before_rows.push_back(db::hive::add_column_statement(
          target, found->place.sql(target), load.shape.columns[i].name, added_types[i]));
      continue;
    }
    const bool says_column = product != Product::SqlServer && product != Product::Oracle;
    design.before_rows.push_back(message("ALTER TABLE {} ADD {}{} {}{}",
                                         found->place.sql(target).sql, says_column ? "COLUMN " : "",
                                         new_name(target, load.shape.columns[i].name),
                                         added_types[i], product == Product::MySql ? " NULL" : ""));
  }
  return design;
}

}  // namespace decant::copy
