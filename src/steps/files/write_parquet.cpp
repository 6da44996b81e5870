#include "base/cancellation.h"
#include "base/wire.h"
#include "files/file_system.h"
#include "files/parquet/parquet_writer.h"
#include "sdk/partitioning.h"
#include "spill/spill_file.h"
#include "steps/files/output_name.h"
#include "steps/files/parquet_field.h"

namespace decant {
namespace {

using files::Compression;

constexpr Choice kCompressions[] = {
    {Compression::Snappy, "snappy", "SNAPPY"},
    {Compression::Gzip, "gzip", "GZIP"},
    {Compression::None, "none", "NONE"},
};

struct WriteParquetOptions {
  OutputName name;
  std::vector<ParquetFieldOptions> fields;
  Compression compression = Compression::Snappy;
  bool overwrite = true;
  bool one_file = false;
};

void declare(WriteParquetOptions& parquet, Options& options) {
  options.text(parquet.name.file, "file")
      .xml("filename")
      .role(Role::Path)
      .injected("FILENAME")
      .help("The file to write.");
  options.list(parquet.fields, "fields", declare_parquet_field)
      .xml("fields/field")
      .help("By default all, each in a type that holds its values exactly.");
  options.choice(parquet.compression, "compression", kCompressions)
      .absent("NONE")
      .injected("COMPRESSION")
      .help("How its pages are packed.");
  options.flag(parquet.overwrite, "overwrite")
      .xml("overrideOutput")
      .injected("OVERRIDE_OUTPUT")
      .help("Otherwise it is an error if the file is there.");
  options.text(parquet.name.extension, "extension")
      .injected("EXTENSION")
      .help("Ends the name, after a dot, unless it does already.");
  options.flag(parquet.name.date, "date_in_name")
      .xml("dateInFilename")
      .injected("INC_DATE_IN_FILENAME")
      .help("Adds _yyyyMMdd.");
  options.flag(parquet.name.time, "time_in_name")
      .xml("timeInFilename")
      .injected("INC_TIME_IN_FILENAME")
      .help("Adds _HHmmss.");
  options.text(parquet.name.time_format, "time_format_in_name")
      .xml("dateTimeFormat")
      .injected("DATE_FORMAT")
      .help("A date pattern to add in place of those two.");
  options.flag(parquet.one_file, "one_file")
      .yaml_only()
      .help("With `--spark`, the driver writes one file, instead of each task a part in a folder.");
  options.passes_over("parquetVersion|enableDictionary|dictPageSize|rowGroupSize|dataPageSize");
}

std::string path_of(const WriteParquetOptions& parquet, const BindContext& context) {
  OutputName name = parquet.name;
  name.check(context);
  const std::string stamp = name.stamp(context);
  if (stamp.empty() && context.resolve(name.file).ends_with("." + context.resolve(name.extension)))
    name.extension = {};
  return name.path(context, stamp);
}

Error is_there(const std::string& path) {
  return Error("io", "{} is there already", path).help("remove it, or set \"overwrite\"");
}

/// A file begins with the types of its columns, so the rows wait on disk until all have been seen.
class WriteParquet : public Step {
 public:
  WriteParquet(const WriteParquetOptions& parquet, const PartFile& file, const BindContext& context)
      : parquet_(parquet), path_(file.path), needs_(file.needs) {
    const Schema& input = *context.input();
    std::vector<ParquetFieldOptions> listed = parquet.fields;
    for (size_t index = 0; parquet.fields.empty() && index < input.size(); ++index)
      listed.push_back({input[index].name});
    for (const ParquetFieldOptions& field : listed) {
      const bool is_unknown = context.input_was_empty() && !input.find(field.name);
      places_.push_back(is_unknown ? 0 : input.index(field.name));
      fields_.emplace_back(field, is_unknown ? Field{field.name} : input[places_.back()],
                           context.conventions());
    }
    if (file.settled.empty()) return;
    const auto traits = from_wire<std::vector<ValueTraits>>(file.settled);
    for (size_t index = 0; index < std::min(traits.size(), fields_.size()); ++index)
      fields_[index].make_room_for(traits[index]);
  }

  void consume(const Batch& batch, StepContext& context) override {
    std::vector<Column> columns;
    columns.reserve(fields_.size());
    for (size_t index = 0; index < fields_.size(); ++index)
      columns.push_back(fields_[index].convert(batch.column(places_[index])));
    waiting_.push(batch_of(std::move(columns), batch.rows(), converted_));
    context.count({.output = batch.rows()});
    context.emit(batch);
  }

  void finish(StepContext& context) override try {
    if (!parquet_.overwrite && context.staging().will_exist(path_)) throw is_there(path_);
    if (needs_ != nullptr) {
      std::vector<ValueTraits> traits;
      traits.reserve(fields_.size());
      for (const ParquetField& field : fields_) traits.push_back(field.deciding_traits());
      *needs_ = to_wire(traits);
    }
    std::vector<files::StoredColumn> stored;
    stored.reserve(fields_.size());
    for (const ParquetField& field : fields_) stored.push_back(field.column());
    const auto sink = context.staging().open(path_, files::Staging::Mode::Replace, true);
    files::ParquetWriter writer(*sink, stored, {}, parquet_.compression);
    uint64_t rows_before = 0;
    while (const auto batch = waiting_.pop()) {
      throw_if_stopped(context.stop());
      std::vector<Column> columns;
      columns.reserve(fields_.size());
      for (const ParquetField& field : fields_)
        columns.push_back(field.stored(batch->column(columns.size())));
      writer.write(batch_of(std::move(columns), batch->rows(), stored_), rows_before);
      rows_before += batch->rows();
    }
    writer.finish();
    sink->close();
  } catch (Error& error) {
    error.at({path_});
    throw;
  }

 private:
  static Batch batch_of(std::vector<Column> columns, size_t rows, SchemaPtr& schema) {
    if (!schema) {
      std::vector<Field> fields;
      fields.reserve(columns.size());
      for (const Column& column : columns) fields.push_back({.type = column.type()});
      schema = share(Schema(std::move(fields)));
    }
    return {schema, std::move(columns), rows};
  }

  WriteParquetOptions parquet_;
  std::string path_;
  std::string* needs_;
  std::vector<size_t> places_;
  std::vector<ParquetField> fields_;
  SpillFile waiting_;
  SchemaPtr converted_;
  SchemaPtr stored_;
};

Bound bind(const WriteParquetOptions& parquet, BindContext& context) {
  return {context.input(),
          std::make_unique<WriteParquet>(parquet, PartFile{path_of(parquet, context)}, context)};
}

std::string settle(const std::vector<std::string>& needs) {
  std::vector<ValueTraits> all;
  for (const std::string& text : needs) {
    const auto more = from_wire<std::vector<ValueTraits>>(text);
    all.resize(more.size());
    for (size_t index = 0; index < more.size(); ++index) all[index].add(more[index]);
  }
  return to_wire(all);
}

Partitioning partitioning(const WriteParquetOptions& parquet, const Scope& /*scope*/) {
  if (parquet.one_file) return Partitioning::single("it asks for one file");
  return {
      .kind = Partitioning::Kind::Writes,
      .folder =
          [&](const BindContext& context) {
            std::string path = path_of(parquet, context);
            if (!parquet.overwrite && files::file_system_of(path).info(path)) throw is_there(path);
            return path;
          },
      .write_part = [&](BindContext& context, const PartFile& part) -> Bound {
        return {context.input(), std::make_unique<WriteParquet>(parquet, part, context)};
      },
      .settle = settle,
  };
}

void describe(StepSpec<WriteParquetOptions>& step) {
  step.name = "write_parquet";
  step.kettle = "ParquetOutput";
  step.family = "Files";
  step.summary = "Writes rows to a Parquet file.";
  step.example = "- write_parquet: out/orders.parquet";
  step.side_effects = true;
  step.rehearses = true;
  step.implement(declare, bind);
  step.partitioned_by(partitioning);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
