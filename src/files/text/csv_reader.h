#pragma once

#include <functional>

#include "files/charset.h"
#include "files/text/csv_splitter.h"
#include "files/text/header.h"
#include "files/text/text_blocks.h"

namespace decant::files {

/// Reads one delimited file, on all cores and in order. Its errors have a line and no file.
///
/// Each block is parsed on the guess that it starts a record. Where a quoted line break proves
/// that wrong, the block is parsed again behind the unfinished record.
class CsvReader {
 public:
  /// Under RFC 4180, first skips lines, and obeys a line such as `sep=;`.
  CsvReader(TextSource& text, Dialect dialect, size_t skip_lines = 0,
            size_t block_bytes = kBlockBytes);

  const Dialect& dialect() const { return dialect_; }

  /// The next record, whose texts last until the next call. It has no row at the end of the file.
  Cells peek_record(const CsvSplitter::Shape& shape = {});
  Cells take_record(const CsvSplitter::Shape& shape = {});

  bool is_at_end() const { return blocks_.has_ended() && unread().empty(); }
  /// Goes on with the records of another text, whose lines count from 1.
  void jump_to(TextSource& text);
  /// The text ends at a line end that is not the file's last, so `read` finishes no record there.
  /// `is_at_end` then tells whether none was left over.
  void expect_more() { expects_more_ = true; }

  /// Hands over all further rows. `places` is as for RowParser.
  void read(const CsvSplitter::Shape& shape, const RowParser& parser,
            const std::vector<size_t>& places, const std::function<void(TextRows)>& deliver);

 private:
  struct Parsed;
  std::string_view unread() const { return pending_.view().substr(start_); }
  bool read_more();
  void advance(const CsvSplitter::Progress& progress);
  std::string_view peek_line();
  void skip_line();

  TextBlocks blocks_;
  std::string charset_;
  Dialect dialect_;
  /// Text from `start_` on begins a record, on `line_`, and has not been parsed.
  Bytes pending_;
  size_t start_ = 0;
  int64_t line_ = 1;
  CsvSplitter::Progress peeked_;
  bool expects_more_ = false;
};

}  // namespace decant::files
