#pragma once

#include "db/hive/table_layout.h"
#include "files/staging.h"

namespace decant::db::hive {

/// A value for each of the first columns that a table is partitioned by, in their order.
using Partition = std::vector<std::string>;

/// The rows that a transaction has for one table. They wait in a file that the server can read, and
/// the table is not touched before `publish`. Destroying it removes the file.
class PendingLoad {
 public:
  /// The file goes into `folder`. Throws "unsupported_table" for a table that would lose rows.
  PendingLoad(Session& session, TableLayout table, Partition partition, std::string folder);
  PendingLoad(const PendingLoad&) = delete;
  PendingLoad& operator=(const PendingLoad&) = delete;
  ~PendingLoad();

  const TableLayout& table() const { return table_; }
  /// Whether the column's value comes from the partition, and not from the rows.
  bool is_fixed(size_t column) const {
    return column >= table_.stored_columns() &&
           column < table_.stored_columns() + partition_.size();
  }
  /// The file has a field for each column that is not fixed. Binary ones are in hex.
  const TextLayout& file_layout() const { return file_layout_; }
  bool has_changes() const { return has_rows_ || replaces_; }

  /// Some rows will have a value for this column.
  void fills(size_t column) { filled_[column] = true; }
  void append(std::string_view lines);
  /// The table, or the partition, will have only the rows that come from now on.
  void replace();

  /// Does all that can be done without changing the table.
  void prepare();
  /// Has the server run a statement to its end, whatever stop is asked for.
  using Run = std::function<void(const std::string&)>;
  void publish(const Run& run);

 private:
  bool has_dynamic_partitions() const { return partition_.size() < table_.partition_columns; }
  std::string partition_clause(bool with_dynamic) const;
  std::string load_statement(const std::string& destination) const;
  std::string insert_statement(bool overwrites) const;
  void create_stage();
  files::ByteSink& file();
  void remove_file();
  Error explained(Error error) const;

  Session& session_;
  TableLayout table_;
  Partition partition_;
  std::string folder_;
  /// Of the file, and of any staging table.
  std::string name_;
  std::string path_;
  /// LOAD DATA moves the file into the table itself.
  bool is_direct_;
  TextLayout file_layout_;
  std::vector<bool> filled_;
  std::unique_ptr<files::ByteSink> file_;
  bool has_rows_ = false;
  bool replaces_ = false;
  bool has_stage_ = false;
};

/// Where files for the server go: the address's `staging`, or else the server's scratch folder.
std::string staging_folder(Session& session);

}  // namespace decant::db::hive
