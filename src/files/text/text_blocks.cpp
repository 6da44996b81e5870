#include "files/text/text_blocks.h"

#include "files/text/csv_splitter.h"

namespace decant::files {

Bytes TextBlocks::next() {
  while (!ended_ && !is_too_long()) {
    const size_t searched = std::max<size_t>(rest_.size(), 1);
    ended_ = text_->append_to(rest_, block_bytes_) < block_bytes_;
    const std::string_view text = rest_.view();
    for (size_t cut = text.size() - 1; !ended_ && cut >= searched; --cut) {
      if (!is_line_end(text[cut - 1]) || is_line_end(text[cut])) continue;
      Bytes block = std::exchange(rest_, {});
      rest_.room(text.size() - cut + block_bytes_);
      rest_.append(text.substr(cut));
      block.truncate(cut);
      return block;
    }
  }
  return is_too_long() ? Bytes() : std::exchange(rest_, {});
}

}  // namespace decant::files
