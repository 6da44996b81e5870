#pragma once

#include <sys/types.h>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>

#include "files/descriptor.h"
#include "server/json.h"

namespace decant::server {

/// Another decant process, whose lines are kept for the page to fetch. Any thread may use it.
class Child {
 public:
  Child(const std::vector<std::string>& words, std::string input);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  /// Stops it, and waits for it to roll back.
  ~Child();

  /// What it wrote after its first `seen` lines, and its exit status once there is no more. It
  /// waits a while for either.
  Json news(size_t seen);
  /// Asks it to stop. One that is not given time is killed if it takes more than a moment.
  void stop(bool gives_time);
  bool has_ended() const;

 private:
  struct Line {
    bool is_log;
    std::string text;
  };

  void watch(files::Descriptor output, files::Descriptor log);
  void add_lines(std::string& unread, bool is_log);
  bool reap();

  pid_t id_ = 0;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Line> lines_;
  size_t dropped_ = 0;
  std::optional<int> status_;
  bool has_ended_ = false;
  std::optional<std::chrono::steady_clock::time_point> kill_at_;
  std::jthread feeder_;
  std::jthread watcher_;
};

}  // namespace decant::server
