#include "base/file_text.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <cerrno>
#include <cstdio>
#include <memory>

#include "base/diagnostic.h"

namespace decant {

std::string read_whole_file(const std::string& path) {
  constexpr size_t kLargest = size_t{256} << 20;
  const auto close = [](FILE* file) { std::fclose(file); };
  const std::unique_ptr<FILE, decltype(close)> file(std::fopen(path.c_str(), "rbe"));
  if (!file) throw errno_error("cannot open " + path, errno);
  std::string text;
  std::string block(size_t{1} << 16, '\0');
  while (const size_t size = std::fread(block.data(), 1, block.size(), file.get())) {
    text.append(block, 0, size);
    if (text.size() > kLargest) throw Error("limit", "{} is larger than 256 MB", path);
  }
  if (std::ferror(file.get()) != 0) throw errno_error("cannot read " + path, errno);
  return text;
}

std::string read_text_file(const std::string& path, const std::string& charset) {
  return text_of_file(read_whole_file(path), path, charset);
}

std::string text_of_file(const std::string& bytes, const std::string& path,
                         const std::string& charset) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(charset.c_str(), &status));
  if (U_FAILURE(status) != 0) {
    throw Error("bad_charset", "{} is not a known character set", quoted_value(charset)).at({path});
  }
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  const icu::UnicodeString decoded(bytes.data(), static_cast<int32_t>(bytes.size()),
                                   converter.getAlias(), status);
  if (U_FAILURE(status) != 0) {
    throw Error("bad_charset", "this file is not {} text", charset)
        .at({path})
        .help(message("save it as {}", charset));
  }
  std::string text;
  return decoded.tempSubString(decoded.charAt(0) == 0xFEFF ? 1 : 0).toUTF8String(text);
}

}  // namespace decant
