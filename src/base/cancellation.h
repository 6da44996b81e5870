#pragma once

#include <chrono>
#include <functional>
#include <stop_token>

namespace decant {

/// Unwinds a thread whose run was stopped. It is no Error: the cause is reported elsewhere.
struct Cancelled {};

inline void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Cancelled{};
}

/// While it lives, a stop calls the function, on the thread that asked for the stop.
using OnStop = std::stop_callback<std::function<void()>>;

/// Sleeps, or throws Cancelled as soon as a stop is asked for.
void sleep_unless_stopped(std::chrono::milliseconds time, const std::stop_token& stop);

}  // namespace decant
