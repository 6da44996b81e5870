#pragma once

#include <fcntl.h>

#include <array>
#include <cerrno>

#include "base/diagnostic.h"
#include "files/descriptor.h"

namespace decant::files {

/// Both ends of a new pipe. A program that is started inherits neither.
struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw errno_error("cannot make a pipe", errno);
    reading = Descriptor(ends[0]);
    writing = Descriptor(ends[1]);
  }

  Descriptor reading;
  Descriptor writing;
};

}  // namespace decant::files
