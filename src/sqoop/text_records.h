#pragma once

#include <memory>

#include "files/byte_set.h"
#include "files/compression.h"
#include "sqoop/text_format.h"
#include "values/column.h"

namespace decant::sqoop {

/// What Hadoop puts after the name of a file that is so compressed, and the reverse.
std::string_view extension_of(files::Compression compression);
files::Compression compression_of(std::string_view path);

/// Some of a text file's records.
struct TextRecords {
  /// Strings without enclosers and escapes. None is NULL: null markers are the caller's to tell.
  std::vector<Column> fields;
  size_t rows = 0;
  /// How many records of the file came before these.
  uint64_t rows_before = 0;
  /// Each row that follows a record of several lines, with the line on which it starts.
  std::vector<std::pair<size_t, int64_t>> line_jumps;
  /// For each field, the rows in which it holds `null_string` as text: enclosed, though the record
  /// has bare fields, which is not how NULL is written.
  std::vector<Rows> enclosed_markers;
};

/// Reads one of Sqoop's text files. Unlike in Sqoop, a record delimiter that is escaped or enclosed
/// is part of its field.
class TextRecordReader {
 public:
  /// The file is decompressed as its extension says: .gz, .bz2, .snappy or .deflate. If its first
  /// line ends in CR LF, the CR is no part of any record, unless `keeps_returns`.
  TextRecordReader(const std::string& path, TextFormat format, size_t fields, size_t batch_rows,
                   bool keeps_returns = false);

  /// Throws "bad_record", with the file and the record's number, for too few or too many fields or
  /// an encloser that is never closed.
  std::optional<TextRecords> next();
  /// Drops any fields past the wanted ones, if each record has as many as the first. Without this,
  /// only a delimiter at the end of every record is let pass.
  void drop_surplus_fields() { drops_surplus_ = true; }

 private:
  bool read_record(std::vector<ColumnBuilder>& fields, TextRecords& records);
  void mind_null_marker(std::string_view raw, size_t field, Bytes& text, size_t text_start);
  void check_count(size_t count, bool has_surplus_text);
  const char* read_enclosed(const char* at, const char* end, Bytes& text) const;
  const char* read_bare(const char* at, const char* end, Bytes& text);
  void refill();
  Error bad_record(std::string_view what) const;

  std::string path_;
  TextFormat format_;
  size_t fields_;
  size_t batch_rows_;
  files::ByteSet bare_ends_;
  files::ByteSet enclosed_ends_;
  /// Nothing until a line has ended in a field that is not enclosed.
  std::optional<bool> drops_returns_;
  std::unique_ptr<files::ByteSource> source_;
  Bytes buffer_;
  size_t start_ = 0;
  bool at_end_ = false;
  uint64_t rows_ = 0;
  /// Where the next record starts, counting record delimiters.
  int64_t line_ = 1;
  bool drops_surplus_ = false;
  size_t fields_in_file_ = 0;
  /// Among the fields of the record at hand.
  std::vector<size_t> enclosed_markers_;
};

}  // namespace decant::sqoop
