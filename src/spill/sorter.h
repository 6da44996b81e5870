#pragma once

#include <functional>
#include <list>
#include <stop_token>

#include "base/memory_budget.h"
#include "spill/batch_pile.h"
#include "spill/spill_file.h"

namespace decant {

/// What a holder of many rows needs from its run.
struct SpillSettings {
  MemoryBudget& budget;
  /// The most rows in a batch that it gives back.
  size_t batch_rows;
  std::stop_token stop;
  /// As for a SpillFile.
  std::string folder;
};

/// A stable sort of any number of rows by binary keys, such as KeyEncoder's, of which none may be
/// a prefix of another. What outgrows memory goes to disk in sorted runs, which are then merged.
/// Columns come back as they were stored, so lazy text is not parsed.
class Sorter {
 public:
  explicit Sorter(SpillSettings settings);

  /// Every batch has the same fields, and a key for each row.
  void add(const Batch& rows, const Column& keys);

  /// Both give all rows in order, and leave the sorter empty for further use.
  void drain(const std::function<void(const Batch& rows)>& receive);
  void drain_with_keys(const std::function<void(const Batch& rows, const Column& keys)>& receive);

 private:
  using Receiver = std::function<void(const Batch&)>;

  struct Run {
    SpillFile file;
    /// How many merges its rows have been through.
    int level = 0;
  };
  /// The fields of the batches to make, with or without the key, and how large they may be.
  struct Shape {
    SchemaPtr fields;
    size_t rows;
    size_t bytes;
  };

  void drain_as(const SchemaPtr& fields, const Receiver& receive);
  Shape run_shape() const;
  void sort_held(const Shape& shape, const Receiver& receive);
  void spill();
  void join_last_runs(size_t count);
  void merge_last_runs(size_t count, const Shape& shape, const Receiver& receive);

  SpillSettings settings_;
  MemoryShare share_;
  SchemaPtr fields_;
  /// Within the sorter, a row's key is one more field after its own.
  SchemaPtr keyed_fields_;
  BatchPile held_;
  /// In the order of their rows' arrival.
  std::list<Run> runs_;
};

/// Keys that sort by a number first, and then as they did.
Column numbered_keys(std::span<const size_t> numbers, const Column& keys);
size_t number_of_key(std::string_view key);

/// Finds where keys change, across batches.
class KeyBoundaries {
 public:
  /// The rows whose key is not that of the row before. The very first row is one.
  Rows next(const Column& keys);

 private:
  std::optional<std::string> last_;
};

}  // namespace decant
