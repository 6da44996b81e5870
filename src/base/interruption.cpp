#include "base/interruption.h"

#include <atomic>

#include "base/cancellation.h"

namespace decant {
namespace {

std::atomic<bool> interrupted = false;
thread_local std::stop_token thread_stop;

}  // namespace

void note_interrupt() { interrupted = true; }

bool was_interrupted() { return interrupted; }

void throw_if_thread_stopped() {
  if (thread_stop.stop_possible() ? thread_stop.stop_requested() : was_interrupted())
    throw Cancelled{};
}

void set_thread_stop(std::stop_token stop) { thread_stop = std::move(stop); }

}  // namespace decant
