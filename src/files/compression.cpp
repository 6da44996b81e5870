#include "files/compression.h"

#include <arpa/inet.h>
#include <snappy-c.h>

#include "base/diagnostic.h"
#include "files/bzip2.h"
#include "files/deflate.h"
#include "files/file_system.h"
#include "files/zip_archive.h"

namespace decant::files {
namespace {

constexpr size_t kReadBytes = size_t{1} << 16;
constexpr size_t kSnappyBlock = size_t{32} << 10;
constexpr size_t kLargestSnappyBlock = size_t{256} << 20;
/// A mark, then the version and the oldest version that can read it.
constexpr std::string_view kSnappyHeader{"\x82SNAPPY\0\0\0\0\1\0\0\0\1", 16};

[[noreturn]] void fail(const std::string& path, std::string_view kind, std::string_view reason) {
  throw Error("bad_archive", "cannot read {} as {}: {}", path, kind, reason)
      .at({path})
      .help("check that the file is whole, and that \"compression\" names its kind");
}

int window_of(Compression compression) {
  if (compression == Compression::Gzip) return kGzipDeflate;
  return compression == Compression::Zlib ? MAX_WBITS : kBareDeflate;
}

class GzipSource : public ByteSource {
 public:
  GzipSource(std::unique_ptr<ByteSource> source, std::string path, int window)
      : source_(std::move(source)), path_(std::move(path)), is_bare_(window == kBareDeflate) {
    if (inflateInit2(&stream_, window) != Z_OK) throw std::bad_alloc();
  }
  GzipSource(const GzipSource&) = delete;
  GzipSource& operator=(const GzipSource&) = delete;
  ~GzipSource() override { inflateEnd(&stream_); }

  size_t read(char* into, size_t size) override {
    size = std::min(size, size_t{1} << 30);
    stream_.next_out = reinterpret_cast<Bytef*>(into);
    stream_.avail_out = size;
    while (stream_.avail_out == size) {
      if (member_ended_ && is_bare_) return 0;
      // Without a trailer, the last bytes may still be due when all input has been taken.
      const bool is_drained = stream_.avail_in == 0 && !refill();
      if (is_drained && member_ended_) return 0;
      if (member_ended_ && *stream_.next_in == 0) {
        // Tapes and some servers pad a file with zeros.
        ++stream_.next_in;
        --stream_.avail_in;
        continue;
      }
      if (member_ended_) inflateReset(&stream_);
      const int status = inflate(&stream_, Z_NO_FLUSH);
      member_ended_ = status == Z_STREAM_END;
      if (is_drained && status == Z_BUF_ERROR) fail(path_, "gzip", "it is cut short");
      if (status != Z_OK && !member_ended_) {
        fail(path_, "gzip", stream_.msg != nullptr ? stream_.msg : "it is damaged");
      }
    }
    return size - stream_.avail_out;
  }

 private:
  bool refill() {
    packed_.clear();
    stream_.avail_in = source_->append_to(packed_, kReadBytes);
    stream_.next_in = reinterpret_cast<Bytef*>(packed_.data());
    return !packed_.empty();
  }

  std::unique_ptr<ByteSource> source_;
  std::string path_;
  bool is_bare_;
  Bytes packed_;
  z_stream stream_{};
  bool member_ended_ = false;
};

class GzipSink : public ByteSink {
 public:
  GzipSink(std::unique_ptr<ByteSink> sink, int window)
      : sink_(std::move(sink)), deflater_(*sink_, window) {}
  void write(std::string_view bytes) override { deflater_.write(bytes); }
  void close() override {
    deflater_.finish();
    sink_->close();
  }

 private:
  std::unique_ptr<ByteSink> sink_;
  Deflater deflater_;
};

/// Both kinds are chunks with their sizes in front. snappy-java starts with a header, and Hadoop
/// puts the plain size before each group of chunks.
class SnappySource : public ByteSource {
 public:
  SnappySource(std::unique_ptr<ByteSource> source, std::string path, bool hadoop)
      : source_(std::move(source)), path_(std::move(path)), hadoop_(hadoop) {}

  size_t read(char* into, size_t size) override {
    while (unread_.empty()) {
      if (!next_part()) return 0;
    }
    const size_t count = unread_.copy(into, size);
    unread_.remove_prefix(count);
    return count;
  }

 private:
  [[noreturn]] void refuse(std::string_view reason) const {
    fail(path_, hadoop_ ? "Hadoop Snappy" : "Snappy", reason);
  }

  void take(size_t size) {
    if (size > kLargestSnappyBlock) refuse("it is damaged, or has a block of more than 256 MB");
    packed_.clear();
    if (source_->append_to(packed_, size) < size) refuse("it is cut short");
  }

  bool next_part() {
    packed_.clear();
    uint32_t number = 0;
    if (source_->append_to(packed_, sizeof(number)) == 0 && owed_ == 0) return false;
    if (packed_.size() < sizeof(number)) refuse("it is cut short");
    std::memcpy(&number, packed_.data(), sizeof(number));
    if (hadoop_ && owed_ == 0) {
      owed_ = ntohl(number);
    } else if (!hadoop_ && kSnappyHeader.starts_with(packed_.view())) {
      take(kSnappyHeader.size() - sizeof(number));
    } else {
      take(ntohl(number));
      unpack();
    }
    return true;
  }

  void unpack() {
    size_t size = 0;
    const bool fits = snappy_uncompressed_length(packed_.data(), packed_.size(), &size) == 0 &&
                      size <= kLargestSnappyBlock && (!hadoop_ || size <= owed_);
    if (!fits || snappy_uncompress(packed_.data(), packed_.size(), plain_.room(size), &size) != 0) {
      refuse("it is damaged");
    }
    unread_ = {plain_.data(), size};
    if (hadoop_) owed_ -= size;
  }

  std::unique_ptr<ByteSource> source_;
  std::string path_;
  bool hadoop_;
  Bytes packed_;
  Bytes plain_;
  std::string_view unread_;
  size_t owed_ = 0;
};

class SnappySink : public ByteSink {
 public:
  SnappySink(std::unique_ptr<ByteSink> sink, bool hadoop)
      : sink_(std::move(sink)), hadoop_(hadoop) {
    if (!hadoop) sink_->write(kSnappyHeader);
  }

  void write(std::string_view bytes) override {
    while (!bytes.empty()) {
      const std::string_view piece = bytes.substr(0, kSnappyBlock - block_.size());
      block_.append(piece);
      bytes.remove_prefix(piece.size());
      if (block_.size() == kSnappyBlock) put_block();
    }
  }
  void close() override {
    if (!block_.empty()) put_block();
    sink_->close();
  }

 private:
  void put_block() {
    size_t size = snappy_max_compressed_length(block_.size());
    Bytes packed;
    snappy_compress(block_.data(), block_.size(), packed.room(size), &size);
    Bytes framed;
    if (hadoop_) framed.append_raw(htonl(block_.size()));
    framed.append_raw(htonl(size));
    framed.append({packed.data(), size});
    sink_->write(framed.view());
    block_.clear();
  }

  std::unique_ptr<ByteSink> sink_;
  bool hadoop_;
  Bytes block_;
};

std::unique_ptr<ByteSource> open_only_entry(const std::string& path) {
  std::vector<FileInfo> entries = zip_entries(path);
  // The Finder adds these to every archive that it makes.
  std::erase_if(entries, [](const FileInfo& entry) { return entry.path.starts_with("__MACOSX/"); });
  if (entries.size() == 1) return open_zip_entry(path, entries.front().path);
  throw Error("bad_archive", "{} holds {}, where one was expected", path,
              counted(entries.size(), "file"))
      .at({path})
      .help(
          message("turn compression off, and read zip:{0}!/NAME for one or zip:{0} for all", path));
}

}  // namespace

Compression compression_by_name(const std::string& path) {
  const std::string name = to_lower(path);
  if (name.starts_with("gz:") || name.starts_with("zip:")) return Compression::None;
  if (name.ends_with(".gz")) return Compression::Gzip;
  return name.ends_with(".zip") ? Compression::Zip : Compression::None;
}

std::unique_ptr<ByteSource> open_compressed(const std::string& path, Compression compression) {
  if (compression == Compression::ByName) compression = compression_by_name(path);
  auto source = file_system_of(path).open(path);
  if (compression == Compression::Zip) return open_only_entry(path);
  return decompress_from(std::move(source), compression, path);
}

std::unique_ptr<ByteSource> decompress_from(std::unique_ptr<ByteSource> source,
                                            Compression compression, const std::string& path) {
  switch (compression) {
    case Compression::Gzip:
    case Compression::Zlib:
    case Compression::Deflate:
      return std::make_unique<GzipSource>(std::move(source), path, window_of(compression));
    case Compression::Bzip2:
      return bzip2_from(std::move(source), path);
    case Compression::Snappy:
    case Compression::HadoopSnappy:
      return std::make_unique<SnappySource>(std::move(source), path,
                                            compression == Compression::HadoopSnappy);
    default:
      return source;
  }
}

std::unique_ptr<ByteSink> compress_into(std::unique_ptr<ByteSink> sink, Compression compression,
                                        const std::string& entry) {
  switch (compression) {
    case Compression::Gzip:
    case Compression::Zlib:
    case Compression::Deflate:
      return std::make_unique<GzipSink>(std::move(sink), window_of(compression));
    case Compression::Bzip2:
      return bzip2_into(std::move(sink));
    case Compression::Zip:
      return zip_into(std::move(sink), entry);
    case Compression::Snappy:
    case Compression::HadoopSnappy:
      return std::make_unique<SnappySink>(std::move(sink),
                                          compression == Compression::HadoopSnappy);
    default:
      return sink;
  }
}

}  // namespace decant::files
