#include "files/charset.h"

#include <unicode/ucnv.h>
#include <unicode/ustring.h>
#include <unicode/utf8.h>

#include <numeric>

#include "base/diagnostic.h"

namespace decant::files {
namespace {

using namespace std::string_view_literals;

constexpr size_t kDecodeBytes = size_t{1} << 16;

struct Mark {
  std::string_view bytes;
  std::string_view charset;
};

// UTF-32LE starts as UTF-16LE does, so it comes first.
constexpr Mark kMarks[] = {
    {"\xEF\xBB\xBF", "UTF-8"}, {"\0\0\xFE\xFF"sv, "UTF-32BE"}, {"\xFF\xFE\0\0"sv, "UTF-32LE"},
    {"\xFE\xFF", "UTF-16BE"},  {"\xFF\xFE", "UTF-16LE"},       {"\x84\x31\x95\x33", "GB18030"},
};

size_t ascii_prefix(std::string_view text) {
  size_t at = 0;
  for (uint64_t words[4]; at + sizeof(words) <= text.size(); at += sizeof(words)) {
    std::memcpy(words, text.data() + at, sizeof(words));
    if (((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080) != 0) break;
  }
  while (at < text.size() && U8_IS_SINGLE(text[at])) ++at;
  return at;
}

size_t valid_prefix(std::string_view text) {
  size_t at = ascii_prefix(text);
  while (at < text.size()) {
    const size_t start = at;
    UChar32 character = 0;
    U8_NEXT(text.data(), at, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions)
    if (character < 0) return start;
    if (character < 0x80) at += ascii_prefix(text.substr(at));
  }
  return at;
}

size_t units_begun_by(char byte) {
  if (U8_IS_TRAIL(byte)) return 0;
  return static_cast<uint8_t>(byte) >= 0xF0 ? 2 : 1;
}

}  // namespace

Charset::Charset(std::string name) : name_(std::move(name)), converter_("UTF-8") {
  if (equals_ignoring_case(name_, "UTF-8")) return;
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer found(ucnv_open(name_.c_str(), &status));
  if (U_FAILURE(status) || name_.empty()) {
    throw Error("unknown_charset", "there is no character set {}", quoted_value(name_))
        .help("use a name such as UTF-8, windows-1252, ISO-8859-1 or UTF-16LE");
  }
  converter_ = ucnv_getName(found.getAlias(), &status);
  // ICU would put a mark before each piece, and in this machine's byte order.
  if (converter_ == "UTF-16LE,version=1") {
    converter_ = "UTF-16LE";
    mark_ = "\xFF\xFE";
  } else if (converter_.starts_with("UTF-16") && converter_ != "UTF-16LE") {
    if (converter_ != "UTF-16BE") mark_ = "\xFE\xFF";
    converter_ = "UTF-16BE";
  } else if (converter_ == "UTF-32") {
    converter_ = "UTF-32BE";
  }
}

bool Charset::extends_ascii() const {
  std::string all(0x80, '\0');
  std::iota(all.begin(), all.end(), '\0');
  Bytes bytes;
  return Recoder(*this).encode(all, bytes) && bytes.view() == all;
}

Recoder::Recoder(const Charset& charset) : converter_(nullptr, ucnv_close) {
  UErrorCode status = U_ZERO_ERROR;
  converter_.reset(ucnv_open(charset.converter_.c_str(), &status));
  ucnv_setToUCallBack(converter_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  ucnv_setFromUCallBack(converter_.get(), UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &status);
  if (U_FAILURE(status)) throw std::bad_alloc();
}

bool Recoder::encode(std::string_view text, Bytes& out) {
  if (text.empty()) return true;
  UErrorCode status = U_ZERO_ERROR;
  const int32_t room = UCNV_GET_MAX_BYTES_FOR_STRING(text.size(), 4);
  const int32_t size = ucnv_fromAlgorithmic(converter_.get(), UCNV_UTF8, out.room(room), room,
                                            text.data(), text.size(), &status);
  if (U_SUCCESS(status)) out.advance(size);
  // The converter for UTF-8 inside that call replaces bad bytes without a word.
  return U_SUCCESS(status) && is_utf8(text);
}

void Recoder::decode(std::string_view bytes, bool last, Bytes& out) {
  const char* at = bytes.empty() ? "" : bytes.data();
  const char* const end = at + bytes.size();
  units_.resize(std::max(units_.size(), 2 * bytes.size() + 16));
  while (true) {
    UErrorCode decoded = U_ZERO_ERROR;
    UChar* units_end = units_.data();
    ucnv_toUnicode(converter_.get(), &units_end, units_.data() + units_.size(), &at, end, nullptr,
                   static_cast<UBool>(last), &decoded);
    const int32_t count = units_end - units_.data();
    int32_t size = 0;
    UErrorCode written = U_ZERO_ERROR;
    u_strToUTF8WithSub(out.room(3 * count), 3 * count, &size, units_.data(), count, 0xFFFD, nullptr,
                       &written);
    out.advance(size);
    if (U_SUCCESS(decoded)) return;
    if (decoded != U_BUFFER_OVERFLOW_ERROR) out.append('\xFF');
  }
}

TextSource::TextSource(std::unique_ptr<ByteSource> bytes, Charset charset)
    : bytes_(std::move(bytes)), charset_(std::move(charset)) {
  bytes_->append_to(raw_, 4);
  unread_ = raw_.view();
  for (const Mark& mark : kMarks) {
    if (!unread_.starts_with(mark.bytes)) continue;
    unread_.remove_prefix(mark.bytes.size());
    charset_ = Charset(std::string(mark.charset));
    break;
  }
  if (charset_.is_utf8()) return;
  recoder_ = std::make_unique<Recoder>(charset_);
  recoder_->decode(unread_, false, text_);
  unread_ = text_.view();
}

size_t TextSource::read(char* into, size_t size) {
  if (unread_.empty() && !recoder_) return bytes_->read(into, size);
  while (unread_.empty() && !ended_) {
    raw_.clear();
    text_.clear();
    ended_ = bytes_->append_to(raw_, kDecodeBytes) < kDecodeBytes;
    recoder_->decode(raw_.view(), ended_, text_);
    unread_ = text_.view();
  }
  const size_t count = unread_.copy(into, size);
  unread_.remove_prefix(count);
  return count;
}

bool is_utf8(std::string_view text) { return valid_prefix(text) == text.size(); }

std::string with_bad_bytes_shown(std::string_view text) {
  std::string shown;
  text = java_prefix(text, 200);
  for (size_t valid = 0; (valid = valid_prefix(text)) < text.size();) {
    shown += message("{}<{:02X}>", text.substr(0, valid), static_cast<uint8_t>(text[valid]));
    text.remove_prefix(valid + 1);
  }
  return shown.append(text);
}

std::string_view java_prefix(std::string_view text, size_t units) {
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t more = units_begun_by(text[at]);
    if (more > units) return text.substr(0, at);
    units -= more;
  }
  return text;
}

}  // namespace decant::files
