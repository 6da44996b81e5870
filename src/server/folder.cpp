#include "server/folder.h"

#include <algorithm>

#include "base/file_text.h"
#include "documents/document.h"
#include "files/staging.h"

namespace decant::server {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostNamesSeen = 200'000;
constexpr uintmax_t kLargestYaml = uintmax_t{16} << 20;

fs::path from_folder(const std::string& path) {
  // ".." goes first: after a folder that is missing, no link would be followed.
  const fs::path place = fs::weakly_canonical(fs::absolute(path).lexically_normal());
  // A link whose target is missing is left as it is, and writing would follow it.
  if (fs::is_symlink(place)) return "..";
  return place.lexically_relative(fs::current_path());
}

/// Looks at the keys without parsing, so that a pipeline with a fault is listed too.
std::optional<ListedFile> as_yaml_pipeline(const fs::directory_entry& file, std::string path) {
  if (file.file_size() > kLargestYaml) return std::nullopt;
  const std::string text = "\n" + read_whole_file(path);
  const auto has = [&](const char* part) { return text.find(part) != std::string::npos; };
  if (!has("decant:") || !(has("\nsteps:") || has("\nentries:"))) return std::nullopt;
  return ListedFile{std::move(path), has("\nentries:")};
}

std::optional<ListedFile> as_pipeline(const fs::directory_entry& file) {
  std::string path = file.path().lexically_normal();
  const std::string extension = to_lower(file.path().extension().string());
  const bool is_kettle = extension == ".ktr" || extension == ".kjb";
  try {
    if (!is_kettle && syntax_of(path) != Syntax::Yaml) return std::nullopt;
    if (!file.is_regular_file() || !is_inside_folder(path)) return std::nullopt;
    if (is_kettle) return ListedFile{std::move(path), extension == ".kjb"};
    return as_yaml_pipeline(file, std::move(path));
  } catch (const std::exception&) {
    return std::nullopt;  // unreadable, or gone meanwhile
  }
}

}  // namespace

bool is_inside_folder(const std::string& path) {
  if (path.empty() || path.find('\0') != std::string::npos) return false;
  const fs::path relative = from_folder(path);
  return !relative.empty() && *relative.begin() != "..";
}

std::string inside_folder(const std::string& path) {
  if (is_inside_folder(path)) return from_folder(path);
  throw Error("outside_folder", "{} is not in the designer's folder", quoted_value(path))
      .help("start `decant ui` in a folder that holds it");
}

std::vector<ListedFile> list_pipelines() {
  std::vector<ListedFile> files;
  std::error_code unreadable;
  fs::recursive_directory_iterator walk(".", fs::directory_options::skip_permission_denied);
  for (size_t seen = 0; walk != fs::end(walk) && seen < kMostNamesSeen; ++seen) {
    const std::string name = walk->path().filename();
    if (name.starts_with('.') || name == "node_modules") {
      walk.disable_recursion_pending();
    } else if (auto file = as_pipeline(*walk)) {
      files.push_back(std::move(*file));
    }
    walk.increment(unreadable);
  }
  std::ranges::sort(files, {}, &ListedFile::path);
  return files;
}

void write_atomically(const std::string& path, std::string_view bytes,
                      const std::function<void()>& last_check) {
  files::Staging staging;
  const auto file = staging.open(path, files::Staging::Mode::Replace, true);
  file->write(bytes);
  file->close();
  staging.prepare();
  if (last_check) last_check();
  staging.publish();
}

void write_new_file(const std::string& path, std::string_view bytes) {
  const auto refuse_if_there = [&] {
    if (!fs::exists(path)) return;
    throw Error("exists", "{} is there already", path).help("choose another name");
  };
  refuse_if_there();
  write_atomically(path, bytes, refuse_if_there);
}

}  // namespace decant::server
