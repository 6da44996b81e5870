#pragma once

#include <chrono>
#include <mutex>

namespace decant {

/// Adds up the time that a step copy spends waiting for the steps beside it. Any thread may use it.
class WaitClock {
 public:
  using Clock = std::chrono::steady_clock;

  /// The clock runs while one of these lives.
  class Wait {
   public:
    explicit Wait(WaitClock& clock) : clock_(clock) {
      const std::scoped_lock lock(clock_.mutex_);
      if (clock_.waits_++ == 0) clock_.since_ = Clock::now();
    }
    Wait(const Wait&) = delete;
    Wait& operator=(const Wait&) = delete;
    ~Wait() {
      const std::scoped_lock lock(clock_.mutex_);
      if (--clock_.waits_ == 0) clock_.total_ += Clock::now() - clock_.since_;
    }

   private:
    WaitClock& clock_;
  };

  double seconds() const {
    const std::scoped_lock lock(mutex_);
    const Clock::duration total = waits_ > 0 ? total_ + (Clock::now() - since_) : total_;
    return std::chrono::duration<double>(total).count();
  }

 private:
  mutable std::mutex mutex_;
  int waits_ = 0;
  Clock::time_point since_;
  Clock::duration total_{};
};

}  // namespace decant
