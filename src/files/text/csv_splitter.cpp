#include "files/text/csv_splitter.h"

#include <cstring>

#include "files/charset.h"

namespace decant::files {

/// One call's place in its text.
class CsvSplitter::Pass {
 public:
  Pass(const CsvSplitter& splitter, std::string_view text, bool last, int64_t line, Cells& cells)
      : separator_(splitter.dialect_.separator),
        quote_(splitter.dialect_.quote),
        shape_(splitter.shape_),
        kettle_(splitter.dialect_.rules == TextRules::KettleCsv),
        stops_(separator_.front(), '\n', '\r', '\r'),
        end_(text.data() + text.size()),
        last_(last),
        cells_(cells),
        at_(text.data()),
        line_(line) {}

  const char* position() const { return at_; }
  int64_t line() const { return line_; }

  /// False, with nothing appended, when the record is broken or goes on past the text.
  bool record() {
    const size_t first = cells_.texts.size();
    record_start_ = at_;
    record_line_ = line_;
    if (!(kettle_ ? kettle_record() : rfc_record())) {
      cells_.texts.resize(first);
      at_ = record_start_;
      line_ = record_line_;
      return false;
    }
    if (cells_.texts.size() == first) return true;
    if (cells_.width == 0) cells_.width = cells_.texts.size();
    if (cells_.texts.size() - first != cells_.width) cells_.texts.resize(first + cells_.width);
    cells_.lines.push_back(record_line_);
    return true;
  }

 private:
  bool is_at(const char* at, std::string_view mark) const {
    if (at == end_ || mark.empty() || *at != mark.front()) return false;
    return mark.size() == 1 || std::string_view(at, end_).starts_with(mark);
  }

  const char* value_end(const char* at) const {
    at = stops_.find(at, end_);
    while (separator_.size() > 1 && at != end_ && !is_line_end(*at) && !is_at(at, separator_)) {
      at = stops_.find(at + 1, end_);
    }
    return at;
  }

  /// The common case, kept tight: takes the unquoted values that a one-byte separator ends, up to
  /// `most` of them, and returns how many.
  size_t pass_plain_values(size_t most) {
    if (separator_.size() != 1) return 0;
    const char separator = separator_.front();
    const char quote = quote_.empty() ? '\n' : quote_.front();
    const char* at = at_;
    size_t count = 0;
    for (; count < most && at != end_ && *at != quote && *at != separator; ++count) {
      const char* const stop = stops_.find(at, end_);
      if (end_ - stop < 2 || *stop != separator) break;
      cells_.texts.emplace_back(at, stop - at);
      at = stop + 1;
    }
    at_ = at;
    return count;
  }

  /// Moves past one character of a line end.
  void pass_line_end_byte() {
    if (*at_ == '\n' || at_ + 1 == end_ || at_[1] != '\n') ++line_;
    ++at_;
  }

  void pass_line_end() {
    if (at_ != end_ && *at_ == '\r' && at_ + 1 != end_ && at_[1] == '\n') ++at_;
    if (at_ != end_) pass_line_end_byte();
  }

  /// From an opening quote to just past its closing one. False when the text ends first.
  bool pass_quoted(bool& has_doubled) {
    const char* const start = at_;
    const ByteSet marks(quote_.front(), '\n', '\r', '\r');
    for (at_ += quote_.size(); (at_ = marks.find(at_, end_)) != end_;) {
      if (is_line_end(*at_)) {
        pass_line_end_byte();
      } else if (!is_at(at_, quote_)) {
        ++at_;
      } else {
        at_ += quote_.size();
        if (!is_at(at_, quote_)) return true;
        at_ += quote_.size();
        has_doubled = true;
      }
    }
    if (last_) cells_.failure = unclosed_quote(line_ - count_line_ends({start, end_}));
    return false;
  }

  std::string_view unquoted(const char* start, bool has_doubled) {
    const std::string_view inner(start + quote_.size(), at_ - quote_.size());
    if (!has_doubled) return inner;
    return cells_.keep(replace_all(inner, std::string(quote_).append(quote_), quote_));
  }

  bool refuse_text_after_quote(const char* start) {
    const std::string shown = with_bad_bytes_shown({start, value_end(at_)});
    Error error("bad_quote", "text follows the closing quote in {}", quoted_value(shown));
    if (line_ > record_line_) error.note("that quote closes on a later line");
    cells_.failure =
        error.at({.line = record_line_})
            .help("check \"separator\"; a quote inside a quoted value is written twice");
    return false;
  }

  void add_plain(const char* start) {
    cells_.texts.emplace_back(at_ == start ? nullptr : start, at_ - start);
  }

  bool rfc_record() {
    // With one column, an empty line is how a NULL is written.
    if (is_line_end(*at_) && cells_.width != 1) {
      pass_line_end();
      return true;
    }
    const size_t first = cells_.texts.size();
    const size_t most = cells_.width > 0 ? cells_.width : kMostCells;
    size_t count = 1;
    for (;; ++count, at_ += separator_.size()) {
      if (count < most) count += pass_plain_values(most - count);
      const char* const start = at_;
      if (is_at(at_, quote_)) {
        bool has_doubled = false;
        if (!pass_quoted(has_doubled)) return false;
        if (value_end(at_) != at_) return refuse_text_after_quote(start);
        if (count <= most) cells_.texts.push_back(unquoted(start, has_doubled));
      } else {
        at_ = value_end(at_);
        if (count <= most) add_plain(start);
      }
      if (at_ == end_ || is_line_end(*at_)) break;
    }
    const std::string_view whole(record_start_, at_);
    const bool is_empty = whole.size() == (count - 1) * separator_.size();
    if ((is_empty && shape_.skips_empty_rows) || (count == 1 && most > 1 && trim(whole).empty())) {
      cells_.texts.resize(first);
    } else if (count > most || count < cells_.width) {
      report_count(count, whole);
    } else if (is_empty && !cells_.first_empty_row) {
      cells_.first_empty_row = cells_.rows();
    }
    pass_line_end();
    return true;
  }

  void report_count(size_t count, std::string_view whole) {
    if (cells_.width == 0) {
      cells_.failure = Error("too_large", "this row has more than {}", counted(kMostCells, "value"))
                           .at({.line = record_line_});
      return;
    }
    cells_.problems.push_back({
        .row = cells_.rows(),
        .message =
            message("{} has {}, where the file has {}", quoted_value(with_bad_bytes_shown(whole)),
                    counted(count, "value"), counted(cells_.width, "column")),
        .help = "check \"separator\" and the row's quotes; for a title above the header, set "
                "\"skip_lines\"",
    });
  }

  bool kettle_value(bool line_may_end) {
    const char* const start = at_;
    const int64_t start_line = line_;
    const bool is_quoted = is_at(at_, quote_);
    bool has_doubled = false;
    if (is_quoted && !pass_quoted(has_doubled)) return false;
    // Such a quote has swallowed the rows between, which Kettle would let pass.
    if (line_ > start_line && value_end(at_) != at_) return refuse_text_after_quote(start);
    at_ = value_end(at_);
    while (!line_may_end && at_ != end_ && is_line_end(*at_)) {
      pass_line_end_byte();
      at_ = value_end(at_);
    }
    if (at_ == end_ && !last_) return false;
    // Kettle drops the last character of a value that starts with a quote, whatever it is.
    if (is_quoted) {
      cells_.texts.push_back(unquoted(start, has_doubled));
    } else {
      cells_.texts.emplace_back(start, at_ - start);
    }
    return true;
  }

  bool kettle_record() {
    const size_t width = cells_.width > 0 ? cells_.width : kMostCells;
    for (size_t index = 0; index < width; ++index) {
      index += pass_plain_values(width - 1 - index);
      if (!kettle_value(shape_.only_end_after.value_or(index) == index)) return false;
      if (at_ == end_) return true;
      if (is_line_end(*at_)) {
        pass_line_end_byte();
        if (shape_.pairs_line_ends && at_ != end_ && is_line_end(*at_)) pass_line_end_byte();
        return true;
      }
      at_ += separator_.size();
      if (at_ == end_) return last_;
    }
    // Kettle drops further values without a look at their quotes, and the empty lines after them.
    at_ = ByteSet('\n', '\r').find(at_, end_);
    while (at_ != end_ && is_line_end(*at_)) pass_line_end_byte();
    return true;
  }

  const std::string_view separator_;
  const std::string_view quote_;
  const Shape shape_;
  const bool kettle_;
  const ByteSet stops_;
  const char* const end_;
  const bool last_;
  Cells& cells_;
  const char* at_;
  int64_t line_;
  const char* record_start_ = nullptr;
  int64_t record_line_ = 0;
};

CsvSplitter::CsvSplitter(Dialect dialect, Shape shape)
    : dialect_(std::move(dialect)), shape_(shape) {}

CsvSplitter::Progress CsvSplitter::split(std::string_view text, bool last, size_t most_rows,
                                         int64_t first_line, Cells& cells) const {
  cells.width = shape_.width;
  most_rows = shape_.width == 0 ? 1 : most_rows + cells.rows();
  Pass pass(*this, text, last, first_line, cells);
  while (pass.position() != text.data() + text.size() && cells.rows() < most_rows) {
    if (!pass.record()) break;
  }
  return {static_cast<size_t>(pass.position() - text.data()), pass.line() - first_line};
}

int64_t count_line_ends(std::string_view text) {
  int64_t count = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (is_line_end(text[at]) && !text.substr(at).starts_with("\r\n")) ++count;
  }
  return count;
}

}  // namespace decant::files
