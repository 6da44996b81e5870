#pragma once

#include "sdk/database_link.h"
#include "sdk/step.h"

namespace decant {

/// What became of a batch.
struct Written {
  /// A row for each row of the batch, rejected ones too.
  Batch output;
  /// Without an error hop the first one ends the run, so a writer may stop there.
  Rejections rejections;
  Counts counts;
};

/// The part of a step that changes a database for each row. `write_rows` does the rest: turns,
/// commits, error hops, and what survives a failure.
class RowWriter {
 public:
  virtual ~RowWriter() = default;
  virtual Written write(Turn& turn, const Batch& batch) = 0;
  /// Ends a bulk statement that `write` left open.
  virtual void flush() {}
};

struct WritePlan {
  /// Called at the first rows, and perhaps again after the step has gone: it must own all that it
  /// needs, and keep no reference to a context or to the options.
  std::function<std::unique_ptr<RowWriter>(Turn&)> make_writer;
  /// Rows to a commit, where the run commits early; 0 for one commit when the step ends.
  int64_t commit_size = 1;
  /// For a writer that does better with many rows at once: how many to wait for.
  size_t preferred_rows = 1;
};

/// A step that writes through its first DatabaseUse. Where it commits by size,
/// it passes rows on once they are committed.
Bound write_rows(SchemaPtr output, WritePlan plan);

}  // namespace decant
