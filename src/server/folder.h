#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace decant::server {

// The designer's folder is the working folder of its process, and the page names files from there.

/// The same file by its plain path from the folder, with links followed. Throws "outside_folder".
std::string inside_folder(const std::string& path);
bool is_inside_folder(const std::string& path);

struct ListedFile {
  std::string path;
  bool is_job = false;
};

/// The transformations and jobs in and below the folder, by path. Hidden folders are passed over.
std::vector<ListedFile> list_pipelines();

/// Puts the bytes in place at one instant, unless `last_check` throws just before.
void write_atomically(const std::string& path, std::string_view bytes,
                      const std::function<void()>& last_check = nullptr);
/// Throws "exists" rather than replace a file.
void write_new_file(const std::string& path, std::string_view bytes);

}  // namespace decant::server
