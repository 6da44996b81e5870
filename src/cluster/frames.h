#pragma once

#include <string>

#include "values/batch.h"

// Rows on their way between processes. A frame begins with its channel and its bucket, which is all
// that Spark's side looks at, and ends in an Arrow record batch.

namespace decant::cluster {

struct FrameHeader {
  /// Tells apart the outputs of one task.
  size_t channel = 0;
  size_t bucket = 0;
  /// The task that made it, and how many rows that had put on the channel before.
  size_t partition = 0;
  uint64_t first_row = 0;

  static FrameHeader of(std::string_view frame);
};

/// Turns batches into frames or back, for one thread at a time.
class FrameCodec {
 public:
  /// Lazy fields convert by these.
  explicit FrameCodec(Conventions conventions) : conventions_(std::move(conventions)) {}

  std::string frame(FrameHeader header, const Batch& batch);
  /// The batch keeps the frame's memory.
  Batch batch(std::string frame);

  const std::string& text_of(const SchemaPtr& fields);
  const SchemaPtr& fields(std::string_view text);

 private:
  Conventions conventions_;
  /// The last that were used, which seldom change.
  SchemaPtr fields_;
  std::string text_;
};

}  // namespace decant::cluster
