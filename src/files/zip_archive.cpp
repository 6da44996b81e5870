#include "files/zip_archive.h"

#include <zip.h>
#include <zlib.h>

#include <ctime>

#include "base/diagnostic.h"
#include "files/deflate.h"

namespace decant::files {
namespace {

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

[[noreturn]] void fail(const std::string& path, std::string_view reason) {
  throw Error("bad_archive", "cannot read the zip archive {}: {}", path, reason).at({path});
}

Archive open_archive(const std::string& path) {
  int code = 0;
  Archive archive(zip_open(path.c_str(), ZIP_RDONLY, &code), zip_discard);
  if (archive) return archive;
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  const std::string reason = zip_error_strerror(&error);
  zip_error_fini(&error);
  fail(path, reason);
}

class EntrySource : public ByteSource {
 public:
  EntrySource(const std::string& path, const std::string& entry)
      : path_(path),
        archive_(open_archive(path)),
        file_(zip_fopen(archive_.get(), entry.c_str(), 0), zip_fclose) {
    if (!file_) fail(path_, message("{}: {}", entry, zip_strerror(archive_.get())));
  }

  size_t read(char* into, size_t size) override {
    const zip_int64_t count = zip_fread(file_.get(), into, size);
    if (count < 0) fail(path_, zip_file_strerror(file_.get()));
    return count;
  }

 private:
  std::string path_;
  Archive archive_;
  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file_;
};

/// A record of PKWARE's APPNOTE, whose numbers are little-endian.
class Record {
 public:
  explicit Record(uint32_t signature) { add(4, signature); }
  Record& add(int width, uint64_t value) {
    for (int i = 0; i < width; ++i) bytes_ += static_cast<char>(value >> (8 * i));
    return *this;
  }
  Record& add(std::string_view text) {
    bytes_ += text;
    return *this;
  }
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

uint32_t dos_time_now() {
  const std::time_t seconds = std::time(nullptr);
  std::tm now{};
  localtime_r(&seconds, &now);
  const uint32_t date = (now.tm_year - 80) << 9 | (now.tm_mon + 1) << 5 | now.tm_mday;
  return date << 16 | now.tm_hour << 11 | now.tm_min << 5 | now.tm_sec / 2;
}

/// libzip pulls an entry's bytes when the archive closes, so it would need them all kept first.
class ZipSink : public ByteSink {
 public:
  ZipSink(std::unique_ptr<ByteSink> archive, std::string entry)
      : archive_(std::move(archive)), entry_(std::move(entry)), deflater_(*archive_, kBareDeflate) {
    Record header(0x04034b50);
    describe(header, false).add(4, 0).add(8, 0).add(2, entry_.size()).add(2, 0).add(entry_);
    put(header);
  }

  void write(std::string_view bytes) override {
    checksum_ = crc32_z(checksum_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    deflater_.write(bytes);
  }

  void close() override {
    deflater_.finish();
    const uint64_t size = deflater_.bytes_in();
    const uint64_t packed = deflater_.bytes_out();
    written_ += packed;
    const bool large = std::max(size, written_ + kTrailerRoom) >= kSeeZip64;
    const int width = large ? 8 : 4;
    put(Record(0x08074b50).add(4, checksum_).add(width, packed).add(width, size));

    const uint64_t directory = written_;
    Record listing(0x02014b50);
    describe(listing.add(2, kZip64Version), large).add(4, checksum_);
    listing.add(4, large ? kSeeZip64 : packed).add(4, large ? kSeeZip64 : size);
    listing.add(2, entry_.size()).add(2, large ? 20 : 0);
    // No comment, the first disk, no attributes, and the entry starts the archive.
    listing.add(2, 0).add(2, 0).add(6, 0).add(4, 0).add(entry_);
    if (large) listing.add(2, 1).add(2, 16).add(8, size).add(8, packed);
    put(listing);
    end_directory(directory, large);
    archive_->close();
  }

 private:
  static constexpr uint64_t kSeeZip64 = 0xFFFFFFFF;
  static constexpr uint64_t kTrailerRoom = 16;
  static constexpr int kZip64Version = 45;

  Record& describe(Record& record, bool large) const {
    constexpr int kSizesFollowAndUtf8 = 0x0808;
    record.add(2, large ? kZip64Version : 20).add(2, kSizesFollowAndUtf8);
    return record.add(2, Z_DEFLATED).add(4, time_);
  }

  void end_directory(uint64_t start, bool large) {
    const uint64_t end = written_;
    if (large) {
      Record record(0x06064b50);
      record.add(8, 44).add(2, kZip64Version).add(2, kZip64Version).add(8, 0);
      put(record.add(8, 1).add(8, 1).add(8, end - start).add(8, start));
      put(Record(0x07064b50).add(4, 0).add(8, end).add(4, 1));
    }
    Record record(0x06054b50);
    record.add(4, 0).add(2, 1).add(2, 1).add(4, end - start);
    put(record.add(4, std::min(start, kSeeZip64)).add(2, 0));
  }

  void put(const Record& record) {
    archive_->write(record.bytes());
    written_ += record.bytes().size();
  }

  std::unique_ptr<ByteSink> archive_;
  std::string entry_;
  Deflater deflater_;
  uint32_t time_ = dos_time_now();
  uint64_t checksum_ = 0;
  uint64_t written_ = 0;
};

}  // namespace

std::vector<FileInfo> zip_entries(const std::string& path) {
  const Archive archive = open_archive(path);
  std::vector<FileInfo> entries;
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive.get(), 0); ++i) {
    zip_stat_t facts;
    if (zip_stat_index(archive.get(), i, 0, &facts) != 0) fail(path, zip_strerror(archive.get()));
    if (std::string_view(facts.name).ends_with('/')) continue;
    entries.push_back({.path = facts.name,
                       .size = static_cast<int64_t>(facts.size),
                       .modified_millis = facts.mtime * 1000});
  }
  return entries;
}

std::unique_ptr<ByteSource> open_zip_entry(const std::string& archive, const std::string& entry) {
  return std::make_unique<EntrySource>(archive, entry);
}

std::unique_ptr<ByteSink> zip_into(std::unique_ptr<ByteSink> archive, std::string entry) {
  return std::make_unique<ZipSink>(std::move(archive), std::move(entry));
}

}  // namespace decant::files
