#pragma once

#include <functional>

#include "base/memory_budget.h"
#include "spill/batch_pile.h"
#include "spill/spill_file.h"

namespace decant {

/// Rows that can be read again and again, in order. They move to disk when they outgrow memory.
class RowBuffer {
 public:
  /// The folder is as for a SpillFile.
  explicit RowBuffer(MemoryBudget& budget, std::string folder = {});

  void add(const Batch& batch);
  void for_each(const std::function<void(const Batch&)>& visit);
  /// The rows, if they are one batch in memory.
  std::optional<Batch> as_one_batch();
  void clear();

 private:
  MemoryShare share_;
  SpillFile file_;
  /// The rows after those in the file.
  BatchPile pile_;
};

}  // namespace decant
