#include "files/bzip2.h"

#include <bzlib.h>

#include <array>

#include "base/diagnostic.h"

namespace decant::files {
namespace {

constexpr size_t kPiece = size_t{1} << 16;
constexpr int kLargestBlocks = 9;

class Bzip2Source final : public ByteSource {
 public:
  Bzip2Source(std::unique_ptr<ByteSource> source, std::string path)
      : source_(std::move(source)), path_(std::move(path)) {}
  Bzip2Source(const Bzip2Source&) = delete;
  Bzip2Source& operator=(const Bzip2Source&) = delete;
  ~Bzip2Source() override { BZ2_bzDecompressEnd(&stream_); }

  size_t read(char* into, size_t size) override {
    size = std::min(size, size_t{1} << 30);
    stream_.next_out = into;
    stream_.avail_out = size;
    while (stream_.avail_out == size) {
      const bool is_drained = stream_.avail_in == 0 && !refill();
      if (stream_.state == nullptr) {
        if (is_drained) return 0;
        if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
      }
      const int status = BZ2_bzDecompress(&stream_);
      if (status == BZ_STREAM_END) {
        BZ2_bzDecompressEnd(&stream_);
      } else if (status != BZ_OK || (is_drained && stream_.avail_out == size)) {
        throw Error("bad_archive", "cannot read {} as bzip2: it is damaged or cut short", path_)
            .at({path_});
      }
    }
    return size - stream_.avail_out;
  }

 private:
  bool refill() {
    packed_.clear();
    stream_.avail_in = source_->append_to(packed_, kPiece);
    stream_.next_in = packed_.data();
    return !packed_.empty();
  }

  std::unique_ptr<ByteSource> source_;
  std::string path_;
  Bytes packed_;
  bz_stream stream_{};
};

class Bzip2Sink final : public ByteSink {
 public:
  explicit Bzip2Sink(std::unique_ptr<ByteSink> sink) : sink_(std::move(sink)) {
    if (BZ2_bzCompressInit(&stream_, kLargestBlocks, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  Bzip2Sink(const Bzip2Sink&) = delete;
  Bzip2Sink& operator=(const Bzip2Sink&) = delete;
  ~Bzip2Sink() override { BZ2_bzCompressEnd(&stream_); }

  void write(std::string_view bytes) override {
    for (size_t at = 0; at < bytes.size(); at += kPiece) {
      stream_.next_in = const_cast<char*>(bytes.data() + at);
      stream_.avail_in = std::min(kPiece, bytes.size() - at);
      while (stream_.avail_in > 0) pump(BZ_RUN);
    }
  }
  void close() override {
    while (pump(BZ_FINISH) == BZ_FINISH_OK) {
    }
    sink_->close();
  }

 private:
  int pump(int action) {
    std::array<char, kPiece> packed;
    stream_.next_out = packed.data();
    stream_.avail_out = kPiece;
    const int status = BZ2_bzCompress(&stream_, action);
    sink_->write({packed.data(), kPiece - stream_.avail_out});
    return status;
  }

  std::unique_ptr<ByteSink> sink_;
  bz_stream stream_{};
};

}  // namespace

std::unique_ptr<ByteSource> bzip2_from(std::unique_ptr<ByteSource> source,
                                       const std::string& path) {
  return std::make_unique<Bzip2Source>(std::move(source), path);
}

std::unique_ptr<ByteSink> bzip2_into(std::unique_ptr<ByteSink> sink) {
  return std::make_unique<Bzip2Sink>(std::move(sink));
}

}  // namespace decant::files
