#pragma once

namespace decant::cluster {

/// Runs the task that an executor sends on standard input, as spark/src/decant/Attempt.java
/// expects, and returns the exit status.
int serve_task();

}  // namespace decant::cluster
