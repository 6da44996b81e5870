#pragma once

#include "files/byte_source.h"
#include "files/text/cells.h"

namespace decant::files {

/// Cuts a text into blocks that end after a whole run of line ends, or at the end of the text.
class TextBlocks {
 public:
  TextBlocks(ByteSource& text, size_t block_bytes) : text_(&text), block_bytes_(block_bytes) {}

  /// An empty block at the end, and also once `is_too_long`.
  Bytes next();
  bool has_ended() const { return ended_; }
  /// Whether the next line is longer than any record may be.
  bool is_too_long() const { return rest_.size() > kLongestRecord; }
  /// Drops what is left, and goes on with another text.
  void jump_to(ByteSource& text) { *this = TextBlocks(text, block_bytes_); }

 private:
  ByteSource* text_;
  size_t block_bytes_;
  Bytes rest_;
  bool ended_ = false;
};

}  // namespace decant::files
