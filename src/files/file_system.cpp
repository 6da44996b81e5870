#include "files/file_system.h"

#include <algorithm>
#include <filesystem>

#include "base/diagnostic.h"
#include "files/compression.h"
#include "files/hdfs/hdfs_volume.h"
#include "files/local_volume.h"
#include "files/paths.h"
#include "files/walk.h"
#include "files/zip_archive.h"

namespace decant::files {
namespace {

namespace fs = std::filesystem;

/// "zip" for "zip:file:///a.zip", and nothing for a path.
std::string scheme_of(std::string_view path) {
  const size_t colon = path.find_first_of(":/$%");
  if (colon == std::string_view::npos || path[colon] != ':' || colon < 2) return {};
  std::string scheme = to_lower(path.substr(0, colon));
  // A local name may hold a colon too, as in "report 12:30.csv".
  constexpr std::string_view kLayers[] = {"zip", "gz",   "jar", "tar", "tgz",
                                          "bz2", "tbz2", "res", "ram", "tmp"};
  const bool is_url =
      path.substr(colon).starts_with(":/") || std::ranges::count(kLayers, scheme) > 0;
  return is_url ? scheme : "";
}

Error unsupported(std::string_view verb, const std::string& scheme) {
  return Error("unsupported_scheme", "decant cannot {} \"{}:\" addresses", verb, scheme)
      .help("use a local path or HDFS, or map the address to one with --map-path");
}

/// The parts of "zip:file:///a.zip!/b.txt".
struct Layered {
  std::string outer;
  std::string inner;

  explicit Layered(std::string_view url) {
    url.remove_prefix(url.find(':') + 1);
    const size_t mark = url.ends_with('!') ? url.size() - 1 : url.rfind("!/");
    outer = url.substr(0, mark);
    if (mark < url.size() - 1) inner = url.substr(mark + 2);
    if (outer.starts_with("file:")) outer = replace_all(outer.substr(5), "%20", " ");
    while (outer.starts_with("//")) outer.erase(0, 1);
    if (inner.ends_with('/')) inner.pop_back();
  }
};

class ZipFiles : public FileSystem {
 public:
  std::optional<FileInfo> info(const std::string& path) const override {
    const Layered url(path);
    const auto archive = find_info(url.outer);
    if (!archive) return std::nullopt;
    for (const FileInfo& entry : zip_entries(url.outer)) {
      if (entry.path == url.inner) return within(*archive, entry);
      if (url.inner.empty() || entry.path.starts_with(url.inner + '/')) {
        return within(*archive, {.path = url.inner, .is_folder = true});
      }
    }
    return std::nullopt;
  }

  std::vector<FileInfo> list(const std::string& folder) const override {
    const Layered url(folder);
    const FileInfo archive = find_info(url.outer).value_or(FileInfo{url.outer});
    const std::string prefix = url.inner.empty() ? "" : url.inner + '/';
    std::vector<FileInfo> found;
    for (FileInfo& entry : zip_entries(url.outer)) {
      if (!entry.path.starts_with(prefix)) continue;
      const size_t slash = entry.path.find('/', prefix.size());
      if (slash != std::string::npos) entry = {entry.path.substr(0, slash), true};
      found.push_back(within(archive, entry));
    }
    std::ranges::sort(found, {}, &FileInfo::path);
    found.erase(std::ranges::unique(found, {}, &FileInfo::path).begin(), found.end());
    return found;
  }

  std::unique_ptr<ByteSource> open(const std::string& path) const override {
    const Layered url(path);
    return open_zip_entry(url.outer, url.inner);
  }

 private:
  static FileInfo within(const FileInfo& archive, FileInfo entry) {
    entry.path = message("zip:{}!/{}", uri_of(archive.path), entry.path);
    return entry;
  }
};

class GzipFiles : public FileSystem {
 public:
  std::optional<FileInfo> info(const std::string& path) const override {
    auto file = find_info(Layered(path).outer);
    if (!file) return file;
    file->path = message("gz:{}!/{}", uri_of(file->path), fs::path(file->path).stem().native());
    return file;
  }
  std::vector<FileInfo> list(const std::string& /*folder*/) const override { return {}; }
  std::unique_ptr<ByteSource> open(const std::string& path) const override {
    return open_compressed(Layered(path).outer, Compression::Gzip);
  }
};

}  // namespace

void FileSystem::make_folder(const std::string& path) const {
  throw unsupported("write to", scheme_of(path));
}

bool FileSystem::remove(const std::string& path) const {
  throw unsupported("delete from", scheme_of(path));
}

void FileSystem::remove_tree(const std::string& path) const {
  throw unsupported("delete from", scheme_of(path));
}

bool FileSystem::rename(const std::string& from, const std::string& /*to*/) const {
  throw unsupported("move within", scheme_of(from));
}

std::unique_ptr<ByteSink> FileSystem::create(const std::string& path,
                                             Staging::Mode /*mode*/) const {
  throw unsupported("write to", scheme_of(path));
}

void FileSystem::set_modified(const std::string& path, int64_t /*millis*/) const {
  throw unsupported("write to", scheme_of(path));
}

const FileSystem& file_system_of(const std::string& path) {
  static const ZipFiles zip;
  static const GzipFiles gzip;
  const std::string scheme = scheme_of(path);
  if (scheme.empty() || is_remote(path)) return volume_of(path);
  if (scheme != "zip" && scheme != "gz") throw unsupported("read from", scheme);
  const std::string outer = scheme_of(Layered(path).outer);
  if (!outer.empty() && !is_remote(Layered(path).outer))
    throw unsupported("read from", scheme + ':' + outer);
  if (scheme == "zip") return zip;
  return gzip;
}

bool is_remote(std::string_view path) {
  const std::string scheme = scheme_of(path);
  return scheme == "hdfs" || scheme == "webhdfs" || scheme == "swebhdfs";
}

const Volume& volume_of(const std::string& path) {
  const std::string scheme = scheme_of(path);
  if (scheme.empty()) return local_volume();
  if (is_remote(path)) return hdfs::volume_at(path);
  throw unsupported("write to", scheme);
}

void check_writable_scheme(const std::string& path) { volume_of(path); }

std::vector<FileInfo> find_files(const std::string& folder, bool subfolders,
                                 const std::function<bool(const std::string&)>& wanted) {
  std::vector<FileInfo> found;
  std::vector<std::string> folders{folder};
  while (!folders.empty()) {
    const std::string next = std::move(folders.back());
    folders.pop_back();
    for (FileInfo& entry : file_system_of(next).list(next)) {
      if (entry.is_folder && subfolders) folders.push_back(entry.path);
      if (!entry.is_folder && wanted(entry.name())) found.push_back(std::move(entry));
    }
  }
  return found;
}

}  // namespace decant::files
