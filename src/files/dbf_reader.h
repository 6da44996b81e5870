#pragma once

#include "files/charset.h"
#include "values/batch.h"

namespace decant::files {

struct DbfColumn {
  std::string name;
  /// dBASE's letter for the type.
  char code = 'C';
  int length = 0;
  int decimals = 0;
};

/// Reads a table of dBASE, Clipper or FoxPro as text. Errors do not name the file.
class DbfReader {
 public:
  /// Throws for a column of a type that it cannot read.
  DbfReader(std::string path, const Charset& charset);

  const std::vector<DbfColumn>& columns() const { return columns_; }
  /// Moves to the next record that is not deleted. False at the end.
  bool next();
  /// Of that record in the file, from 1.
  int64_t number() const { return number_; }
  /// Without padding: digits, "true" or "false", or ISO 8601. Nothing for a NULL. A memo comes from
  /// the .dbt or .fpt file beside the table.
  std::optional<std::string> text(size_t column);

 private:
  struct Place {
    size_t offset = 0;
    /// Among the flags with which Visual FoxPro marks NULLs.
    std::optional<size_t> null_bit;
  };

  std::string decoded(std::string_view bytes);
  std::optional<std::string> memo(std::string_view pointer);
  void load_memos();

  std::string path_;
  Recoder recoder_;
  std::unique_ptr<ByteSource> source_;
  std::vector<DbfColumn> columns_;
  std::vector<Place> places_;
  std::optional<size_t> null_flags_;
  size_t record_bytes_ = 0;
  int64_t records_ = 0;
  int64_t number_ = 0;
  Bytes block_;
  std::string_view unread_;
  std::string_view record_;
  Bytes memos_;
  bool has_foxpro_memos_ = false;
};

}  // namespace decant::files
