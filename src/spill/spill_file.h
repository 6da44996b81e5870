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
  bool empty() const { return waiting_.empty(); }

 private:
  struct Record {
    SchemaPtr schema;
    size_t rows;
    size_t bytes;
  };

  void open();

  std::string folder_;
  int descriptor_ = -1;
  int64_t written_ = 0;
  int64_t read_ = 0;
  std::deque<Record> waiting_;
};

}  // namespace decant
