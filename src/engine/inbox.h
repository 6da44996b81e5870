#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <stop_token>

#include "spill/spill_file.h"

namespace decant {

/// The queues that lead into one copy of a step: a lane from each copy that feeds it.
///
/// A lane is bounded in bytes, and a full one makes its writer wait. That could deadlock where a
/// stream splits and meets again, since the reader may be waiting for another stream that the same
/// writer feeds. So a lane that may spill overflows to disk while its reader waits elsewhere.
class Inbox {
 public:
  /// The ordinary input. Info streams are numbered by their hop.
  static constexpr size_t kMain = static_cast<size_t>(-1);

  explicit Inbox(size_t batch_rows) : batch_rows_(batch_rows) {}

  /// Before any thread starts. Returns the lane's number.
  size_t add_lane(size_t stream);
  void allow_spill(size_t lane) { lanes_[lane].may_spill = true; }
  bool has_stream(size_t stream) const;

  void push(size_t lane, const Batch& batch, const std::stop_token& stop);
  /// `fields` are those of the lane's rows, even if there were none; null if they are unknown.
  void close(size_t lane, SchemaPtr fields);

  /// Waits for a stream's next rows, taking its lanes in turn. Nothing at its end.
  std::optional<Batch> pop(size_t stream, const std::stop_token& stop);
  /// Whether `pop` would return at once.
  bool is_ready(size_t stream);
  /// Waits until a stream's fields are known: those of its next rows, or those that it ended with.
  SchemaPtr fields(size_t stream, const std::stop_token& stop);
  /// Waits until every lane is closed. What does not fit meanwhile overflows to disk.
  void wait_for_end(const std::stop_token& stop);
  /// The reader has ended, so whatever still comes is dropped.
  void abandon();

 private:
  struct Lane {
    size_t stream = kMain;
    std::deque<Batch> batches;
    size_t bytes = 0;
    SpillFile overflow;  // holds what comes after `batches`
    bool may_spill = false;
    bool has_spilled = false;
    bool closed = false;
    SchemaPtr fields;

    bool has_rows() const { return !batches.empty() || !overflow.empty(); }
  };

  Lane* lane_with_rows(size_t stream);
  bool has_ended(size_t stream) const;
  /// The lane to read next, its first batch in memory; null at the stream's end.
  Lane* wait_for_rows(std::unique_lock<std::mutex>& lock, size_t stream,
                      const std::stop_token& stop);

  size_t batch_rows_;
  std::mutex mutex_;
  std::condition_variable_any readable_;
  std::condition_variable_any writable_;
  std::deque<Lane> lanes_;
  size_t next_lane_ = 0;
  bool abandoned_ = false;
  std::optional<size_t> awaited_stream_;
  std::chrono::steady_clock::time_point waiting_since_;
};

}  // namespace decant
