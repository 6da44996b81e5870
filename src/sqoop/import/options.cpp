#include "sqoop/import/options.h"

#include "copy/spec_words.h"
#include "sqoop/connection.h"
#include "sqoop/hadoop.h"
#include "sqoop/hive/options.h"
#include "sqoop/import/hbase_target.h"

namespace decant::sqoop {
namespace {

using files::Compression;

constexpr std::pair<std::string_view, Compression> kCodecs[] = {
    {"none", Compression::None},          {"uncompressed", Compression::None},
    {"gzip", Compression::Gzip},          {"bzip2", Compression::Bzip2},
    {"deflate", Compression::Zlib},       {"default", Compression::Zlib},
    {"snappy", Compression::HadoopSnappy}};

/// From "snappy" or "org.apache.hadoop.io.compress.SnappyCodec".
Compression codec_named(const std::string& written) {
  const std::string name =
      replace_all(to_lower(written.substr(written.rfind('.') + 1)), "codec", "");
  for (const auto& [each, codec] : kCodecs) {
    if (name == each) return codec;
  }
  throw Error("unsupported_option", "--compression-codec {} is not supported", written)
      .help("use gzip, bzip2, snappy or deflate");
}

FileOptions file_options(const CommandLine& line) {
  line.refuse_together("as-textfile", "as-avrodatafile");
  line.refuse_together("as-textfile", "as-parquetfile");
  line.refuse_together("as-avrodatafile", "as-parquetfile");
  FileOptions options{.text = TextFormat::for_output(line)};
  if (line.has("as-avrodatafile")) options.kind = FileKind::Avro;
  if (line.has("as-parquetfile")) options.kind = FileKind::Parquet;
  const std::string hadoop = "mapreduce.output.fileoutputformat.compress";
  if (line.has("compression-codec")) {
    options.codec = codec_named(line.text("compression-codec"));
  } else if (line.has("compress")) {
    if (options.kind != FileKind::Parquet) options.codec = Compression::Gzip;
  } else if (options.kind == FileKind::Text && is_set(line, hadoop)) {
    options.codec = codec_named(setting(line, hadoop + ".codec").value_or("default"));
  }
  if (options.kind == FileKind::Parquet && options.codec == Compression::Bzip2)
    throw usage_error("Parquet has no bzip2").help("use --compression-codec snappy or gzip");
  return options;
}

ValueOptions value_options(const CommandLine& line, FileKind kind) {
  ValueOptions options;
  for (const std::string& pair : copy::names_in(line.text("map-column-java"))) {
    const size_t equals = pair.rfind('=');
    if (equals == std::string::npos) throw usage_error("--map-column-java takes COLUMN=TYPE,...");
    options.java_types.emplace_back(trim(pair.substr(0, equals)), trim(pair.substr(equals + 1)));
  }
  line.refuse_together("hive-drop-import-delims", "hive-delims-replacement");
  options.hive_replacement = line.value("hive-delims-replacement");
  if (line.has("hive-drop-import-delims")) options.hive_replacement = "";
  options.plain_decimals = is_set(line, "sqoop.bigdecimal.format.string", true);
  options.typed_decimals =
      kind != FileKind::Text && is_set(line, message("sqoop.{}.logical_types.decimal.enable",
                                                     kind == FileKind::Avro ? "avro" : "parquet"));
  const auto size = [&](const std::string& name) {
    const auto text = setting(line, "sqoop.avro.logical_types.decimal.default." + name);
    return static_cast<int>(parse_integer(text.value_or("0")).value_or(0));
  };
  options.default_precision = size("precision");
  options.default_scale = size("scale");
  return options;
}

void read_incremental(const CommandLine& line, ImportOptions& options) {
  if (!line.has("incremental")) {
    if (line.has("check-column")) throw usage_error("--check-column needs --incremental");
    return;
  }
  const std::string mode = line.text("incremental");
  if (mode != "append" && mode != "lastmodified")
    throw usage_error("--incremental takes append or lastmodified");
  if (line.text("check-column").empty()) throw usage_error("--incremental needs --check-column");
  options.incremental = mode == "append" ? Incremental::Append : Incremental::LastModified;
  options.check_column = line.text("check-column");
  options.last_value = trim(line.text("last-value"));
  options.appends |= options.incremental == Incremental::Append;
  if (!options.appends) options.merge_key = line.text("merge-key");
}

void check_source(const CommandLine& line, const ImportOptions& options) {
  if (line.tool != "import") return;
  line.refuse_together("table", "query");
  if (options.table.empty() && options.query.empty())
    throw usage_error(
        "--table or --query is required for import. (Or use sqoop import-all-tables.)");
  if (options.query.empty()) return;
  if (options.query.find(kConditions) == std::string::npos) {
    throw usage_error("the query must contain '$CONDITIONS' in its WHERE clause")
        .help("inside double quotes, the shell needs \\$CONDITIONS");
  }
  if (!line.has("target-dir") && !line.has("hbase-table") && !uses_hive(line))
    throw usage_error("--query needs --target-dir");
  if (options.mappers > 1 && options.split_by.empty() && !options.resets_to_one_mapper)
    throw usage_error("--query needs --split-by, or -m 1");
}

}  // namespace

ImportOptions ImportOptions::of(const CommandLine& line) {
  line.required("connect");
  line.refuse_together("target-dir", "warehouse-dir");
  line.refuse_together("delete-target-dir", "append");
  line.refuse_together("delete-target-dir", "incremental");
  line.refuse_together("autoreset-to-one-mapper", "split-by");
  line.refuse_together("validate", "incremental");
  for (const char* flag : {"target-dir", "warehouse-dir"}) {
    if (line.has(flag) && line.text(flag).empty())
      throw usage_error(message("--{} is empty", flag));
  }
  ImportOptions options{
      .table = line.text("table"),
      .schema = schema_of(line),
      .query = line.text("query"),
      .is_one_of_all = line.tool != "import",
      .columns = copy::names_in(line.text("columns")),
      .where = line.text("where"),
      .mappers = std::max<int64_t>(1, line.number("num-mappers").value_or(4)),
      .resets_to_one_mapper = line.has("autoreset-to-one-mapper"),
      .split_by = line.text("split-by"),
      .boundary_query = line.text("boundary-query"),
      .split_limit = line.number("split-limit").value_or(0),
      .appends = line.has("append"),
      .deletes_target = line.has("delete-target-dir"),
      .validates = line.has("validate"),
      .files = file_options(line),
      .base_name = setting(line, "mapreduce.output.basename").value_or("part"),
      .class_name = line.text("class-name"),
  };
  options.values = value_options(line, options.files.kind);
  if (options.mappers > kMostParts)
    throw usage_error(message("-m takes at most {}", with_commas(kMostParts)));
  if (options.base_name.find('/') != std::string::npos)
    throw usage_error("mapreduce.output.basename cannot hold a slash");
  read_incremental(line, options);
  check_source(line, options);
  check_hive_flags(line);
  check_hbase_flags(line);
  return options;
}

}  // namespace decant::sqoop
