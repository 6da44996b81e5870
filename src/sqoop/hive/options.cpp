#include "sqoop/hive/options.h"

#include <algorithm>
#include <cctype>

#include "base/percent.h"
#include "sqoop/text_format.h"

namespace decant::sqoop {
namespace {

constexpr std::string_view kLogSource = "tool.BaseSqoopTool";

/// A comma inside DECIMAL(10,2) may be written as it is, or as %2C.
HiveOptions::Pairs types_in(const std::string& list) {
  HiveOptions::Pairs types;
  for (const std::string& part : list.empty() ? Words() : split(list, ",")) {
    const size_t equals = part.rfind('=');
    if (equals != std::string::npos) {
      types.emplace_back(trim(part.substr(0, equals)),
                         to_lower(trim(percent_decoded(part.substr(equals + 1)))));
    } else if (!types.empty() && types.back().second.find('(') != std::string::npos) {
      types.back().second += "," + part;
    } else {
      throw usage_error("--map-column-hive takes COLUMN=TYPE,...");
    }
  }
  return types;
}

HiveOptions::Pairs partition_of(const CommandLine& line) {
  const bool has_lists = line.has("hcatalog-table") && (line.has("hcatalog-partition-keys") ||
                                                        line.has("hcatalog-partition-values"));
  const std::string key_flag = has_lists ? "hcatalog-partition-keys" : "hive-partition-key";
  const std::string value_flag = has_lists ? "hcatalog-partition-values" : "hive-partition-value";
  const auto words = [&](const std::string& flag) {
    if (!line.has(flag)) return Words();
    return has_lists ? split(line.text(flag), ",") : Words{line.text(flag)};
  };
  const Words keys = words(key_flag);
  // Making a table takes only the key.
  const Words values = line.tool == "create-hive-table" ? keys : words(value_flag);
  if (keys.size() != values.size() || std::ranges::count(values, "") > 0)
    throw usage_error(message("--{} needs a value for each key, in --{}", key_flag, value_flag));
  HiveOptions::Pairs partition;
  for (size_t i = 0; i < keys.size(); ++i) partition.emplace_back(trim(keys[i]), values[i]);
  return partition;
}

db::hive::TextLayout text_layout_of(const CommandLine& line) {
  const TextFormat format = TextFormat::for_output(line);
  db::hive::TextLayout layout;
  // In Sqoop any of these flags brings back the comma.
  for (const char* flag : {"fields-terminated-by", "lines-terminated-by", "escaped-by",
                           "enclosed-by", "optionally-enclosed-by", "mysql-delimiters"}) {
    if (line.has(flag)) layout.separator = format.field;
  }
  if (format.record != '\n') throw usage_error("Hive's lines can only end in \\n");
  if (std::isalnum(layout.separator) != 0 || layout.separator == '\\' || layout.separator == '\r')
    throw usage_error("in Hive, fields cannot end in a letter, a digit, a backslash or \\r");
  return layout;
}

void read_hcatalog(const CommandLine& line, HiveOptions& options) {
  using Creation = HiveOptions::Creation;
  options.creation = line.has("drop-and-create-hcatalog-table") ? Creation::Anew
                     : line.has("create-hcatalog-table")        ? Creation::MustBeMissing
                                                                : Creation::Never;
  options.is_external = line.has("hcatalog-external-table");
  options.storage = line.value("hcatalog-storage-stanza").value_or("STORED AS RCFILE");
  if (options.is_external && options.creation == Creation::Never)
    throw usage_error("--hcatalog-external-table needs --create-hcatalog-table");
}

void read_hive(const CommandLine& line, HiveOptions& options) {
  if (line.has("create-hive-table")) options.creation = HiveOptions::Creation::MustBeMissing;
  options.overwrites = line.has("hive-overwrite");
  options.location = line.text("external-table-dir");
  options.is_external = !options.location.empty();
  options.text = text_layout_of(line);
  if (line.has("as-parquetfile")) options.storage = "STORED AS PARQUET";
}

}  // namespace

HiveOptions HiveOptions::of(const CommandLine& line, const std::string& source_table) {
  HiveOptions options{.by_hcatalog = line.has("hcatalog-table"),
                      .partition = partition_of(line),
                      .types = types_in(line.text("map-column-hive"))};
  const std::string prefix = options.by_hcatalog ? "hcatalog" : "hive";
  options.table = line.value(prefix + "-table").value_or(source_table);
  if (options.table.empty()) throw usage_error(message("{} needs --{}-table", line.tool, prefix));
  if (line.has(prefix + "-database") && options.table.find('.') == std::string::npos)
    options.table.insert(0, line.text(prefix + "-database") + ".");
  (options.by_hcatalog ? read_hcatalog : read_hive)(line, options);
  return options;
}

void check_hive_flags(const CommandLine& line) {
  if (line.has("external-table-dir") && !line.has("hive-import"))
    throw usage_error("--external-table-dir needs --hive-import");
  if (!uses_hive(line)) return;
  const std::string flag = line.has("hive-import") ? "hive-import" : "hcatalog-table";
  if (line.has("incremental")) {
    throw Error("unsupported_option", "--incremental with --{} is not supported", flag)
        .note("Hive cannot commit a position with the rows, so a failure could double them")
        .help("import into a --target-dir, and lay an external table over that folder");
  }
  for (const char* other : {"append", "as-avrodatafile", "hbase-table"})
    line.refuse_together(flag, other);
  for (const char* other : {"hive-import", "target-dir", "warehouse-dir", "export-dir"})
    line.refuse_together("hcatalog-table", other);
  line.refuse_together("hcatalog-table", "as-parquetfile");
  line.refuse_together("create-hcatalog-table", "drop-and-create-hcatalog-table");
  if (line.tool == "import-all-tables") {
    for (const char* one : {"hive-table", "hcatalog-table", "external-table-dir"}) {
      if (line.has(one)) throw usage_error(message("--{} would put all tables into one", one));
    }
    HiveOptions::of(line, "each");
  } else {
    HiveOptions::of(line, line.text("table"));
  }
}

void warn_of_idle_hive_flags(const CommandLine& line, const Session& session) {
  const auto warn = [&](std::initializer_list<const char*> flags, std::string_view when) {
    for (const char* flag : flags) {
      if (line.has(flag)) session.warn(kLogSource, message("--{} has no effect {}", flag, when));
    }
  };
  if (!line.has("hive-import")) {
    warn({"hive-table", "hive-database", "hive-overwrite", "create-hive-table"},
         "without --hive-import");
  }
  if (!line.has("hcatalog-table")) {
    warn({"hcatalog-database", "create-hcatalog-table", "drop-and-create-hcatalog-table",
          "hcatalog-storage-stanza", "hcatalog-external-table", "hcatalog-partition-keys",
          "hcatalog-partition-values"},
         "without --hcatalog-table");
  }
  if (!uses_hive(line)) {
    warn({"hive-partition-key", "hive-partition-value", "map-column-hive", "hs2-url"},
         "without --hive-import or --hcatalog-table");
  } else {
    warn({"enclosed-by", "optionally-enclosed-by", "escaped-by", "compress", "compression-codec"},
         "in Hive, where the table decides how its values are kept");
  }
}

}  // namespace decant::sqoop
