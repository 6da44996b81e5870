#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "files/journal.h"

/// What Staging does to one file. `shown` is its path as the user gave it, for errors, and a
/// journal may be null.
namespace decant::files::staged {

constexpr std::string_view kAsidePrefix = ".decant-";
constexpr std::string_view kAsideSuffix = ".tmp";

/// A hidden file beside a target. Sinks that are open at once each get their own.
struct Part {
  std::string path;
  bool in_use = true;
  /// Whether a sink on it was closed.
  bool counts = false;
  /// The bytes of the sinks that were closed.
  int64_t size = 0;
};

struct Target {
  std::string shown;
  bool replaces = false;
  /// In the order of their bytes. Once prepared, a replacement has one at most and an append none.
  std::vector<std::shared_ptr<Part>> parts;
  /// Set once an append has touched the file itself.
  std::optional<int64_t> size_before;
  std::optional<int64_t> size_after;
  bool created = false;
  /// Some of it is in place already.
  bool was_revealed = false;
};

/// What undoes a change that was made before its time.
struct Revealed {
  std::string path;
  Target target;
  /// Where the file that it replaced is kept, if there was one.
  std::string displaced;
};

/// A new hidden name beside a path.
std::string name_aside(const std::string& path, Journal* journal);
std::unique_ptr<ByteSink> create_part(const std::string& path, Target& target, Journal* journal);
/// Makes an append, or leaves a replacement in one durable part.
void prepare_target(const std::string& path, Target& target, Journal* journal);
/// Moves a prepared replacement into place, and the old file aside.
void replace_early(Revealed& change, Journal* journal);
/// Renames a hidden file, which must be there.
void put_in_place(const std::string& aside, const std::string& path, const Blame& blame);
/// Deletes a hidden file, if it can.
void discard(const std::string& aside) noexcept;
/// Deletes its parts, and takes back what was added to the file itself.
void undo(const std::string& path, const Target& target);

}  // namespace decant::files::staged
