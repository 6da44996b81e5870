#pragma once

#include <optional>

#include "base/diagnostic.h"
#include "files/compression.h"

// What Avro's reader and writer share: numbers, decimals and the codecs of blocks.

namespace decant::files::avro {

constexpr std::string_view kMagic = "Obj\x01";
constexpr size_t kSyncBytes = 16;
constexpr size_t kLargestBlock = size_t{1} << 30;

Error damaged(const std::string& path);

/// Zig-zag coded, seven bits to a byte.
inline void put_long(int64_t value, Bytes& out) {
  uint64_t rest = (static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63);
  for (; rest >= 0x80; rest >>= 7) out.append(static_cast<char>(rest | 0x80));
  out.append(static_cast<char>(rest));
}

inline void put_bytes(std::string_view bytes, Bytes& out) {
  put_long(static_cast<int64_t>(bytes.size()), out);
  out.append(bytes);
}

/// Between plain digits with at most `scale` of them after the point, and the big-endian two's
/// complement of the unscaled number.
std::string decimal_bytes(std::string_view digits, int scale);
std::string decimal_digits(std::string_view bytes, int scale);

/// A codec is None, Deflate, Bzip2 or Snappy.
std::string_view codec_name(Compression codec);
std::optional<Compression> codec_named(std::string_view name);
Bytes packed(Bytes block, Compression codec);
Bytes unpacked(Bytes block, Compression codec, const std::string& path);

}  // namespace decant::files::avro
