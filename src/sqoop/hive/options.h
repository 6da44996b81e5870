#pragma once

#include "db/hive/table_layout.h"
#include "sqoop/tool.h"

namespace decant::sqoop {

/// What the Hive and HCatalog flags ask for.
struct HiveOptions {
  using Pairs = std::vector<std::pair<std::string, std::string>>;
  enum class Creation { Never, IfMissing, MustBeMissing, Anew };

  bool by_hcatalog = false;
  /// As "name" or "database.name".
  std::string table;
  Creation creation = Creation::IfMissing;
  bool overwrites = false;
  /// A key and its value.
  Pairs partition;
  /// Of --map-column-hive: a column and its type.
  Pairs types;

  // For a table that is made.

  bool is_external = false;
  std::string location;
  /// Empty for text.
  std::string storage;
  db::hive::TextLayout text;

  /// `source_table` names the table where no flag does. Throws for flags that do not go together.
  static HiveOptions of(const CommandLine& line, const std::string& source_table);
};

inline bool uses_hive(const CommandLine& line) {
  return line.has("hive-import") || line.has("hcatalog-table");
}

/// Throws for Hive's flags where they do not go with the others. It connects to nothing.
void check_hive_flags(const CommandLine& line);
/// Sqoop passes over some flags where they do not apply, and scripts give them all the same.
void warn_of_idle_hive_flags(const CommandLine& line, const Session& session);

/// From --hs2-url, or else DECANT_HIVE_URL, the project's connection "hive", or hive-site.xml.
db::Address hive_address(const CommandLine& line, const Session& session);

}  // namespace decant::sqoop
