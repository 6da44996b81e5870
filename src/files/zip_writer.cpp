#include "files/zip_writer.h"

#include <algorithm>
#include <ctime>
#include <optional>
#include <set>

#include "base/diagnostic.h"
#include "files/deflate.h"
#include "files/little_endian.h"

namespace decant::files {
namespace {

constexpr uint64_t kSeeZip64 = 0xFFFFFFFF;
constexpr uint64_t kMostEntriesWithoutZip64 = 0xFFFF;
constexpr size_t kLongestName = 0xFFFF;
constexpr int kZip64Version = 45;

/// Starts a record of PKWARE's APPNOTE.
Packer record_of(uint32_t signature) { return Packer().add(4, signature); }

uint32_t dos_time(int64_t millis) {
  constexpr int64_t kEarly1980 = 315'619'200;
  constexpr int64_t kLate2107 = 4'354'732'800;
  const std::time_t seconds = std::clamp(millis / 1000, kEarly1980, kLate2107);
  std::tm at{};
  localtime_r(&seconds, &at);
  const uint32_t date = (at.tm_year - 80) << 9 | (at.tm_mon + 1) << 5 | at.tm_mday;
  return date << 16 | at.tm_hour << 11 | at.tm_min << 5 | at.tm_sec / 2;
}

struct Entry {
  std::string name;
  uint32_t time = 0;
  uint64_t offset = 0;
  uint64_t checksum = 0;

  Packer& describe(Packer& record, bool large) const {
    constexpr int kSizesFollowAndUtf8 = 0x0808;
    record.add(2, large ? kZip64Version : 20).add(2, kSizesFollowAndUtf8);
    return record.add(2, Z_DEFLATED).add(4, time);
  }
};

}  // namespace

/// libzip pulls an entry's bytes when the archive closes, so it would need them all kept first.
class ZipWriter::State {
 public:
  State(std::unique_ptr<ByteSink> archive, int level)
      : archive_(std::move(archive)), level_(level) {}

  void start(std::string name, int64_t modified_millis) {
    if (name.size() > kLongestName) throw Error("limit", "a name is too long for a zip archive");
    if (!names_.insert(name).second) {
      throw Error("written_twice", "a zip archive cannot hold two files named {}", name);
    }
    end_entry();
    entry_ = {std::move(name), dos_time(modified_millis), written_};
    Packer header = record_of(0x04034b50);
    entry_.describe(header, false).add(4, 0).add(8, 0);
    put(header.add(2, entry_.name.size()).add(2, 0).add(entry_.name).bytes());
    deflater_.emplace(*archive_, kBareDeflate, level_);
  }

  void write(std::string_view bytes) {
    if (bytes.empty()) return;
    const auto* data = reinterpret_cast<const Bytef*>(bytes.data());
    entry_.checksum = crc32_z(entry_.checksum, data, bytes.size());
    deflater_.value().write(bytes);
  }

  void close() {
    end_entry();
    const uint64_t start = written_;
    const uint64_t count = names_.size();
    put(directory_);
    const uint64_t end = written_;
    if (end >= kSeeZip64 || count >= kMostEntriesWithoutZip64) {
      Packer record = record_of(0x06064b50);
      record.add(8, 44).add(2, kZip64Version).add(2, kZip64Version).add(8, 0);
      put(record.add(8, count).add(8, count).add(8, end - start).add(8, start).bytes());
      put(record_of(0x07064b50).add(4, 0).add(8, end).add(4, 1).bytes());
    }
    const uint64_t listed = std::min(count, kMostEntriesWithoutZip64);
    Packer record = record_of(0x06054b50);
    record.add(4, 0).add(2, listed).add(2, listed).add(4, std::min(end - start, kSeeZip64));
    put(record.add(4, std::min(start, kSeeZip64)).add(2, 0).bytes());
    archive_->close();
  }

 private:
  void end_entry() {
    if (!deflater_) return;
    deflater_->finish();
    const uint64_t size = deflater_->bytes_in();
    const uint64_t packed = deflater_->bytes_out();
    deflater_.reset();
    written_ += packed;
    const int width = std::max(size, packed) >= kSeeZip64 ? 8 : 4;
    put(record_of(0x08074b50).add(4, entry_.checksum).add(width, packed).add(width, size).bytes());

    const bool large = width == 8 || entry_.offset >= kSeeZip64;
    Packer listing = record_of(0x02014b50);
    entry_.describe(listing.add(2, kZip64Version), large).add(4, entry_.checksum);
    listing.add(4, large ? kSeeZip64 : packed).add(4, large ? kSeeZip64 : size);
    listing.add(2, entry_.name.size()).add(2, large ? 28 : 0);
    // No comment, the first disk, and no attributes.
    listing.add(2, 0).add(2, 0).add(6, 0);
    listing.add(4, large ? kSeeZip64 : entry_.offset).add(entry_.name);
    if (large) listing.add(2, 1).add(2, 24).add(8, size).add(8, packed).add(8, entry_.offset);
    directory_ += listing.bytes();
  }

  void put(std::string_view bytes) {
    archive_->write(bytes);
    written_ += bytes.size();
  }

  std::unique_ptr<ByteSink> archive_;
  int level_;
  Entry entry_;
  std::optional<Deflater> deflater_;
  std::set<std::string> names_;
  std::string directory_;
  uint64_t written_ = 0;
};

ZipWriter::ZipWriter(std::unique_ptr<ByteSink> archive, int level)
    : state_(std::make_unique<State>(std::move(archive), level)) {}
ZipWriter::~ZipWriter() = default;

void ZipWriter::start(std::string name, int64_t modified_millis) {
  state_->start(std::move(name), modified_millis);
}
void ZipWriter::write(std::string_view bytes) { state_->write(bytes); }
void ZipWriter::close() { state_->close(); }

}  // namespace decant::files
