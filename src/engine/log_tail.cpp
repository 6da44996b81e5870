#include "engine/log_tail.h"

namespace decant {
namespace {

constexpr size_t kMostBytes = size_t{1} << 20;

size_t start_of_tail(const std::string& text) {
  return text.size() <= kMostBytes ? 0 : text.find('\n', text.size() - kMostBytes - 1) + 1;
}

}  // namespace

Log LogTail::of(const Log& log) const {
  return log.also_to([lines = lines_](std::string_view more) {
    const std::scoped_lock lock(lines->mutex);
    lines->text += more;
    if (lines->text.size() > 2 * kMostBytes) lines->text.erase(0, start_of_tail(lines->text));
  });
}

std::string LogTail::text() const {
  const std::scoped_lock lock(lines_->mutex);
  return lines_->text.substr(start_of_tail(lines_->text));
}

}  // namespace decant
