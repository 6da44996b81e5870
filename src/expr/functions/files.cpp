#include <openssl/evp.h>
#include <zlib.h>

#include <cerrno>

#include "base/hex.h"
#include "expr/functions/family.h"
#include "expr/well_formed.h"
#include "files/walk.h"
#include "values/unicode.h"

namespace decant::expr {
namespace {

constexpr size_t kChunkBytes = size_t{1} << 16;
/// For the functions that hold a whole file in memory.
constexpr size_t kLargestContent = size_t{1} << 30;

class InputFile {
 public:
  explicit InputFile(std::string path) : path_(std::move(path)) {
    if (files::find_info(path_)) file_ = files::file_system_of(path_).open(path_);
  }

  bool exists() const { return file_ != nullptr; }

  /// Empty at the end. It lasts until the next call.
  std::string_view next_chunk() {
    buffer_.clear();
    file_->append_to(buffer_, kChunkBytes);
    return buffer_.view();
  }

  std::string content() {
    std::string all;
    for (auto chunk = next_chunk(); !chunk.empty(); chunk = next_chunk()) {
      if (all.size() > kLargestContent) throw Error("file_too_large", "{} is over 1 GB", path_);
      all += chunk;
    }
    return all;
  }

 private:
  std::string path_;
  std::unique_ptr<files::ByteSource> file_;
  Bytes buffer_;
};

/// The argument names a file. `otherwise` is the result where there is none, and has its type.
Kernel of_file(const Call& call, const Value& otherwise,
               const std::function<Value(InputFile&)>& examine) {
  const auto append = [examine, locate = call.locate, must_exist = call.file_must_exist](
                          Columns in, size_t row, ColumnBuilder& out) {
    if (in[0].text(row).empty() && !must_exist) return out.append_null();
    const std::string path = locate(in[0].text(row));
    InputFile file(path);
    if (!file.exists() && must_exist) throw errno_error("cannot open " + path, ENOENT);
    out.append(file.exists() ? examine(file) : Value());
  };
  return taking_texts(call, with_nulls_as(otherwise, by_row(otherwise.type(), append)));
}

template <auto kUpdate>
Kernel checksum(const Call& call) {
  const Value otherwise = call.conventions.kettle ? Value::of_integer(0) : Value(Type::Integer);
  return of_file(call, otherwise, [](InputFile& file) {
    uLong sum = kUpdate(0, nullptr, 0);
    for (auto chunk = file.next_chunk(); !chunk.empty(); chunk = file.next_chunk()) {
      sum = kUpdate(sum, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size());
    }
    return Value::of_integer(static_cast<int64_t>(sum));
  });
}

template <const EVP_MD* (*kAlgorithm)()>
Kernel digest(const Call& call) {
  return of_file(call, Value(), [](InputFile& file) {
    const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> state(EVP_MD_CTX_new(),
                                                                   EVP_MD_CTX_free);
    const auto require = [](int status) {
      if (status != 1) throw Error("no_digest", "OpenSSL cannot calculate this digest");
    };
    require(EVP_DigestInit(state.get(), kAlgorithm()));
    for (auto chunk = file.next_chunk(); !chunk.empty(); chunk = file.next_chunk()) {
      require(EVP_DigestUpdate(state.get(), chunk.data(), chunk.size()));
    }
    std::array<unsigned char, EVP_MAX_MD_SIZE> bytes{};
    unsigned size = 0;
    require(EVP_DigestFinal(state.get(), bytes.data(), &size));
    return Value::of_text(hex_of({reinterpret_cast<const char*>(bytes.data()), size}));
  });
}

Kernel file_content(const Call& call) {
  return of_file(call, Value(Type::Binary),
                 [](InputFile& file) { return Value::of_text(file.content(), Type::Binary); });
}

/// Kettle looks at the first 4 KB, and takes what is not Unicode for the default character set.
Kernel file_charset(const Call& call) {
  return of_file(call, Value(), [otherwise = call.conventions.charset](InputFile& file) {
    constexpr size_t kExamined = 4090;
    const std::string_view start = file.next_chunk();
    if (start.starts_with("\xFF\xFE")) return Value::of_text("UTF-16LE");
    if (start.starts_with("\xFE\xFF")) return Value::of_text("UTF-16BE");
    if (start.starts_with("\xEF\xBB\xBF")) return Value::of_text("UTF-8");
    if (is_ascii(start.substr(0, kExamined))) return Value::of_text("US-ASCII");
    for (size_t i = 0; i < std::min(start.size(), kExamined);) {
      if (next_character(start, i) == U'\uFFFD') return Value::of_text(otherwise);
    }
    return Value::of_text("UTF-8");
  });
}

Kernel file_is_xml(const Call& call) {
  return of_file(call, Value::of_boolean(false), [](InputFile& file) {
    return Value::of_boolean(is_well_formed_xml(file.content()));
  });
}

Kernel is_xml(const Call& call) {
  const Kernel kernel = by_row(Type::Boolean, [](Columns in, size_t row, ColumnBuilder& out) {
    out.append_boolean(is_well_formed_xml(in[0].text(row)));
  });
  return taking(call, {Type::Binary}, with_nulls_as(Value::of_boolean(false), kernel));
}

constexpr Function kFunctions[] = {
    {"file_crc32", "CRC32", 1, Type::Integer, checksum<crc32_z>},
    {"file_adler32", "ADLER32", 1, Type::Integer, checksum<adler32_z>},
    {"file_md5", "MD5", 1, Type::String, digest<EVP_md5>},
    {"file_sha1", "SHA1", 1, Type::String, digest<EVP_sha1>},
    {"file_content", "LOAD_FILE_CONTENT_BINARY", 1, Type::Binary, file_content},
    {"file_charset", "GET_FILE_ENCODING", 1, Type::String, file_charset},
    {"file_is_xml", "CHECK_XML_FILE_WELL_FORMED", 1, Type::Boolean, file_is_xml},
    {"is_xml", "CHECK_XML_WELL_FORMED", 1, Type::Boolean, is_xml},
};

}  // namespace

std::span<const Function> file_functions() { return kFunctions; }

}  // namespace decant::expr
