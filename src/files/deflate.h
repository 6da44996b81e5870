#pragma once

#include <zlib.h>

#include <new>

#include "files/staging.h"

namespace decant::files {

/// zlib's window sizes, which also choose what wraps the stream.
constexpr int kBareDeflate = -MAX_WBITS;
constexpr int kGzipDeflate = MAX_WBITS + 16;

/// Compresses into a sink that must outlive it.
class Deflater {
 public:
  Deflater(ByteSink& sink, int window, int level = Z_DEFAULT_COMPRESSION) : sink_(sink) {
    const int status = deflateInit2(&stream_, level, Z_DEFLATED, window, 8, Z_DEFAULT_STRATEGY);
    if (status != Z_OK) throw std::bad_alloc();
  }
  Deflater(const Deflater&) = delete;
  Deflater& operator=(const Deflater&) = delete;
  ~Deflater() { deflateEnd(&stream_); }

  void write(std::string_view bytes) {
    for (size_t at = 0; at < bytes.size(); at += kPiece) pump(bytes.substr(at, kPiece), Z_NO_FLUSH);
  }
  void finish() { pump({}, Z_FINISH); }
  uint64_t bytes_in() const { return stream_.total_in; }
  uint64_t bytes_out() const { return stream_.total_out; }

 private:
  static constexpr size_t kPiece = size_t{1} << 16;

  void pump(std::string_view bytes, int flush) {
    char packed[kPiece];
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
    stream_.avail_in = bytes.size();
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(packed);
      stream_.avail_out = kPiece;
      deflate(&stream_, flush);
      sink_.write({packed, kPiece - stream_.avail_out});
    } while (stream_.avail_out == 0);
  }

  ByteSink& sink_;
  z_stream stream_{};
};

}  // namespace decant::files
