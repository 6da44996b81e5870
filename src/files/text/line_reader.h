#pragma once

#include <deque>

#include "files/text/text_blocks.h"

namespace decant::files {

/// What ends a line.
enum class LineEnds {
  Any,    ///< A line feed, a carriage return, or the two in that order.
  Each,   ///< Kettle's "Unix": each of the two on its own.
  Mixed,  ///< Kettle's "mixed": a line feed. Carriage returns are dropped wherever they are.
};

struct LineFilter {
  std::string text;
  /// In characters from 0, where letter case is ignored; -1 for anywhere.
  int position = -1;
  /// Lines that match no such filter are dropped, instead of those that match.
  bool keeps = false;
  /// The file ends at the line that this drops.
  bool stops = false;
};

/// Which lines of a file hold its rows.
struct LineLayout {
  LineEnds ends = LineEnds::Any;
  /// Null where a quote never carries a record over a line end.
  std::optional<Dialect> quoting;
  bool skips_empty_lines = true;
  std::vector<LineFilter> filters;
  /// Before all else.
  size_t skip_lines = 0;
  /// Of the file, or of each page.
  size_t header_lines = 0;
  size_t footer_lines = 0;
  /// The further lines that make one row with a line.
  size_t wraps = 0;
  /// 0 for a file without pages.
  size_t rows_per_page = 0;
};

struct TextRecord {
  std::string text;
  int64_t line = 0;
  /// Kettle's number for it, which counts from 0 and leaves out filtered lines.
  int64_t kept_before = 0;
};

/// Gives the records of a file that hold rows. Its errors have a line and no file.
class LineReader {
 public:
  /// Reads the file's header.
  LineReader(ByteSource& text, LineLayout layout, size_t block_bytes = kBlockBytes);

  /// The last line of the header; null where the file has none.
  const TextRecord* header() const { return header_ ? &*header_ : nullptr; }
  /// The dialect of the layout's quoting, with the separator of a line such as `sep=;`.
  const std::optional<Dialect>& dialect() const { return layout_.quoting; }
  bool is_at_end() const { return blocks_.has_ended() && unread_.empty(); }
  /// Goes on with the records of another text, whose lines count from 1.
  void jump_to(ByteSource& text);
  /// False at the end.
  bool next(TextRecord& record);
  /// The rows, header lines and page footer lines read so far, which Kettle's limit counts.
  int64_t lines_taken() const { return taken_; }

 private:
  bool next_line(std::string_view& line, std::string_view& ending);
  void read_past_returns(std::string_view& line);
  bool next_record(TextRecord& record);
  void join_quoted_lines(TextRecord& record, std::string_view ending);
  bool next_kept(TextRecord& record, bool filtered);
  bool passes_filters(std::string_view line);
  bool next_before_footer(TextRecord& record);

  TextBlocks blocks_;
  LineLayout layout_;
  Bytes block_;
  std::string_view unread_;
  std::string without_returns_;
  int64_t line_ = 0;
  int64_t kept_ = 0;
  int64_t taken_ = 0;
  size_t rows_on_page_ = 0;
  bool stopped_ = false;
  bool has_jumped_ = false;
  bool after_return_ = false;
  std::optional<TextRecord> header_;
  std::deque<TextRecord> maybe_footer_;
};

}  // namespace decant::files
