#pragma once

#include <stop_token>

namespace decant {

/// Says that the process was asked to end. Code that has no stop token, or that must still clean up
/// after a stop, then has little patience with a server.
void note_interrupt();
bool was_interrupted();

/// For a wait that was given no stop token, as for the other end of a pipe: throws Cancelled once
/// this thread's token is stopped, or without one at an interrupt.
void throw_if_thread_stopped();
/// For the rest of the thread's life.
void set_thread_stop(std::stop_token stop);

}  // namespace decant
