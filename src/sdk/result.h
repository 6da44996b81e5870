#pragma once

#include <string>
#include <vector>

#include "values/batch.h"

namespace decant {

/// Rows by Kettle's names for them.
struct Counts {
  uint64_t read = 0;     ///< From earlier steps.
  uint64_t written = 0;  ///< To later steps.
  uint64_t input = 0;    ///< From a file or database.
  uint64_t output = 0;   ///< To a file or database.
  uint64_t updated = 0;
  uint64_t deleted = 0;
  uint64_t rejected = 0;

  Counts& operator+=(const Counts& more) {
    read += more.read;
    written += more.written;
    input += more.input;
    output += more.output;
    updated += more.updated;
    deleted += more.deleted;
    rejected += more.rejected;
    return *this;
  }
};

/// A file that a step or entry names for later entries.
struct ResultFile {
  enum class Kind { General, Log, ErrorLine, Error, Warning };

  std::string path;
  Kind kind = Kind::General;
  /// The step or entry that named it, and its transformation or job.
  std::string origin;
  std::string parent;
  std::string comment;
  Timestamp added;
};

/// What a transformation or job entry hands to the next entry.
struct Result {
  bool success = true;
  int64_t errors = 0;
  /// Each batch has its own fields.
  std::vector<Batch> rows;
  /// Whether a step set the rows, even to none.
  bool rows_were_set = false;
  /// Each path once, in the order that they were added.
  std::vector<ResultFile> files;
  Counts counts;
  /// Of the last command that an entry ran.
  int exit_status = 0;
  /// From another machine.
  int64_t files_retrieved = 0;
  /// How many entries ran before the one that gave this.
  int entry_number = 0;
  /// What that entry logged.
  std::string log_text;

  uint64_t row_count() const;
  /// Appends to `files`, and drops repeated paths.
  void add_files(const std::vector<ResultFile>& more);
};

}  // namespace decant
