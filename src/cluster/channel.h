#pragma once

#include "cluster/frames.h"
#include "cluster/keys.h"

namespace decant::cluster {

/// As much as is fetched from a cluster, or sent to it, at once.
constexpr size_t kPieceBytes = size_t{16} << 20;

/// Takes a whole frame. Any thread may call it.
using FrameSink = std::function<void(std::string frame)>;

/// Makes frames of one output of a task, and keeps count of them in a report.
class Channel {
 public:
  Channel(const TaskStep& step, size_t number, size_t task, const Conventions& conventions,
          FrameSink sink, StepReport& report);

  /// `keys` may be null unless the step routes by them.
  void write(const Batch& batch, const KeyMaker& keys);
  void close(const SchemaPtr& fields);

 private:
  struct Waiting {
    std::vector<Batch> batches;
    size_t bytes = 0;
  };

  size_t bucket_of(std::string_view key) const;
  void hold(size_t bucket, const Batch& batch);
  void flush(size_t bucket);

  const TaskStep& step_;
  FrameHeader header_;
  FrameCodec codec_;
  FrameSink sink_;
  StepReport& report_;
  /// Small batches wait for more, since each frame has a cost of its own.
  std::vector<Waiting> waiting_;
  size_t waiting_bytes_ = 0;
};

}  // namespace decant::cluster
