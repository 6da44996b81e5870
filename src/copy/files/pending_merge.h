#pragma once

#include "copy/files/data_file.h"
#include "spill/key_table.h"
#include "spill/row_buffer.h"
#include "spill/sorter.h"
#include "values/comparison.h"

namespace decant::copy {

/// A bit for each row of a sequence, set for those to leave out. It is empty if none is.
class RowMarks {
 public:
  bool empty() const { return bits_.empty(); }
  void set(uint64_t row);
  /// The unmarked rows of a batch that follows `rows_before` others.
  Batch without_marked(const Batch& batch, uint64_t rows_before) const;

 private:
  std::vector<bool> bits_;
};

/// The rows and removals of a merge, held until all have come; the last one of a key wins. Beyond
/// the budget it takes a bit of memory for each row.
class PendingMerge {
 public:
  /// `key` has the key's columns of the table.
  PendingMerge(TableShape key, std::vector<size_t> key_places, const SpillSettings& settings);

  /// Refuses a NULL key.
  void add(const Batch& rows);
  /// The batch has the key's columns.
  void remove(const Batch& keys);

  /// Ends the input, and finds in each file the rows that are replaced or removed. The files'
  /// keys are read once for each budget's worth of new keys.
  std::vector<RowMarks> resolve(const std::vector<DataFile>& files);
  /// After that, gives the rows that won, in the order in which they came.
  void for_each_row(const Receiver& receive);

 private:
  void note(const Batch& keys, bool removes);
  void mark(const KeyTable& keys, const std::vector<DataFile>& files,
            std::vector<RowMarks>& marks) const;

  TableShape key_;
  std::vector<size_t> key_places_;
  SpillSettings settings_;
  /// For the table of keys as it grows, and later for the file that is written.
  MemoryShare reserve_;
  KeyEncoder encoder_;
  RowBuffer rows_;
  uint64_t row_count_ = 0;
  /// By key, each row's number, or NULL for a removal.
  Sorter numbers_;
  RowMarks overruled_;
};

}  // namespace decant::copy
