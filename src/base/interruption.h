#pragma once

namespace decant {

/// Says that the process was asked to end. Code that has no stop token, or that must still clean up
/// after a stop, then has little patience with a server.
void note_interrupt();
bool was_interrupted();

}  // namespace decant
