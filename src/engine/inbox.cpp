#include "engine/inbox.h"

#include <algorithm>

#include "base/cancellation.h"

namespace decant {
namespace {

constexpr size_t kLaneBytes = size_t{2} << 20;
// A reader that is merely a little behind is no reason to touch the disk.
constexpr std::chrono::milliseconds kPatience{50};

}  // namespace

size_t Inbox::add_lane(size_t stream) {
  lanes_.emplace_back().stream = stream;
  return lanes_.size() - 1;
}

bool Inbox::has_stream(size_t stream) const {
  return std::ranges::any_of(lanes_, [&](const Lane& lane) { return lane.stream == stream; });
}

void Inbox::push(size_t lane_number, const Batch& batch, const std::stop_token& stop) {
  Lane& lane = lanes_[lane_number];
  const auto has_room = [&] {
    return abandoned_ || (lane.overflow.empty() && lane.bytes < kLaneBytes);
  };
  const auto reader_waits_elsewhere = [&] {
    return lane.may_spill && awaited_stream_ && *awaited_stream_ != lane.stream;
  };
  std::unique_lock lock(mutex_);
  while (true) {
    writable_.wait(lock, stop, [&] { return has_room() || reader_waits_elsewhere(); });
    throw_if_stopped(stop);
    if (has_room()) break;
    const auto deadline = waiting_since_ + kPatience;
    if (lane.has_spilled || std::chrono::steady_clock::now() >= deadline) {
      lane.has_spilled = true;
      return lane.overflow.push(batch);
    }
    writable_.wait_until(lock, stop, deadline, has_room);
  }
  if (abandoned_) return;
  lane.batches.push_back(batch);
  lane.bytes += batch.bytes();
  lock.unlock();
  readable_.notify_one();
}

void Inbox::close(size_t lane, SchemaPtr fields) {
  const std::scoped_lock lock(mutex_);
  lanes_[lane].closed = true;
  lanes_[lane].fields = std::move(fields);
  readable_.notify_one();
}

Inbox::Lane* Inbox::lane_with_rows(size_t stream) {
  for (size_t tried = 0; tried < lanes_.size(); ++tried) {
    const size_t index = (next_lane_ + tried) % lanes_.size();
    if (lanes_[index].stream == stream && lanes_[index].has_rows()) {
      next_lane_ = index;
      return &lanes_[index];
    }
  }
  return nullptr;
}

bool Inbox::has_ended(size_t stream) const {
  return std::ranges::all_of(
      lanes_, [&](const Lane& lane) { return lane.stream != stream || lane.closed; });
}

Inbox::Lane* Inbox::wait_for_rows(std::unique_lock<std::mutex>& lock, size_t stream,
                                  const std::stop_token& stop) {
  const auto ready = [&] { return lane_with_rows(stream) != nullptr || has_ended(stream); };
  if (!ready()) {
    awaited_stream_ = stream;
    waiting_since_ = std::chrono::steady_clock::now();
    writable_.notify_all();
    readable_.wait(lock, stop, ready);
    awaited_stream_.reset();
  }
  throw_if_stopped(stop);
  Lane* lane = lane_with_rows(stream);
  if (lane != nullptr && lane->batches.empty()) {
    lane->batches.push_back(*lane->overflow.pop());
    lane->bytes += lane->batches.back().bytes();
  }
  return lane;
}

std::optional<Batch> Inbox::pop(size_t stream, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  Lane* lane = wait_for_rows(lock, stream, stop);
  if (lane == nullptr) return std::nullopt;
  ++next_lane_;

  // Small batches, as from a selective filter, travel on as one.
  std::vector<Batch> parts;
  size_t rows = 0;
  do {
    rows += lane->batches.front().rows();
    lane->bytes -= lane->batches.front().bytes();
    parts.push_back(std::move(lane->batches.front()));
    lane->batches.pop_front();
  } while (!lane->batches.empty() && lane->batches.front().schema() == parts.front().schema() &&
           rows + lane->batches.front().rows() <= batch_rows_ / 8);
  lock.unlock();
  writable_.notify_all();
  return Batch::concatenate(parts);
}

bool Inbox::is_ready(size_t stream) {
  const std::scoped_lock lock(mutex_);
  return lane_with_rows(stream) != nullptr || has_ended(stream);
}

SchemaPtr Inbox::fields(size_t stream, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (const Lane* lane = wait_for_rows(lock, stream, stop)) return lane->batches.front().schema();
  for (const Lane& lane : lanes_) {
    if (lane.stream == stream && lane.fields) return lane.fields;
  }
  return share({});
}

void Inbox::wait_for_end(const std::stop_token& stop) {
  constexpr size_t kNoStream = kMain - 1;
  std::unique_lock lock(mutex_);
  for (Lane& lane : lanes_) lane.may_spill = true;
  awaited_stream_ = kNoStream;
  waiting_since_ = std::chrono::steady_clock::now();
  writable_.notify_all();
  readable_.wait(lock, stop, [&] { return std::ranges::all_of(lanes_, &Lane::closed); });
  awaited_stream_.reset();
  throw_if_stopped(stop);
}

void Inbox::abandon() {
  const std::scoped_lock lock(mutex_);
  abandoned_ = true;
  for (Lane& lane : lanes_) lane.batches.clear();
  writable_.notify_all();
}

}  // namespace decant
