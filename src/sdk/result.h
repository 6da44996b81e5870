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

/// What a transformation or job entry hands to the next entry.
struct Result {
  bool success = true;
  int64_t errors = 0;
  /// Each batch has its own fields.
  std::vector<Batch> rows;
  /// Whether a step set the rows, even to none.
  bool rows_were_set = false;
  /// Paths, each once, in the order that they were added.
  std::vector<std::string> files;
  Counts counts;

  uint64_t row_count() const;
  /// Appends to `files`, and drops repeated paths.
  void add_files(const std::vector<std::string>& paths);
};

}  // namespace decant
