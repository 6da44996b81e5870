#pragma once

#include <deque>
#include <optional>

#include "values/batch.h"

namespace decant {

/// A first-in, first-out queue of batches in a temporary file, which has no name and so cannot be
/// left behind. For one thread at a time.
class SpillFile {
 public:
  /// An empty folder means $TMPDIR, else /tmp. The file is made at the first `push`.
  explicit SpillFile(std::string folder = {});
  SpillFile(SpillFile&& other) noexcept;
  ~SpillFile();

  void push(const Batch& batch);
  /// Nothing when all were taken.
  std::optional<Batch> pop();
  /// Reads a batch and leaves it there. The next one to be taken is number 0.
  Batch peek(size_t index) const;
  size_t size() const { return waiting_.size(); }
  bool empty() const { return waiting_.empty(); }
  void clear();

 private:
  struct Record {
    SchemaPtr schema;
    size_t rows;
    size_t bytes;
    int64_t offset;
  };

  void open();

  std::string folder_;
  int descriptor_ = -1;
  int64_t written_ = 0;
  std::deque<Record> waiting_;
};

}  // namespace decant
