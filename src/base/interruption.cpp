#include "base/interruption.h"

#include <atomic>

namespace decant {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

void note_interrupt() { interrupted = true; }

bool was_interrupted() { return interrupted; }

}  // namespace decant
