#pragma once

#include <set>
#include <stop_token>

#include "files/file_system.h"

namespace decant::files {

// Whole files, within and between file systems. All of this acts at once.

/// Hands each block of a source to `take`, and returns how many bytes there were.
int64_t read_blocks(ByteSource& source, const std::stop_token& stop,
                    const std::function<void(std::string_view)>& take);

std::unique_ptr<ByteSink> create_file(const std::string& path,
                                      Staging::Mode mode = Staging::Mode::Replace);
/// Throws "missing_folder" unless it is there, or may be created.
void require_folder(const std::string& path, bool create);
bool is_same_file(const std::string& one, const std::string& other);
/// Throws "file_changed" unless a file is still as it was. Call it before deleting what was copied.
void require_unchanged(const FileInfo& before);
/// Throws for a folder that holds anything. False when nothing was there.
bool delete_file(const std::string& path);

/// The copy appears whole, in place of any file that was there.
void copy_file(const std::string& from, const std::string& to, const std::stop_token& stop);

/// Moves files, each in place of any file that was there. A source goes only once all of it is at
/// its target, and no file takes the place of one that this has moved before.
class Mover {
 public:
  explicit Mover(std::stop_token stop) : stop_(std::move(stop)) {}
  void move(const std::string& from, const std::string& to);

 private:
  std::stop_token stop_;
  std::set<std::string> placed_;
};

}  // namespace decant::files
