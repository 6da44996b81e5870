#include "files/avro/avro_encoding.h"

#include <arpa/inet.h>
#include <snappy-c.h>
#include <zlib.h>

#include <algorithm>
#include <ranges>

#include "files/memory_source.h"
#include "values/decimal.h"

namespace decant::files::avro {
namespace {

constexpr std::pair<std::string_view, Compression> kCodecs[] = {{"null", Compression::None},
                                                                {"deflate", Compression::Deflate},
                                                                {"bzip2", Compression::Bzip2},
                                                                {"snappy", Compression::Snappy}};

class MemorySink final : public ByteSink {
 public:
  explicit MemorySink(Bytes& bytes) : bytes_(bytes) {}
  void write(std::string_view bytes) override { bytes_.append(bytes); }
  void close() override {}

 private:
  Bytes& bytes_;
};

uint32_t checksum(const Bytes& bytes) {
  return htonl(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

bool is_negative(std::string_view bytes) { return !bytes.empty() && (bytes[0] & 0x80) != 0; }

void negate(std::string& bytes) {
  unsigned carry = 1;
  for (char& byte : bytes | std::views::reverse) {
    carry += static_cast<uint8_t>(~byte);
    byte = static_cast<char>(carry);
    carry >>= 8;
  }
}

}  // namespace

Error damaged(const std::string& path) {
  return Error("bad_avro", "{} is not an Avro data file, or is damaged or cut short", path)
      .at({path});
}

std::string decimal_bytes(std::string_view digits, int scale) {
  const DecimalParts parts(digits);
  std::string unscaled = std::string(parts.whole).append(parts.fraction);
  unscaled.resize(parts.whole.size() + scale, '0');
  std::string bytes(unscaled.size() / 2 + 2, '\0');
  for (const char digit : unscaled) {
    unsigned carry = digit - '0';
    for (char& byte : bytes | std::views::reverse) {
      carry += static_cast<uint8_t>(byte) * 10U;
      byte = static_cast<char>(carry);
      carry >>= 8;
    }
  }
  if (parts.sign < 0) negate(bytes);
  std::string_view shortest = bytes;
  while (shortest.size() > 1 && shortest[0] == (is_negative(shortest.substr(1)) ? '\xFF' : '\0'))
    shortest.remove_prefix(1);
  return std::string(shortest);
}

std::string decimal_digits(std::string_view bytes, int scale) {
  std::string rest(bytes);
  if (is_negative(bytes)) negate(rest);
  std::string digits;
  while (std::ssize(digits) <= scale || rest.find_first_not_of('\0') != std::string::npos) {
    unsigned remainder = 0;
    for (char& byte : rest) {
      remainder = remainder << 8 | static_cast<uint8_t>(byte);
      byte = static_cast<char>(remainder / 10);
      remainder %= 10;
    }
    digits += static_cast<char>('0' + remainder);
  }
  if (scale > 0) digits.insert(scale, ".");
  if (is_negative(bytes)) digits += '-';
  std::ranges::reverse(digits);
  return digits;
}

std::string_view codec_name(Compression codec) {
  for (const auto& [name, each] : kCodecs) {
    if (each == codec) return name;
  }
  throw std::logic_error("Avro has no such codec");
}

std::optional<Compression> codec_named(std::string_view name) {
  for (const auto& [each, codec] : kCodecs) {
    if (each == name) return codec;
  }
  return std::nullopt;
}

Bytes packed(Bytes block, Compression codec) {
  if (codec == Compression::None) return block;
  Bytes result;
  if (codec == Compression::Snappy) {
    size_t size = snappy_max_compressed_length(block.size());
    snappy_compress(block.data(), block.size(), result.room(size), &size);
    result.advance(size);
    result.append_raw(checksum(block));
  } else {
    const auto sink = compress_into(std::make_unique<MemorySink>(result), codec, {});
    sink->write(block.view());
    sink->close();
  }
  return result;
}

Bytes unpacked(Bytes block, Compression codec, const std::string& path) {
  if (codec == Compression::None) return block;
  Bytes result;
  if (codec != Compression::Snappy) {
    const auto source = decompress_from(std::make_unique<MemorySource>(block.view()), codec, path);
    while (source->append_to(result, size_t{1} << 16) > 0) {
      if (result.size() > kLargestBlock) throw damaged(path);
    }
    return result;
  }
  if (block.size() < sizeof(uint32_t)) throw damaged(path);
  const size_t end = block.size() - sizeof(uint32_t);
  size_t size = 0;
  if (snappy_uncompressed_length(block.data(), end, &size) != 0 || size > kLargestBlock ||
      snappy_uncompress(block.data(), end, result.room(size), &size) != 0) {
    throw damaged(path);
  }
  result.advance(size);
  const uint32_t expected = checksum(result);
  if (std::memcmp(&expected, block.data() + end, sizeof(expected)) != 0) throw damaged(path);
  return result;
}

}  // namespace decant::files::avro
