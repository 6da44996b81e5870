#pragma once

#include "values/batch.h"

namespace decant {

/// Rows held in memory, in order. Small batches are joined, so that rows which arrive one by one
/// cost no more to hold and to walk than others.
class BatchPile {
 public:
  void add(const Batch& batch);
  /// None of them is empty.
  const std::vector<Batch>& batches();
  /// Hands over the batches, and starts again empty.
  std::vector<Batch> take();

  size_t rows() const { return rows_; }
  size_t bytes() const { return bytes_; }

 private:
  void join_small();

  std::vector<Batch> batches_;
  std::vector<Batch> small_;
  size_t small_rows_ = 0;
  size_t rows_ = 0;
  size_t bytes_ = 0;
};

}  // namespace decant
