#pragma once

#include "db/hbase/client.h"
#include "options/options.h"
#include "sdk/scope.h"
#include "steps/hbase/cell_type.h"

namespace decant::hbase {

struct ColumnOptions {
  std::string name;
  std::string family;
  std::string qualifier;
  CellType type = CellType::String;
  std::string labels;
};

/// What both steps are told of their table.
struct TableOptions {
  Text table;
  Text connection;
  Text stored_mapping;
  std::string key;
  CellType key_type = CellType::String;
  std::vector<ColumnOptions> columns;
  Text cluster;
  Text zookeeper;
  Text site_file;

  /// Throws for what cannot run, without connecting.
  void check() const;
  db::Address gateway(const Scope& scope) const;
};

enum class Direction { Read, Write };
void declare_table(TableOptions& table, Direction direction, Options& options);
/// The types that a cell may have.
std::span<const Choice> cell_types();

struct MappedColumn {
  /// Of its field.
  std::string name;
  std::string family;
  std::string qualifier;
  Encoding encoding;

  static MappedColumn of(const ColumnOptions& options);
};

/// Which field each cell of a row is.
struct Mapping {
  MappedColumn key;
  std::vector<MappedColumn> columns;
  /// Each cell is a row of its own, with the fields Family, Column, Value and Timestamp.
  bool has_tuples = false;
  /// The families that such rows come from; without any, all.
  std::vector<std::string> tuple_families;

  /// The step's own. Nothing if it names a stored one.
  static std::optional<Mapping> embedded(const TableOptions& options);
  /// That, or else the one in the table pentaho_mappings.
  static Mapping of(const TableOptions& options, const Scope& scope, db::hbase::Client& client);

  /// The key or a column. Throws "unknown_field".
  const MappedColumn& column(std::string_view name) const;
};

/// Throws "unknown_column" unless the column's family is one of the table's.
void check_family(const MappedColumn& column, const std::vector<std::string>& families);

}  // namespace decant::hbase
