#pragma once

#include "files/compression.h"
#include "sqoop/text_format.h"

namespace decant::sqoop {

enum class FileKind { Text, Avro, Parquet };
enum class Incremental { None, Append, LastModified };

/// Each is a file that stays open until the import ends.
constexpr int64_t kMostParts = 10'000;

/// How an import's files are written.
struct FileOptions {
  FileKind kind = FileKind::Text;
  /// As for a text file: None, Gzip, Zlib, Bzip2 or HadoopSnappy.
  files::Compression codec = files::Compression::None;
  TextFormat text;
};

/// How a column's values are changed on their way into a file.
struct ValueOptions {
  /// Of --map-column-java: a column's name, and a Java type's.
  std::vector<std::pair<std::string, std::string>> java_types;
  /// What takes the place of Hive's delimiters in text.
  std::optional<std::string> hive_replacement;
  bool plain_decimals = true;
  /// Avro and Parquet hold a decimal as such, and not as a string.
  bool typed_decimals = false;
  /// For a decimal column that declares none.
  int default_precision = 0;
  int default_scale = 0;
};

/// What the flags of an `import` ask for.
struct ImportOptions {
  /// Without its schema. Either this or the query is empty.
  std::string table;
  std::string schema;
  std::string query;
  /// The import is part of an `import-all-tables`.
  bool is_one_of_all = false;
  Words columns;
  std::string where;

  int64_t mappers = 4;
  bool resets_to_one_mapper = false;
  std::string split_by;
  std::string boundary_query;
  int64_t split_limit = 0;

  Incremental incremental = Incremental::None;
  std::string check_column;
  std::string last_value;
  /// Empty unless new rows are to be merged into the folder.
  std::string merge_key;
  bool appends = false;
  bool deletes_target = false;
  bool validates = false;

  FileOptions files;
  ValueOptions values;
  /// What the names of part files start with.
  std::string base_name;
  /// Of the Avro record.
  std::string class_name;

  /// Throws for flags that do not go together.
  static ImportOptions of(const CommandLine& line);

  /// What Sqoop calls the rows.
  std::string label() const { return table.empty() ? "QueryResult" : table; }
};

/// What a query holds where Sqoop puts a split's condition.
constexpr std::string_view kConditions = "$CONDITIONS";

}  // namespace decant::sqoop
