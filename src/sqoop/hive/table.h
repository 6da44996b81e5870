#pragma once

#include "db/hive/connection.h"
#include "sqoop/hive/options.h"
#include "sqoop/import/selection.h"

namespace decant::sqoop {

/// The table in Hive that a command names, with a connection to its server.
class HiveTable {
 public:
  HiveTable(const CommandLine& line, HiveOptions options, const Session& session);
  HiveTable(const HiveTable&) = delete;
  HiveTable& operator=(const HiveTable&) = delete;
  /// Unless it is kept, drops a table that it made and that the same command would now refuse.
  ~HiveTable();

  const HiveOptions& options() const { return options_; }
  db::hive::Connection& connection() const { return *connection_; }
  const db::TableName& name() const { return name_; }

  /// Makes it for the selected columns, as far as the flags ask for that.
  void create(const ImportOptions& import, const Selection& selection, const db::Address& source);
  void keep() { is_in_the_way_ = false; }

  /// Throws "unknown_table".
  db::hive::TableLayout layout() const;
  /// The values of the flags, in the table's order. Throws unless their keys are its first ones.
  db::hive::Partition partition(const db::hive::TableLayout& table) const;

 private:
  std::string create_statement(const ImportOptions& import, const Selection& selection,
                               const db::Address& source) const;

  HiveOptions options_;
  std::unique_ptr<db::hive::Connection> connection_;
  db::TableName name_;
  bool is_in_the_way_ = false;
};

/// The type that --map-column-java gives a column, or the empty text.
std::string java_mapping_of(const ImportOptions& import, const std::string& column);

}  // namespace decant::sqoop
