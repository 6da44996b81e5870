#include "sqoop/text_records.h"

#include <algorithm>

#include "files/text/cells.h"
#include "values/batch.h"

namespace decant::sqoop {
namespace {

using files::Compression;

constexpr size_t kReadBytes = size_t{1} << 18;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

constexpr std::pair<std::string_view, Compression> kExtensions[] = {
    {".gz", Compression::Gzip},
    {".bz2", Compression::Bzip2},
    {".snappy", Compression::HadoopSnappy},
    {".deflate", Compression::Zlib}};

/// An escape that is also the encloser counts only where it is doubled inside an enclosed field.
char own_escape(const TextFormat& format, char otherwise) {
  return format.escape != 0 && format.escape != format.enclose ? format.escape : otherwise;
}

}  // namespace

std::string_view extension_of(Compression compression) {
  for (const auto& [extension, each] : kExtensions) {
    if (each == compression) return extension;
  }
  return "";
}

Compression compression_of(std::string_view path) {
  for (const auto& [extension, compression] : kExtensions) {
    if (path.ends_with(extension)) return compression;
  }
  return Compression::None;
}

TextRecordReader::TextRecordReader(const std::string& path, TextFormat format, size_t fields,
                                   size_t batch_rows, bool keeps_returns)
    : path_(path),
      format_(std::move(format)),
      fields_(fields),
      batch_rows_(batch_rows),
      bare_ends_(format_.field, format_.record, own_escape(format_, format_.field), format_.field),
      enclosed_ends_(format_.enclose, own_escape(format_, format_.enclose)),
      source_(files::open_compressed(path, compression_of(path))) {
  if (keeps_returns || format_.record != '\n' || format_.field == '\r') drops_returns_ = false;
}

std::optional<TextRecords> TextRecordReader::next() {
  std::vector<ColumnBuilder> fields;
  fields.reserve(fields_);
  while (fields.size() < fields_) fields.emplace_back(Type::String);
  TextRecords records{.rows_before = rows_, .enclosed_markers = std::vector<Rows>(fields_)};
  size_t bytes = 0;
  while (records.rows < batch_rows_ && bytes < kBatchBytes) {
    if (at_end_ && start_ == buffer_.size()) break;
    const size_t start = start_;
    if (read_record(fields, records)) {
      bytes += start_ - start;
      ++records.rows;
      ++rows_;
    } else {
      for (ColumnBuilder& field : fields) field.truncate(records.rows);
      refill();
    }
  }
  if (records.rows == 0) return std::nullopt;
  for (ColumnBuilder& field : fields) records.fields.push_back(field.finish());
  return records;
}

void TextRecordReader::refill() {
  Bytes rest;
  rest.append(buffer_.view().substr(std::exchange(start_, 0)));
  if (rest.size() >= files::kLongestRecord) throw bad_record("is longer than 256 MB");
  buffer_ = std::move(rest);
  const size_t wanted = std::max(kReadBytes, buffer_.size());
  at_end_ = source_->append_to(buffer_, wanted) < wanted;
  if (rows_ == 0 && buffer_.view().starts_with(kByteOrderMark)) start_ = kByteOrderMark.size();
}

/// False if the buffer ends before the record does.
bool TextRecordReader::read_record(std::vector<ColumnBuilder>& fields, TextRecords& records) {
  const char* const first = buffer_.data() + start_;
  const char* const end = buffer_.data() + buffer_.size();
  const char* at = first;
  const bool is_plain = format_.enclose == 0 && format_.escape == 0;
  size_t count = 0;
  Bytes surplus;
  bool has_bare_field = false;
  enclosed_markers_.clear();
  for (bool ended = false; !ended; ++count) {
    Bytes& text = count < fields_ ? fields[count].characters() : surplus;
    const size_t text_start = text.size();
    const char* const raw = at;
    const bool is_enclosed = format_.enclose != 0 && at != end && *at == format_.enclose;
    at = is_enclosed ? read_enclosed(at + 1, end, text) : read_bare(at, end, text);
    has_bare_field |= !is_enclosed && count < fields_;
    if (count < fields_ && static_cast<size_t>(at - raw) != text.size() - text_start)
      mind_null_marker({raw, at}, count, text, text_start);
    if (count < fields_) fields[count].end_text();
    if (at == end && !at_end_) return false;
    ended = at == end || *at == format_.record;
    if (at != end) ++at;
  }
  if (count != fields_ || count != fields_in_file_) check_count(count, !surplus.empty());
  if (has_bare_field && !format_.always_enclose) {
    for (const size_t field : enclosed_markers_)
      records.enclosed_markers[field].push_back(records.rows);
  }
  const int64_t lines = is_plain ? 1 : std::count(first, at, format_.record);
  line_ += lines;
  if (lines > 1) records.line_jumps.emplace_back(records.rows + 1, line_);
  start_ = at - buffer_.data();
  return true;
}

/// For a field whose text, which `text` holds from `text_start` on, is not as it was written.
void TextRecordReader::mind_null_marker(std::string_view raw, size_t field, Bytes& text,
                                        size_t text_start) {
  const std::string& marker = format_.null_string;
  if (format_.enclose != 0 && raw.starts_with(format_.enclose)) {
    if (text.view().substr(text_start) == marker && marker.find(format_.field) == std::string::npos)
      enclosed_markers_.push_back(field);
    return;
  }
  if (raw.ends_with('\r')) raw.remove_suffix(1);
  // Hive does not escape the backslash of its \N.
  if (raw != marker && raw != format_.null_non_string) return;
  text.truncate(text_start);
  text.append(raw);
}

void TextRecordReader::check_count(size_t count, bool has_surplus_text) {
  const bool fits = count == fields_ || (count == fields_ + 1 && !has_surplus_text) ||
                    (count > fields_ && drops_surplus_);
  if (fits && rows_ == 0) fields_in_file_ = count;
  if (fits && count == fields_in_file_) return;
  const size_t expected = count == fields_in_file_ ? fields_ : std::max(fields_, fields_in_file_);
  throw bad_record(message("has {}, where {} expected", counted(count, "field"),
                           expected == 1 ? "1 is" : message("{} are", expected)));
}

/// Both stop at the delimiter that ends the field, or at the buffer's end.
const char* TextRecordReader::read_enclosed(const char* at, const char* end, Bytes& text) const {
  for (;; at += 2) {
    const char* const mark = enclosed_ends_.find(at, end);
    text.append({at, mark});
    at = mark;
    const bool is_last = end - at < 2;
    if (at != end && *at == format_.enclose &&
        (is_last || *at != format_.escape || at[1] != format_.enclose))
      break;
    if (is_last && at_end_) throw bad_record("has an enclosed field that is never closed");
    if (is_last) return end;
    text.append(at[1]);
  }
  ++at;
  if (at != end && *at == '\r' && format_.record == '\n' && (at + 1 == end || at[1] == '\n')) ++at;
  if (at != end && *at != format_.field && *at != format_.record)
    throw bad_record("has text after the end of an enclosed field");
  return at;
}

const char* TextRecordReader::read_bare(const char* at, const char* end, Bytes& text) {
  for (;; at += 2) {
    const char* const mark = bare_ends_.find(at, end);
    text.append({at, mark});
    if (mark == end || *mark == format_.field) return mark;
    if (*mark == format_.record) {
      const bool has_return = mark != at && mark[-1] == '\r';
      if (!drops_returns_) drops_returns_ = has_return;
      if (has_return && *drops_returns_) text.truncate(text.size() - 1);
      return mark;
    }
    at = mark;
    if (at + 1 == end && at_end_) throw bad_record("ends in an escape character");
    if (at + 1 == end) return end;
    text.append(at[1]);
  }
}

Error TextRecordReader::bad_record(std::string_view what) const {
  return Error("bad_record", "record {} {}", rows_ + 1, what)
      .at({path_, line_})
      .help(
          "the delimiter, enclosing and escape flags must be those that the file was written with");
}

}  // namespace decant::sqoop
