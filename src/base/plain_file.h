#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "base/log.h"

namespace decant {

/// A file about a run, such as its report or log, which is written even when the run fails.
class PlainFile {
 public:
  explicit PlainFile(std::string path, bool append = false);

  /// Throws when the bytes cannot be written.
  void write(std::string_view text);

 private:
  struct Close {
    void operator()(FILE* file) const { std::fclose(file); }
  };

  std::string path_;
  std::unique_ptr<FILE, Close> file_;
};

/// A log that writes to a file as well. A file that fills up does not end the run.
Log also_to_file(const Log& log, const std::string& path, bool append);

}  // namespace decant
