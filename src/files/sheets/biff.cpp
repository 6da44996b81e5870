#include "files/sheets/biff.h"

#include <algorithm>

#include "files/sheets/readers.h"
#include "values/unicode.h"

namespace decant::files::biff {
namespace {

// The flags of a string.
constexpr int kWide = 1;
constexpr int kPhonetic = 4;
constexpr int kRich = 8;

}  // namespace

void Record::append_to(std::string& stream) const {
  stream += Packer().add(2, id).add(2, data.size()).bytes();
  stream += data;
  for (const std::string& piece : more) Record{kContinue, piece}.append_to(stream);
}

Records read_substream(std::string_view stream, size_t offset) {
  if (number_at<uint16_t>(stream, offset) != kBof)
    throw damaged_workbook("a sheet is not where it should be");
  Records records;
  for (int depth = 0; depth > 0 || records.empty();) {
    const auto id = number_at<uint16_t>(stream, offset);
    const std::string_view data =
        bytes_at(stream, offset + 4, number_at<uint16_t>(stream, offset + 2));
    offset += 4 + data.size();
    if (id == kFilePass) throw encrypted_workbook();
    if (id == kBof) ++depth;
    if (id == kEof) --depth;
    if (id == kContinue) {
      records.back().more.emplace_back(data);
    } else {
      records.push_back({id, std::string(data)});
    }
  }
  return records;
}

size_t workbook_entry(const CompoundFile& file) {
  if (file.find("EncryptedPackage")) throw encrypted_workbook();
  if (const auto entry = file.find("Workbook")) return *entry;
  if (const auto entry = file.find("Book")) return *entry;
  throw Error("not_a_workbook", "the file is an Office document, but not a workbook");
}

StringReader::StringReader(const Record& record, size_t offset, std::string charset)
    : record_(record), charset_(std::move(charset)), rest_(record.data) {
  skip(offset);
}

void StringReader::next_piece() {
  if (next_ == record_.more.size()) throw damaged_workbook("a text is cut short");
  rest_ = record_.more[next_++];
}

uint32_t StringReader::number(size_t bytes) {
  uint32_t value = 0;
  for (size_t index = 0; index < bytes; ++index) {
    while (rest_.empty()) next_piece();
    value |= uint32_t{static_cast<uint8_t>(rest_.front())} << (8 * index);
    rest_.remove_prefix(1);
  }
  return value;
}

void StringReader::skip(size_t bytes) {
  while (bytes > rest_.size()) {
    bytes -= rest_.size();
    next_piece();
  }
  rest_.remove_prefix(bytes);
}

std::string StringReader::read(size_t length_bytes, const std::string& narrow_charset) {
  const size_t length = number(length_bytes);
  if (!charset_.empty()) return decode_text(bytes_at(rest_, 0, length), charset_);
  if (length == 0 && at_end()) return {};
  uint32_t flags = number(1);
  size_t trailing = (flags & kRich) != 0 ? 4 * number(2) : 0;
  if ((flags & kPhonetic) != 0) trailing += number(4);
  bool is_narrow = true;
  std::u16string units;
  while (units.size() < length) {
    // Each continuation says anew how wide its characters are.
    if (rest_.empty()) {
      flags = number(1);
    } else {
      is_narrow = is_narrow && (flags & kWide) == 0;
      units += static_cast<char16_t>(number((flags & kWide) != 0 ? 2 : 1));
    }
  }
  skip(trailing);
  std::string text = to_utf8(units);
  if (narrow_charset.empty() || !is_narrow || is_ascii(text)) return text;
  std::string recoded = decode_text(std::string(units.begin(), units.end()), narrow_charset);
  // JExcelApi would lose the letters that this character set cannot read.
  return recoded.find("\uFFFD") == std::string::npos ? recoded : text;
}

std::string packed_string(std::string_view text, int length_bytes) {
  const std::u16string units = to_utf16(text);
  const std::string_view bytes(reinterpret_cast<const char*>(units.data()), 2 * units.size());
  return Packer().add(length_bytes, units.size()).add(1, kWide).add(bytes).bytes();
}

void append_string(Record& table, std::string_view text) {
  const std::u16string units = to_utf16(text);
  const int width = is_ascii(text) ? 1 : 2;
  const char flags = width == 2 ? kWide : 0;
  std::string* piece = table.more.empty() ? &table.data : &table.more.back();
  // The count, the flags and the first character stay together.
  if (piece->size() + 7 > kLongestRecord) piece = &table.more.emplace_back();
  *piece += Packer().add(2, units.size()).add(1, flags).bytes();
  for (const char16_t unit : units) {
    const bool starts_pair = (unit & 0xFC00) == 0xD800;
    if (piece->size() + (starts_pair ? 4 : width) > kLongestRecord)
      piece = &table.more.emplace_back(1, flags);
    piece->append(reinterpret_cast<const char*>(&unit), width);
  }
}

}  // namespace decant::files::biff
