#pragma once

#include "copy/copy_run.h"
#include "copy/held_rows.h"
#include "copy/spread_part.h"
#include "state/incremental_read.h"

namespace decant::copy {

/// The copy of one table, from what is known before any row moves to its commit.
class TableCopy {
 public:
  /// Describes the source, reads the position, and throws for what must be refused.
  /// `started` is the load time.
  TableCopy(CopyPlan& plan, const TableSpec& table, Timestamp started);

  /// Throws if an append has only a last value to go by, and the target holds rows from after it.
  void refuse_to_double(const CopyContext& context) const;

  const Load& load() const { return load_; }
  /// Rows of the source, as the load has them.
  Batch with_added_columns(const Batch& batch) const;
  /// Null for a full copy.
  state::IncrementalRead* incremental() { return incremental_ ? &*incremental_ : nullptr; }

  /// Runs a graph of the source's parts and the writer, commits, and returns the rows written.
  uint64_t move_rows(TableWriter& writer, bool in_snapshot, const CopyContext& context);

 private:
  void resume();
  /// Another source that began where this one ends may be the same under another name. Its last
  /// value, if the user gives that, then counts for this one too.
  void look_for_takeover();
  std::vector<Part> parts(bool in_snapshot);
  std::unique_ptr<RemoteReading> remote_reading(const std::string& condition) const;
  /// These two are false or empty where the driver must do it.
  bool read_in_tasks(const std::string& condition, const Receiver& receive) const;
  std::optional<uint64_t> copy_in_tasks(TableWriter& writer) const;

  CopyPlan& plan_;
  const TableSpec& table_;
  TableShape source_shape_;
  AddedValues added_;
  /// Set while the rows move, if the tasks of a cluster may read them.
  const CopyContext* spread_ = nullptr;
  Load load_;
  SchemaPtr written_fields_;
  std::optional<state::IncrementalRead> incremental_;
  std::optional<UnlistedRows> unlisted_;
};

/// How an incremental table is read. Throws where the source is no database.
state::IncrementalSource incremental_source(CopyPlan& plan, const TableSpec& table,
                                            const TableShape& shape);

/// The position that the target keeps for a table.
state::StoredPosition stored_position(CopyPlan& plan, const TableSpec& table);

}  // namespace decant::copy
