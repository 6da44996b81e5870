#pragma once

#include <string>

#include "base/bytes.h"
#include "files/descriptor.h"
#include "files/staging.h"

namespace decant::files {

/// Bytes in $TMPDIR. The file has no name, and so cannot be left behind.
class ScratchFile final : public ByteSink {
 public:
  ScratchFile();

  void write(std::string_view bytes) override;
  /// Makes what was written readable. More may be written afterwards.
  void close() override;
  uint64_t size() const { return written_ + pending_.size(); }

  // These three come after `close`.
  void read_at(uint64_t offset, char* into, size_t size) const;
  void copy_to(ByteSink& sink) const;
  /// A path that opens it from within this process.
  std::string path() const;

 private:
  Descriptor file_;
  Bytes pending_;
  uint64_t written_ = 0;
};

}  // namespace decant::files
