#include "files/zip_reader.h"

#include <zip.h>

#include <cstdio>
#include <filesystem>

#include "base/diagnostic.h"
#include "files/scratch_file.h"
#include "files/transfer.h"
#include "files/walk.h"

namespace decant::files {
namespace {

[[noreturn]] void fail(const std::string& path, std::string_view reason) {
  throw Error("bad_archive", "cannot read the zip archive {}: {}", path, reason).at({path});
}

FILE* open_file(const std::string& place, const std::string& shown) {
  FILE* file = std::fopen(place.c_str(), "rbe");
  if (file == nullptr) throw errno_error("cannot read " + shown, errno);
  return file;
}

/// An archive is read from its end, so one that lies elsewhere or comes down a pipe is fetched
/// first.
FILE* seekable(const std::string& path) {
  const std::string whole = existing_info(path).path;
  if (whole.starts_with('/') && !std::filesystem::is_other(whole)) return open_file(whole, path);
  ScratchFile copy;
  read_blocks(*file_system_of(path).open(path), {},
              [&](std::string_view block) { copy.write(block); });
  copy.close();
  return open_file(copy.path(), path);
}

class EntrySource : public ByteSource {
 public:
  EntrySource(zip_file_t* file, std::string path, const FileInfo& entry)
      : file_(file, zip_fclose), path_(std::move(path)), name_(entry.path), left_(entry.size) {}

  size_t read(char* into, size_t size) override {
    const zip_int64_t count = zip_fread(file_.get(), into, size);
    if (count < 0) fail(path_, message("{}: {}", name_, zip_file_strerror(file_.get())));
    left_ -= count;
    if (left_ < 0 || (count == 0 && left_ > 0)) {
      fail(path_, name_ + " does not have the size that the archive says");
    }
    return count;
  }

 private:
  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file_;
  std::string path_;
  std::string name_;
  int64_t left_;
};

}  // namespace

ZipHandle open_zip(const std::string& path) {
  FILE* file = seekable(path);
  zip_error_t error;
  zip_error_init(&error);
  // The source owns the file from here on, and then the archive owns the source.
  zip_source_t* source = zip_source_filep_create(file, 0, ZIP_LENGTH_TO_END, &error);
  zip_t* archive = source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr;
  const std::string reason = zip_error_strerror(&error);
  zip_error_fini(&error);
  if (archive != nullptr) return {archive, zip_discard};
  if (source == nullptr) std::fclose(file);
  zip_source_free(source);
  fail(path, reason);
}

ZipReader::ZipReader(std::string path) : path_(std::move(path)), archive_(open_zip(path_)) {
  zip_t* archive = archive_.get();
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); ++i) {
    zip_stat_t facts;
    if (zip_stat_index(archive, i, 0, &facts) != 0) fail(path_, zip_strerror(archive));
    if (facts.size > ZIP_INT64_MAX) fail(path_, "an entry has an impossible size");
    entries_.push_back({.path = facts.name,
                        .is_folder = std::string_view(facts.name).ends_with('/'),
                        .size = static_cast<int64_t>(facts.size),
                        .modified_millis = facts.mtime * 1000});
  }
}

std::unique_ptr<ByteSource> ZipReader::open(size_t index) const {
  const FileInfo& entry = entries_.at(index);
  zip_file_t* file = zip_fopen_index(archive_.get(), index, 0);
  if (file == nullptr) fail(path_, message("{}: {}", entry.path, zip_strerror(archive_.get())));
  return std::make_unique<EntrySource>(file, path_, entry);
}

}  // namespace decant::files
