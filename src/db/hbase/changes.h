#pragma once

#include "db/hbase/client.h"
#include "spill/row_buffer.h"
#include "spill/sorter.h"

// HBase cannot roll back, so writers first collect what they will change, as batches that can
// spill. Each row of such a batch has a row key, and then that key's changes in a packed form.

namespace decant::db::hbase {

struct Change {
  enum class Kind : char { Put, EraseCell, EraseRow };

  Kind kind = Kind::Put;
  std::string_view family;
  std::string_view qualifier;
  std::string_view value;
};

class ChangeBuilder {
 public:
  void add(const Change& change);
  /// The changes since the last call are this key's.
  void end_row(std::string_view key);
  /// Hands over the rows, and starts again empty.
  Batch finish();

 private:
  ColumnBuilder keys_{Type::Binary};
  ColumnBuilder changes_{Type::Binary};
};

/// These two point into the batch.
inline std::string_view key_at(const Batch& batch, size_t row) {
  return batch.stored()[0].text(row);
}
std::vector<Change> changes_at(const Batch& batch, size_t row);

/// Why HBase would refuse a row key; empty if it would not.
std::string fault_of_key(std::string_view key);

struct SendSettings {
  /// Past the write-ahead log, so that a crash of the server loses them.
  bool skip_log = false;
  /// Runs before each round of calls, and may throw.
  std::function<void()> before_calls;
};

/// Leaves the table as if the changes were made one by one, in few calls. To send them again does
/// no harm.
void send(Client& client, const std::string& table, const Batch& changes,
          const SendSettings& settings);

/// Brings changes into the order of their keys, and finds the keys that are written twice.
class SortedChanges {
 public:
  explicit SortedChanges(const SpillSettings& settings);

  void add(const Batch& changes);
  /// After the last `add`. It calls `on_repeat` for each row whose key an earlier one has too,
  /// unless that one erases it.
  void sort(const std::function<void(std::string_view key)>& on_repeat);
  /// After `sort`, any number of times.
  void for_each(const std::function<void(const Batch&)>& visit) { sorted_.for_each(visit); }

 private:
  Sorter sorter_;
  RowBuffer sorted_;
};

}  // namespace decant::db::hbase
