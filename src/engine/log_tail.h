#pragma once

#include <mutex>

#include "base/log.h"

namespace decant {

/// The end of what was logged: its last megabyte, in whole lines. Copies share it.
class LogTail {
 public:
  /// A log that writes here as well.
  Log of(const Log& log) const;
  std::string text() const;

 private:
  struct Lines {
    std::mutex mutex;
    std::string text;
  };
  std::shared_ptr<Lines> lines_ = std::make_shared<Lines>();
};

}  // namespace decant
