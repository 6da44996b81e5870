#include "files/text/record_cutter.h"

#include "files/text/csv_splitter.h"

namespace decant::files {

Cells RecordCutter::cut(const RecordBlock& block) const {
  Cells cells{.width = width};
  cells.texts.reserve(block.entries.size() * width + 1);
  std::optional<Recoder> recoder;
  if (byte_charset) recoder.emplace(*byte_charset);
  const CsvSplitter splitter(dialect, {.width = width});
  const bool is_strict = dialect.rules == TextRules::Rfc4180;
  size_t start = 0;
  for (const RecordBlock::Entry& entry : block.entries) {
    const std::string_view line = block.text.view().substr(start, entry.end - start);
    start = entry.end;
    const size_t row = cells.rows();
    if (recoder) {
      split_by_bytes(line, extents, *recoder, cells);
    } else if (!extents.empty()) {
      split_by_characters(line, extents, cells);
    } else if (is_strict && dialect.escape.empty()) {
      splitter.split(line, true, 1, entry.line, cells);
      if (cells.failure) throw Error(*cells.failure);
    } else if (split_kettle_line(line, dialect, cells) != width && is_strict && !line.empty()) {
      cells.problems.push_back({
          .row = row,
          .message = message("{} does not have the file's {}",
                             quoted_value(with_bad_bytes_shown(line)), counted(width, "column")),
      });
    }
    cells.texts.resize((row + 1) * width);
    cells.lines.resize(row + 1, entry.line);
  }
  return cells;
}

}  // namespace decant::files
