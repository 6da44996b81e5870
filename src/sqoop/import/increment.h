#pragma once

#include "copy/copy_run.h"
#include "sqoop/import/folder.h"
#include "state/incremental_read.h"

namespace decant::sqoop {

/// Ties the one value that Sqoop's users keep between runs to the position beside the folder.
///
/// A run goes on from that position if it is given the value that the last run printed, or the one
/// that the last run was given and that run could not have told the new one in time. Any other
/// value resets the position.
class Increment {
 public:
  static constexpr std::string_view kRecordExtension = ".position";

  /// Gives the plan's one table its cursor, keys and mode. The folder must outlive this.
  Increment(const ImportOptions& options, const Folder& folder, copy::CopyPlan& plan,
            const copy::TableShape& shape, const std::string& cursor, Zone zone);

  state::StoredPosition position(const std::string& key);
  /// After `position`: whether the run has only its last value to go by.
  bool is_first() const { return is_first_; }
  /// An SQL condition for the rows that Sqoop would take as new.
  std::string new_rows(const std::string& position) const;

  /// For a run's commit.
  void stage(const std::string& position, FolderChange& change);
  /// So that the next run with the same value goes on from there.
  void stage_move(const std::string& position, FolderChange& change) const;
  /// After `stage`, as Sqoop prints it. Empty while there is none.
  const std::string& next_value() const { return next_value_; }
  /// Call it once the user, or the saved job, has that value.
  void note_reported() const;

 private:
  struct Record {
    std::string given;
    std::string printed;
    std::string position;
  };

  static std::optional<Record> read_record(const std::string& path);
  std::string find_position() const;
  std::string position_of_sibling() const;
  std::string rewound(const Record& record) const;
  std::optional<state::Mark> mark_of(const std::string& value) const;
  std::string text_of(state::Mark mark) const;
  state::Mark clock(copy::Source& source, const Zone& zone) const;

  const Folder& folder_;
  bool is_last_modified_;
  std::string given_;
  std::string next_value_;
  state::IncrementalSource source_;
  std::optional<state::Cursor> cursor_;
  /// That of the check column's values in text: UTC, unless they are instants.
  Zone zone_;
  bool is_instant_ = false;
  bool is_first_ = false;
  /// Rows are new above it.
  std::optional<state::Mark> floor_;
  std::string last_value_;
  std::string record_name_;
};

}  // namespace decant::sqoop
