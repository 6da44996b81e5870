#include "target.h"

#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "base/diagnostic.h"
#include "base/plain_file.h"

namespace decant::fuzz {
namespace {

int64_t refusal_count = 0;

class ScratchFolder {
 public:
  ScratchFolder() { require(mkdtemp(path_.data()) != nullptr, "a scratch folder can be made"); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "decant-fuzz-XXXXXX";
};

}  // namespace

std::string Input::take_until(std::string_view mark) {
  const std::string_view taken = rest_.substr(0, rest_.find(mark));
  rest_.remove_prefix(std::min(rest_.size(), taken.size() + mark.size()));
  return std::string(taken);
}

size_t Input::take_choice(size_t count) {
  if (rest_.empty()) return 0;
  const auto byte = static_cast<uint8_t>(rest_.front());
  rest_.remove_prefix(1);
  return byte % count;
}

bool accepts(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    // These two are what `current_error` makes of exceptions that are not decant's.
    require(error.code() != "internal" && error.code() != "out_of_memory", error.what());
    require(!error.diagnostic().render().empty(), "an error can be shown");
    ++refusal_count;
    return false;
  }
}

int64_t refusals() { return refusal_count; }

void require(bool holds, std::string_view promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", std::string(promise).c_str());
  std::abort();
}

std::string scratch_file(std::string_view name, std::string_view bytes) {
  static const ScratchFolder folder;
  std::string path = folder.path() + "/" + std::string(name);
  // A new file, since ext4 flushes one that was emptied and written again.
  std::filesystem::remove(path);
  PlainFile(path).write(bytes);
  return path;
}

}  // namespace decant::fuzz
