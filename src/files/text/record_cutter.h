#pragma once

#include "files/text/line_reader.h"
#include "files/text/line_splitter.h"

namespace decant::files {

/// Records that are parsed together.
struct RecordBlock {
  struct Entry {
    size_t end;
    int64_t line;
    int64_t kept_before;
  };

  Bytes text;
  std::vector<Entry> entries;

  void add(const TextRecord& record) {
    text.append(record.text);
    entries.push_back({text.size(), record.line, record.kept_before});
  }
};

/// Cuts the records of a LineReader into cells: by their extents if it has any, else by the
/// dialect. Any thread may use it.
struct RecordCutter {
  Dialect dialect;
  size_t width = 0;
  std::vector<Extent> extents;
  /// Set where the extents count bytes.
  std::optional<Charset> byte_charset;

  /// A row for each record. Throws, with a line and no file, for broken quotes.
  Cells cut(const RecordBlock& block) const;
};

}  // namespace decant::files
