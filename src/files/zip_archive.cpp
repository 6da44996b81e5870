#include "files/zip_archive.h"

#include <algorithm>
#include <ctime>

#include "base/diagnostic.h"
#include "files/zip_reader.h"
#include "files/zip_writer.h"

namespace decant::files {
namespace {

class OnlyEntry : public ByteSource {
 public:
  OnlyEntry(const std::string& path, const std::string& name) : archive_(path) {
    const auto& entries = archive_.entries();
    const auto found = std::ranges::find(entries, name, &FileInfo::path);
    if (found == entries.end()) {
      throw Error("bad_archive", "the zip archive {} holds no file {}", path, name).at({path});
    }
    source_ = archive_.open(found - entries.begin());
  }

  size_t read(char* into, size_t size) override { return source_->read(into, size); }

 private:
  ZipReader archive_;
  std::unique_ptr<ByteSource> source_;
};

}  // namespace

std::vector<FileInfo> zip_entries(const std::string& path) {
  std::vector<FileInfo> entries = ZipReader(path).entries();
  std::erase_if(entries, [](const FileInfo& entry) { return entry.is_folder; });
  return entries;
}

std::unique_ptr<ByteSource> open_zip_entry(const std::string& archive, const std::string& entry) {
  return std::make_unique<OnlyEntry>(archive, entry);
}

std::unique_ptr<ByteSink> zip_into(std::unique_ptr<ByteSink> archive, std::string entry) {
  auto writer = std::make_unique<ZipWriter>(std::move(archive));
  writer->start(std::move(entry), std::time(nullptr) * 1000);
  return writer;
}

}  // namespace decant::files
