#include "spill/batch_pile.h"

namespace decant {
namespace {

constexpr size_t kFewRows = 256;
constexpr size_t kFewBytes = 16 << 10;

}  // namespace

void BatchPile::add(const Batch& batch) {
  if (batch.empty()) return;
  rows_ += batch.rows();
  bytes_ += batch.bytes();
  if (batch.rows() < kFewRows && batch.bytes() < kFewBytes) {
    if (!small_.empty() && small_.front().schema() != batch.schema()) {
      if (!small_.front().schema()->has_types_of(*batch.schema())) join_small();
    }
    small_.push_back(batch);
    small_rows_ += batch.rows();
    if (small_rows_ >= kFewRows) join_small();
  } else {
    join_small();
    batches_.push_back(batch);
  }
}

void BatchPile::join_small() {
  if (small_.empty()) return;
  batches_.push_back(Batch::concatenate(small_));
  bytes_ += batches_.back().bytes();
  for (const Batch& batch : small_) bytes_ -= batch.bytes();
  small_.clear();
  small_rows_ = 0;
}

const std::vector<Batch>& BatchPile::batches() {
  join_small();
  return batches_;
}

std::vector<Batch> BatchPile::take() {
  join_small();
  rows_ = bytes_ = 0;
  return std::exchange(batches_, {});
}

}  // namespace decant
