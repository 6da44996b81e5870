#include "steps/files/file_parts.h"

#include <algorithm>

#include "files/text/csv_splitter.h"
#include "files/text/text_blocks.h"
#include "files/volume.h"
#include "values/field_wire.h"

namespace decant {

namespace files {

void transfer(Wire& wire, TextField& text) {
  wire(text.field, text.null_text, text.default_text, text.point);
}

}  // namespace files

void transfer(Wire& wire, FilePart& part) {
  wire(part.file.path, part.file.size, part.file.modified_millis, part.begin, part.end);
}

void transfer(Wire& wire, TaskFiles& files) { wire(files.parts, files.fields); }

namespace {

std::unique_ptr<files::ByteSource> bytes_of(const files::FileInfo& file, int64_t from, int64_t to) {
  return files::volume_of(file.path).open_range(file.path, from, to - from);
}

/// Reads all before the part, so it is only for messages.
int64_t lines_before(const FilePart& part) {
  const auto bytes = bytes_of(part.file, 0, part.begin);
  files::TextBlocks blocks(*bytes, files::kBlockBytes);
  int64_t lines = 0;
  while (!blocks.has_ended() && !blocks.is_too_long()) {
    lines += files::count_line_ends(blocks.next().view());
  }
  return lines;
}

/// No byte order mark starts with one of these, and no further line end.
bool may_start_a_part(char byte) {
  const auto code = static_cast<uint8_t>(byte);
  return !files::is_line_end(byte) && code != 0 && code != 0xEF && code < 0xFE;
}

/// Whether a line feed is always that byte, and a line can be decoded without those before it.
bool has_plain_lines(const files::FileInfo& file, const files::Charset& charset) {
  const std::string name = to_lower(charset.name());
  if (!charset.extends_ascii() || name.find("2022") != std::string::npos) return false;
  char first = 0;
  bytes_of(file, 0, 1)->read(&first, 1);
  return static_cast<uint8_t>(first) < 0xFE && first != 0;
}

/// Finds the starts of lines, going through a file from its start to its end.
class LineFinder {
 public:
  /// With a quote, it must read every byte.
  LineFinder(const files::FileInfo& file, std::optional<char> quote) : file_(file), quote_(quote) {}

  /// The first at or after the place, or the file's size.
  int64_t next_from(int64_t place) {
    if (!quote_ && place > at_ + std::ssize(unread_)) {
      at_ = place - 1;
      unread_ = {};
      after_line_ = false;
    }
    for (; at_ < file_.size && fill(); ++at_, unread_.remove_prefix(1)) {
      if (const int64_t far = std::min(place - 1 - at_, std::ssize(unread_) - 1); far > 0) {
        is_open_ ^= quote_ && std::ranges::count(unread_.substr(0, far), *quote_) % 2 == 1;
        unread_.remove_prefix(far);
        at_ += far;
      }
      const char byte = unread_.front();
      if (at_ >= place && after_line_ && !is_open_ && may_start_a_part(byte)) return at_;
      after_line_ = byte == '\n';
      is_open_ ^= byte == quote_;
    }
    return file_.size;
  }

 private:
  bool fill() {
    if (!unread_.empty()) return true;
    const int64_t size = quote_ ? int64_t{16} << 20 : int64_t{64} << 10;
    block_.clear();
    bytes_of(file_, at_, std::min(at_ + size, file_.size))->append_to(block_, size);
    unread_ = block_.view();
    return !unread_.empty();
  }

  const files::FileInfo& file_;
  std::optional<char> quote_;
  Bytes block_;
  std::string_view unread_;
  int64_t at_ = 0;
  bool after_line_ = false;
  bool is_open_ = false;
};

std::vector<FilePart> cut_file(const files::FileInfo& file, int64_t count, const LineCutting& lines,
                               int attempt) {
  std::vector<FilePart> parts = {{file}};
  if (count < 2 || attempt > 1 || !lines.is_plain(file.path) ||
      !has_plain_lines(file, lines.charset)) {
    return parts;
  }
  const bool counts_quotes = attempt == 1 && lines.quote.size() == 1;
  LineFinder finder(file, counts_quotes ? std::optional(lines.quote[0]) : std::nullopt);
  for (int64_t i = 1; i < count; ++i) {
    const int64_t cut = finder.next_from(std::max(file.size / count * i, parts.back().begin + 1));
    if (cut == file.size) break;
    parts.back().end = cut;
    parts.push_back({file, cut});
  }
  return parts;
}

}  // namespace

void FilePart::check_same() const {
  const auto here = files::file_system_of(file.path).info(file.path);
  if (here && here->size == file.size && here->modified_millis == file.modified_millis) return;
  throw Error("not_shared", "{}",
              here ? "an executor finds another file here than the driver did"
                   : "an executor does not see this file")
      .at({file.path})
      .note("a file must not change while a cluster reads it")
      .help("read from HDFS or a mount that all machines have, or give --local-files driver");
}

std::unique_ptr<files::ByteSource> FilePart::open_start(files::Compression compression) const {
  return is_first() && !is_last() ? open_range() : files::open_compressed(file.path, compression);
}

std::unique_ptr<files::ByteSource> FilePart::open_range() const {
  return bytes_of(file, begin, is_last() ? file.size : end);
}

Error FilePart::located(const Error& error) const {
  if (!is_last() && error.code() == "unclosed_quote") return wrong_cut();
  Diagnostic moved = Error(error).at({file.path}).diagnostic();
  if (!is_first() && moved.location.file == file.path && moved.location.line > 0) {
    moved.location.line += lines_before(*this);
  }
  return Error(std::move(moved));
}

files::TextRows FilePart::located(files::TextRows rows) const {
  const int64_t before = is_first() ? 0 : lines_before(*this);
  for (int64_t& line : rows.lines) line += before;
  return rows;
}

Error wrong_cut() { return {kWrongCut, "a part of the file does not end where a row does"}; }

TaskFiles TaskFiles::from_text(const std::string& text) { return from_wire<TaskFiles>(text); }

std::vector<std::string> divide_files(const std::vector<files::FileInfo>& found,
                                      const std::vector<files::TextField>& fields,
                                      const Portions& portions,
                                      const std::optional<LineCutting>& lines, int attempt) {
  int64_t total = 0;
  for (const files::FileInfo& file : found) total += file.size;
  const int64_t share = total / static_cast<int64_t>(portions.count_for(total)) + 1;
  std::vector<std::string> tasks;
  TaskFiles task{.fields = fields};
  int64_t bytes = 0;
  for (const files::FileInfo& file : found) {
    const int64_t count = (file.size + share / 2) / share;
    for (const FilePart& part :
         lines ? cut_file(file, count, *lines, attempt) : std::vector{FilePart{file}}) {
      const int64_t size = (part.is_last() ? file.size : part.end) - part.begin;
      if (!task.parts.empty() && bytes + size / 2 > share) {
        tasks.push_back(to_wire(task));
        task.parts.clear();
        bytes = 0;
      }
      if (task.parts.empty() || part.is_first()) {
        task.parts.push_back(part);
      } else {
        task.parts.back().end = part.end;
      }
      bytes += size;
    }
  }
  tasks.push_back(to_wire(task));
  return tasks;
}

}  // namespace decant
