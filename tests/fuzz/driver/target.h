// What a fuzz target defines, and what it may ask for.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

/// Parses one input, and returns 0. It runs nothing that the input names, and opens no file but
/// those of `scratch_file`.
// NOLINTNEXTLINE(readability-identifier-naming): the name that every fuzzer calls.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace decant::fuzz {

/// An input, which is taken apart from its front. Past its end, all is empty or 0.
class Input {
 public:
  Input(const uint8_t* data, size_t size) : rest_(reinterpret_cast<const char*>(data), size) {}

  /// Up to the next mark, which is dropped, or to the end.
  std::string take_until(std::string_view mark);
  /// A number below `count`, from one byte.
  size_t take_choice(size_t count);
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

/// Stands between the files of an input that has several.
constexpr std::string_view kNextFile = "\n--next--\n";

/// False where the work throws an Error that a user could act on. Any other exception passes.
bool accepts(const std::function<void()>& work);

/// How often `accepts` was false.
int64_t refusals();

/// Ends the process unless the promise holds.
void require(bool holds, std::string_view promise);

/// Writes a file into a temporary folder of this process, and returns its path.
std::string scratch_file(std::string_view name, std::string_view bytes);

}  // namespace decant::fuzz
