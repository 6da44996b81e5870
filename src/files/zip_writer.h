#pragma once

#include <cstdint>

#include "files/staging.h"

namespace decant::files {

/// Makes a zip archive of any size as the bytes arrive: `start` a file, `write` it, and so on.
class ZipWriter : public ByteSink {
 public:
  static constexpr int kDefaultLevel = -1;

  /// The level is zlib's, from 0 to 9.
  explicit ZipWriter(std::unique_ptr<ByteSink> archive, int level = kDefaultLevel);
  ~ZipWriter() override;

  /// Ends the file before. A name that is taken throws "written_twice".
  void start(std::string name, int64_t modified_millis);
  void write(std::string_view bytes) override;
  void close() override;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace decant::files
