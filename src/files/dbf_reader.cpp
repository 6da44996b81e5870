#include "files/dbf_reader.h"

#include <algorithm>

#include "files/file_system.h"
#include "files/little_endian.h"
#include "values/conversion.h"
#include "values/iso_8601.h"

namespace decant::files {
namespace {

constexpr size_t kEntryBytes = 32;
constexpr char kEndOfColumns = '\r';
constexpr size_t kMemoBlockBytes = 512;
constexpr int64_t kJulianDayOf1970 = 2'440'588;

Error not_a_table() { return {"bad_file", "the file is not a dBASE table"}; }

size_t big_endian_at(std::string_view bytes, size_t offset, size_t width) {
  size_t number = 0;
  for (const char byte : bytes_at(bytes, offset, width))
    number = number << 8 | static_cast<uint8_t>(byte);
  return number;
}

std::optional<std::string> time_text(std::string_view bytes) {
  const int64_t day = number_at<int32_t>(bytes, 0);
  if (day == 0 || trim(bytes).empty()) return std::nullopt;
  const int64_t millis =
      (day - kJulianDayOf1970) * kSecondsPerDay * 1000 + number_at<int32_t>(bytes, 4);
  Bytes text;
  print_iso_8601(Timestamp::from_millis(millis), Zone(), IsoStyle::Local, text);
  return std::string(text.view());
}

std::string money_text(int64_t units) {
  const uint64_t size = units < 0 ? -static_cast<uint64_t>(units) : units;
  return message("{}{}.{:04}", units < 0 ? "-" : "", size / 10'000, size % 10'000);
}

}  // namespace

DbfReader::DbfReader(std::string path, const Charset& charset)
    : path_(std::move(path)), recoder_(charset), source_(file_system_of(path_).open(path_)) {
  Bytes header;
  if (source_->append_to(header, kEntryBytes) < kEntryBytes) throw not_a_table();
  records_ = number_at<uint32_t>(header.view(), 4);
  const size_t header_bytes = number_at<uint16_t>(header.view(), 8);
  record_bytes_ = number_at<uint16_t>(header.view(), 10);
  if (header_bytes <= kEntryBytes || header.data()[2] > 12) throw not_a_table();
  source_->append_to(header, header_bytes - kEntryBytes);
  size_t offset = 1;
  size_t nullable = 0;
  for (size_t at = kEntryBytes; number_at<char>(header.view(), at) != kEndOfColumns;
       at += kEntryBytes) {
    const std::string_view entry = bytes_at(header.view(), at, kEntryBytes);
    const std::string_view name = entry.substr(0, std::min<size_t>(entry.find('\0'), 11));
    DbfColumn column{decoded(trim(name)), entry[11], number_at<uint8_t>(entry, 16),
                     number_at<uint8_t>(entry, 17)};
    if (column.code == '0') {
      null_flags_ = offset;
    } else if (std::string_view("CNFLDMITYB").find(column.code) == std::string_view::npos ||
               (column.code == 'B' && column.length != 8)) {
      throw Error("unsupported_type",
                  "column \"{}\" has the dBASE type {}, which decant cannot read", column.name,
                  quoted_value({&column.code, 1}));
    } else {
      places_.push_back({offset, (entry[18] & 2) != 0 ? std::optional(nullable++) : std::nullopt});
      columns_.push_back(column);
    }
    offset += column.length;
  }
  if (offset != record_bytes_)
    throw Error("bad_file", "the table's columns do not add up to the length of its records");
}

bool DbfReader::next() {
  while (number_ < records_) {
    if (unread_.empty()) {
      block_.clear();
      source_->append_to(block_, std::max<size_t>(kBatchBytes / record_bytes_, 1) * record_bytes_);
      unread_ = block_.view();
    }
    if (unread_.size() < record_bytes_) {
      throw Error("bad_file", "the table is cut short after {} of its {}", number_,
                  counted(records_, "record"));
    }
    ++number_;
    record_ = unread_.substr(0, record_bytes_);
    unread_.remove_prefix(record_bytes_);
    if (record_[0] != '*') return true;
  }
  return false;
}

std::string DbfReader::decoded(std::string_view bytes) {
  Bytes text;
  recoder_.decode(bytes, true, text);
  if (is_utf8(text.view())) return std::string(text.view());
  throw Error("bad_encoding", "{} is not text in the expected character set",
              quoted_value(with_bad_bytes_shown(text.view())))
      .help("set \"encoding\", such as windows-1252 or IBM850");
}

std::optional<std::string> DbfReader::text(size_t column) {
  const Place& place = places_[column];
  if (null_flags_ && place.null_bit &&
      (number_at<uint8_t>(record_, *null_flags_ + *place.null_bit / 8) >> (*place.null_bit % 8) &
       1) != 0) {
    return std::nullopt;
  }
  const std::string_view bytes = record_.substr(place.offset, columns_[column].length);
  const std::string_view unpadded = bytes.substr(0, bytes.find_last_not_of({" \0", 2}) + 1);
  const std::string_view word = trim(unpadded);
  switch (columns_[column].code) {
    case 'C':
      return decoded(unpadded);
    case 'M':
      return memo(bytes);
    case 'I':
      return std::to_string(number_at<int32_t>(bytes, 0));
    case 'B':
      return message("{}", number_at<double>(bytes, 0));
    case 'Y':
      return money_text(number_at<int64_t>(bytes, 0));
    case 'T':
      return time_text(bytes);
    case 'L':
      if (word.empty() || word == "?") return std::nullopt;
      return word.find_first_of("YyTt") == 0 ? "true" : "false";
    case 'D':
      if (word.find_first_not_of("0 ") == std::string_view::npos) return std::nullopt;
      return word.size() == 8
                 ? message("{}-{}-{}", word.substr(0, 4), word.substr(4, 2), word.substr(6))
                 : std::string(word);
    default:
      // Shapefiles fill a number that is NULL with asterisks.
      if (word.find_first_not_of("*?.") == std::string_view::npos) return std::nullopt;
      return std::string(word);
  }
}

void DbfReader::load_memos() {
  const FileSystem& system = file_system_of(path_);
  const std::string stem = path_.substr(0, path_.rfind('.'));
  for (const std::string ending : {".fpt", ".FPT", ".dbt", ".DBT"}) {
    if (!system.info(stem + ending)) continue;
    has_foxpro_memos_ = to_lower(ending) == ".fpt";
    const auto source = system.open(stem + ending);
    while (source->append_to(memos_, kBatchBytes) > 0) continue;
    return;
  }
  throw Error("missing_file", "the table has memos, but there is no {}.dbt or .fpt", stem);
}

std::optional<std::string> DbfReader::memo(std::string_view pointer) {
  if (trim(pointer).empty() && pointer.starts_with("  ")) return std::nullopt;
  const size_t block =
      pointer.size() == 4 ? number_at<uint32_t>(pointer, 0) : parse_integer(pointer).value_or(0);
  if (block == 0) return std::nullopt;
  if (memos_.empty()) load_memos();
  const std::string_view all = memos_.view();
  if (has_foxpro_memos_) {
    const size_t start = block * big_endian_at(all, 6, 2);
    return decoded(bytes_at(all, start + 8, big_endian_at(all, start + 4, 4)));
  }
  // dBASE IV gives the size of its blocks, and a length for each memo. dBASE III marks the end.
  const size_t size = number_at<uint16_t>(all, 20);
  if (size > 0 && block * size < all.size() &&
      all.substr(block * size).starts_with("\xFF\xFF\x08")) {
    return decoded(
        bytes_at(all, block * size + 8, size_t{number_at<uint32_t>(all, block * size + 4)} - 8));
  }
  const size_t start = block * kMemoBlockBytes;
  return decoded(bytes_at(all, start, std::min(all.find('\x1A', start), all.size()) - start));
}

}  // namespace decant::files
