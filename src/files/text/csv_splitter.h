#pragma once

#include "files/byte_set.h"
#include "files/text/cells.h"

namespace decant::files {

constexpr bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

/// Cuts delimited text into cells, by RFC 4180 or as Kettle's CSV file input does.
class CsvSplitter {
 public:
  struct Shape {
    /// The values in a record; 0 takes as many as the first has, and stops after it.
    size_t width = 0;
    /// Kettle's "newline possible in fields": a line end ends no value but the one with this index.
    std::optional<size_t> only_end_after;
    /// Kettle's CSV input takes any two line end characters for one, unless it is set to Unix.
    bool pairs_line_ends = true;
    /// Under RFC 4180, drops records that hold nothing but separators.
    bool skips_empty_rows = false;
  };

  /// How far a call came.
  struct Progress {
    size_t bytes = 0;
    int64_t lines = 0;
  };

  CsvSplitter(Dialect dialect, Shape shape);

  /// Appends whole records, `most_rows` at most, numbering their lines from `first_line`. Unless
  /// the text is the `last` of its file it ends in a line end, and may end within a record.
  Progress split(std::string_view text, bool last, size_t most_rows, int64_t first_line,
                 Cells& cells) const;

 private:
  class Pass;
  Dialect dialect_;
  Shape shape_;
};

/// A carriage return and the line feed after it count once.
int64_t count_line_ends(std::string_view text);

}  // namespace decant::files
