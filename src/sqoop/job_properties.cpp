#include "sqoop/job_properties.h"

#include <algorithm>

#include "db/credentials.h"
#include "sqoop/connection.h"
#include "sqoop/text_format.h"

namespace decant::sqoop {
namespace {

using Values = CommandLine::Values;

/// A property that holds a flag's value, or "true" or "false" for a switch.
struct Plain {
  std::string_view property;
  std::string_view flag;
  /// What Sqoop stores without the flag, if anything.
  std::string_view usual;
};

constexpr Plain kPlain[] = {
    {"db.connect.string", "connect"},
    {"db.username", "username"},
    {"db.password", "password"},
    {"db.password.file", "password-file"},
    {"db.password.alias", "password-alias"},
    {"jdbc.driver.class", "driver"},
    {"connection.manager", "connection-manager"},
    {"db.table", "table"},
    {"db.query", "query"},
    {"db.column.list", "columns"},
    {"db.where.clause", "where"},
    {"db.split.column", "split-by"},
    {"db.query.boundary", "boundary-query"},
    {"split.limit", "split-limit", "null"},
    {"mapreduce.num.mappers", "num-mappers", "4"},
    {"reset.onemapper", "autoreset-to-one-mapper"},
    {"direct.import", "direct"},
    {"import.fetch.size", "fetch-size", "null"},
    {"import.all_tables.exclude", "exclude-tables"},
    {"incremental.col", "check-column"},
    {"incremental.last.value", "last-value"},
    {"merge.key.col", "merge-key"},
    {"merge.old.path", "onto"},
    {"merge.new.path", "new-data"},
    {"hdfs.target.dir", "target-dir"},
    {"hdfs.warehouse.dir", "warehouse-dir"},
    {"hdfs.append.dir", "append"},
    {"hdfs.delete-target.dir", "delete-target-dir"},
    {"enable.compression", "compress"},
    {"compression.codec", "compression-codec"},
    {"null.string", "null-string"},
    {"null.non-string", "null-non-string"},
    {"input.null.string", "input-null-string"},
    {"input.null.non-string", "input-null-non-string"},
    {"export.source.dir", "export-dir"},
    {"export.update.col", "update-key"},
    {"db.export.staging.table", "staging-table"},
    {"db.clear.staging.table", "clear-staging-table"},
    {"db.export.call", "call"},
    {"db.batch", "batch"},
    {"verbose", "verbose"},
    {"hive.import", "hive-import"},
    {"hive.table.name", "hive-table"},
    {"hive.database.name", "hive-database"},
    {"hive.overwrite.table", "hive-overwrite"},
    {"hive.fail.table.exists", "create-hive-table"},
    {"hive.drop.delims", "hive-drop-import-delims"},
    {"hive.delims.replacement", "hive-delims-replacement"},
    {"hive.partition.key", "hive-partition-key"},
    {"hive.partition.value", "hive-partition-value"},
    {"hive.external.table.dir", "external-table-dir"},
    {"hs2.url", "hs2-url"},
    {"hs2.user", "hs2-user"},
    {"hs2.keytab", "hs2-keytab"},
    {"hcatalog.table.name", "hcatalog-table"},
    {"hcatalog.database.name", "hcatalog-database"},
    {"hcatalog.create.table", "create-hcatalog-table"},
    {"hcatalog.drop.and.create.table", "drop-and-create-hcatalog-table"},
    {"hcatalog.storage.stanza", "hcatalog-storage-stanza"},
    {"hcatalog.partition.keys", "hcatalog-partition-keys"},
    {"hcatalog.partition.values", "hcatalog-partition-values"},
    {"hbase.table", "hbase-table"},
    {"hbase.col.family", "column-family"},
    {"hbase.row.key.col", "hbase-row-key"},
    {"hbase.create.table", "hbase-create-table"},
    {"hbase.bulk.load.enabled", "hbase-bulkload"},
    {"accumulo.table", "accumulo-table"},
};

/// A property with a word for each flag, or value of a flag. The first has no flag: it is the
/// usual.
struct Choice {
  std::string_view property;
  std::string_view word;
  std::string_view flag;
  std::string_view value;
};

constexpr Choice kChoices[] = {
    {"incremental.mode", "None"},
    {"incremental.mode", "AppendRows", "incremental", "append"},
    {"incremental.mode", "DateLastModified", "incremental", "lastmodified"},
    {"hdfs.file.format", "TextFile"},
    {"hdfs.file.format", "AvroDataFile", "as-avrodatafile"},
    {"hdfs.file.format", "ParquetFile", "as-parquetfile"},
    {"hdfs.file.format", "SequenceFile", "as-sequencefile"},
    {"hdfs.file.format", "BinaryFile", "as-binaryfile"},
    {"hbase.null.incremental.mode", "Ignore", "hbase-null-incremental-mode", "ignore"},
    {"hbase.null.incremental.mode", "Delete", "hbase-null-incremental-mode", "delete"},
    {"export.new.update", "UpdateOnly"},
    {"export.new.update", "AllowInsert", "update-mode", "allowinsert"},
};

/// Properties that are a prefix and a column's name.
constexpr std::pair<std::string_view, std::string_view> kMappings[] = {
    {"map.column.java.", "map-column-java"}, {"map.column.hive.", "map-column-hive"}};

/// Sqoop and Hadoop put these into every job.
constexpr std::string_view kOwnSettings[] = {"sqoop.oracle.escaping.disabled",
                                             "sqoop.job.storage.implementations",
                                             "mapreduce.client.genericoptionsparser.used"};

bool is_switch(std::string_view flag) { return find_flag(flag, ~0U)->value.empty(); }

std::string text_at(const Values& values, std::string_view name) {
  const auto found = values.find(name);
  return found != values.end() ? found->second : "";
}

Values starting_with(const Values& values, std::string_view prefix) {
  Values found;
  for (const auto& [name, value] : values) {
    if (name.starts_with(prefix)) found[name.substr(prefix.size())] = value;
  }
  return found;
}

void show_delimiters(const TextFormat& format, const std::string& prefix, Values& properties) {
  properties[prefix + "field"] = std::to_string(format.field);
  properties[prefix + "record"] = std::to_string(format.record);
  properties[prefix + "enclose"] = std::to_string(format.enclose);
  properties[prefix + "escape"] = std::to_string(format.escape);
  properties[prefix + "enclose.required"] = format.always_enclose ? "true" : "false";
}

/// `codes` are decimal character codes. Those that are 0, or as in `usual`, need no flag.
void read_delimiters(const Values& codes, const std::string& prefix, const TextFormat& usual,
                     Values& flags) {
  const auto read = [&](const char* property, const char* flag, char usual_code) {
    const int64_t code = parse_integer(text_at(codes, property)).value_or(0);
    if (code != 0 && code != usual_code) flags[prefix + flag] = message("\\0x{:02x}", code);
  };
  const bool is_required = text_at(codes, "enclose.required") == "true";
  read("field", "fields-terminated-by", usual.field);
  read("record", "lines-terminated-by", usual.record);
  read("enclose", is_required ? "enclosed-by" : "optionally-enclosed-by", 0);
  read("escape", "escaped-by", 0);
}

void read_choices(const Values& options, Values& flags) {
  for (const auto& [name, word] : options) {
    if (std::ranges::count(kChoices, name, &Choice::property) == 0) continue;
    const auto choice = std::ranges::find_if(
        kChoices, [&](const Choice& each) { return each.property == name && each.word == word; });
    if (choice == std::end(kChoices))
      throw Error("bad_metastore", "{} is {}, which Sqoop 1.4 does not write", name,
                  quoted_value(word));
    if (!choice->flag.empty()) flags.emplace(choice->flag, choice->value);
  }
}

}  // namespace

Values properties_of(const CommandLine& line) {
  Values properties;
  for (const auto& [property, flag, usual] : kPlain) {
    if (is_switch(flag)) {
      properties.emplace(property, line.has(flag) ? "true" : "false");
    } else if (line.has(flag) || !usual.empty()) {
      properties.emplace(property, line.value(flag).value_or(std::string(usual)));
    }
  }
  for (const auto& [property, word, flag, value] : kChoices) {
    if (flag.empty() || line.value(flag) == value) properties[std::string(property)] = word;
  }
  for (const auto& [prefix, flag] : kMappings) {
    for (const std::string& mapping : split(line.text(flag), ",")) {
      const Words parts = split(mapping, "=");
      if (parts.size() == 2) properties[std::string(prefix) + parts[0]] = parts[1];
    }
  }
  for (size_t i = 0; i < line.extras.size(); ++i)
    properties[message("tool.arguments.{}", i)] = line.extras[i];
  show_delimiters(TextFormat::for_output(line), "codegen.output.delimiters.", properties);
  show_delimiters(TextFormat::for_input(line), "codegen.input.delimiters.", properties);
  if (line.text("incremental") == "append") properties["hdfs.append.dir"] = "true";
  if (line.has("connect"))
    properties["db.connect.string"] = db::strip_passwords(line.text("connect")).url;
  if (line.has("hs2-url")) properties["hs2.url"] = db::strip_passwords(line.text("hs2-url")).url;
  if (line.has("password")) properties["db.password"] = "********";
  return properties;
}

CommandLine line_of(const StoredJob& job) {
  CommandLine line{.tool = job.tool, .properties = job.settings};
  Values& flags = line.flags;
  for (const std::string_view name : kOwnSettings) line.properties.erase(std::string(name));
  for (const auto& [property, flag, usual] : kPlain) {
    const auto found = job.options.find(property);
    if (found == job.options.end() || (!usual.empty() && found->second == usual)) continue;
    if (!is_switch(flag)) flags.emplace(flag, found->second);
    if (is_switch(flag) && found->second == "true") flags.emplace(flag, "");
  }
  read_choices(job.options, flags);
  for (const auto& [prefix, flag] : kMappings) {
    Words mappings;
    for (const auto& [column, type] : starting_with(job.options, prefix))
      mappings.push_back(message("{}={}", column, type));
    if (!mappings.empty()) flags.emplace(flag, join(mappings, ","));
  }
  while (job.options.contains(message("tool.arguments.{}", line.extras.size())))
    line.extras.push_back(job.options.at(message("tool.arguments.{}", line.extras.size())));
  read_delimiters(starting_with(job.options, "codegen.output.delimiters."), "", {}, flags);
  read_delimiters(starting_with(job.options, "codegen.input.delimiters."), "input-",
                  {.field = 0, .record = 0}, flags);
  const Values parameters = starting_with(job.options, "db.connect.params.");
  if (!parameters.empty())
    flags["connect"] = with_parameters(flags["connect"], {parameters.begin(), parameters.end()});
  return line;
}

}  // namespace decant::sqoop
