#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What a copy is asked to do, as plain data. The command line, a YAML file, a saved job and a
// control table all give this.

namespace decant::copy {

enum class Mode {
  /// A full copy then needs an empty target. An incremental one merges if it has keys, or a time
  /// for a cursor and a primary key, and otherwise appends.
  Unset,
  Replace,
  Append,
  Merge,
};

enum class FileFormat { Unset, Parquet, Csv, JsonLines, Xlsx };

/// What an incremental run does when rows that it delivered are gone from the target.
enum class IfEmptied { Fail, Reload, Continue };

struct TableSpec {
  /// "orders", "sales.orders", or a pattern with * and ?. With a query it only labels the rows.
  std::string name;
  std::string query;
  /// The target's table; by default the name without its schema.
  std::string target;
  /// An SQL condition.
  std::string filter;
  std::vector<std::string> columns;
  std::string cursor;
  std::vector<std::string> keys;
  /// Where no position is stored yet, only rows above this are read. "start" reads them all.
  std::string last_value;
  Mode mode = Mode::Unset;
};

struct AddedColumn {
  std::string name;
  /// Without one, the column holds the time at which the run began.
  std::optional<std::string> constant;
};

/// How CSV files and sheets are written, where it cannot or should not be found out.
struct CsvSettings {
  std::string separator;
  std::string charset;
  std::string null_text;
  std::string date_format;
  std::string decimal;
  int skip_lines = 0;
  bool header = true;
  /// "column=type", for a column whose inferred type is not wanted.
  std::vector<std::string> types;
  /// Of a workbook that is read.
  std::string sheet;
};

struct CopySpec {
  /// A URL, the name of one of the project's connections, a folder or a file.
  std::string source;
  std::string target;
  std::vector<TableSpec> tables;
  bool all = false;
  std::vector<std::string> excludes;
  /// A table that lists what to copy. It is looked for in the target, and then in the source.
  std::string control_table;
  /// For whatever a table does not say itself.
  TableSpec defaults;
  std::vector<AddedColumn> added;
  FileFormat format = FileFormat::Unset;
  CsvSettings csv;
  /// In seconds. Without one, a default applies where the source cannot prove a value settled.
  std::optional<int64_t> lookback;
  IfEmptied if_emptied = IfEmptied::Fail;
  /// Tables at a time, and readers of one large table.
  int parallel = 4;
};

}  // namespace decant::copy
