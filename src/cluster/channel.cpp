#include "cluster/channel.h"

#include <algorithm>

namespace decant::cluster {
namespace {

using Routing = TaskStep::Routing;

constexpr size_t kFullFrameBytes = size_t{256} << 10;
constexpr size_t kMostWaitingBytes = size_t{32} << 20;

/// Lazy text and its converted values cannot share a column.
bool can_follow(const Batch& first, const Batch& second) {
  return first.schema() == second.schema() &&
         std::ranges::equal(first.stored(), second.stored(), {}, &Column::type, &Column::type);
}

}  // namespace

Channel::Channel(const TaskStep& step, size_t number, size_t task, const Conventions& conventions,
                 FrameSink sink, StepReport& report)
    : step_(step),
      header_{.channel = number, .partition = task},
      codec_(conventions),
      sink_(std::move(sink)),
      report_(report),
      waiting_(step.buckets) {}

size_t Channel::bucket_of(std::string_view key) const {
  if (step_.routing == Routing::Hash) return std::hash<std::string_view>()(key) % step_.buckets;
  return std::ranges::upper_bound(step_.bounds, key) - step_.bounds.begin();
}

void Channel::write(const Batch& batch, const KeyMaker& keys) {
  if (batch.empty()) return;
  if (step_.buckets == 1) return hold(0, batch);
  const Column all = keys(batch);
  std::vector<Rows> rows(step_.buckets);
  for (size_t row = 0; row < batch.rows(); ++row) rows[bucket_of(all.text(row))].push_back(row);
  for (size_t bucket = 0; bucket < rows.size(); ++bucket) {
    if (rows[bucket].empty()) continue;
    hold(bucket, rows[bucket].size() == batch.rows() ? batch : batch.take(rows[bucket]));
  }
  if (waiting_bytes_ < kMostWaitingBytes) return;
  for (size_t bucket = 0; bucket < waiting_.size(); ++bucket) flush(bucket);
}

void Channel::hold(size_t bucket, const Batch& batch) {
  // What a column costs beside its values.
  constexpr size_t kColumnBytes = 400;
  Waiting& waiting = waiting_[bucket];
  if (!waiting.batches.empty() && !can_follow(waiting.batches.back(), batch)) flush(bucket);
  const size_t bytes = batch.bytes() + kColumnBytes * (batch.stored().size() + 1);
  waiting.batches.push_back(batch);
  waiting.bytes += bytes;
  waiting_bytes_ += bytes;
  if (waiting.bytes >= kFullFrameBytes) flush(bucket);
}

void Channel::flush(size_t bucket) {
  const Waiting waiting = std::exchange(waiting_[bucket], {});
  if (waiting.batches.empty()) return;
  waiting_bytes_ -= waiting.bytes;
  const Batch rows =
      waiting.batches.size() == 1 ? waiting.batches[0] : Batch::concatenate(waiting.batches);
  header_.bucket = step_.routing == Routing::Pieces ? report_.bytes / kPieceBytes : bucket;
  std::string frame = codec_.frame(header_, rows);
  header_.first_row += rows.rows();
  report_.bytes += frame.size();
  report_.bucket_rows.resize(std::max(report_.bucket_rows.size(), header_.bucket + 1));
  report_.bucket_rows[header_.bucket] += rows.rows();
  if (report_.fields.empty()) report_.fields = codec_.text_of(rows.schema());
  sink_(std::move(frame));
}

void Channel::close(const SchemaPtr& fields) {
  for (size_t bucket = 0; bucket < waiting_.size(); ++bucket) flush(bucket);
  if (report_.fields.empty()) report_.fields = codec_.text_of(fields);
}

}  // namespace decant::cluster
