#include "base/cancellation.h"
#include "base/wire.h"
#include "files/parquet/parquet_reader.h"
#include "sdk/partitioning.h"
#include "steps/added_field.h"
#include "steps/files/file_facts.h"
#include "steps/files/file_parts.h"
#include "steps/files/input_files.h"
#include "steps/files/text_options.h"
#include "values/calendar.h"
#include "values/instants.h"

namespace decant {
namespace {

using Kind = files::StoredType::Kind;

struct ReadParquetOptions {
  struct Field {
    std::string name;
    std::string column;
    TypeOrNone type = TypeOrNone::None;
    std::string format;
  };

  std::vector<FileChoice> files;
  std::vector<Field> fields;
  bool allow_empty_folder = false;
};

void declare_field(ReadParquetOptions::Field& field, Options& options) {
  options.text(field.name, "name").required().injected("FIELD_NAME").help("The field's name.");
  options.text(field.column, "column")
      .xml("path")
      .injected("FIELD_PATH")
      .help("The file's column, if it has another name.");
  options.choice(field.type, "type", kTypeOrNoneChoices)
      .injected("FIELD_TYPE")
      .help("What to convert it to.");
  options.text(field.format, "format").help("A Java pattern for that conversion.");
  options.passes_over("parquet_type");
}

void declare(ReadParquetOptions& parquet, Options& options) {
  options.list(parquet.files, "files", declare_file_choice)
      .xml("file")
      .side_by_side()
      .help(
          "The files, or folders of them. In a folder, names that start with _ or . are not data.");
  options.list(parquet.fields, "fields", declare_field)
      .xml("fields/field")
      .help("By default, every column.");
  options.flag(parquet.allow_empty_folder, "allow_empty_folder")
      .xml("ignore_empty_folder")
      .help("Finding no file is no error.");
  options.passes_over("passing_through_fields|file/environment");
}

/// A file keeps a date, or a time without a zone, as if it were in UTC.
Column on_local_clock(const Column& times, const Zone& zone) {
  ColumnBuilder moved(times.type(), times.size());
  for (size_t row = 0; row < times.size(); ++row) {
    Timestamp time = instant_at(times, row);
    if (time > files::kStartOfTime && time < files::kEndOfTime)
      time.seconds = zone.from_local(time.seconds);
    if (times.is_null(row)) {
      moved.append_null();
    } else {
      append_instant(time, moved);
    }
  }
  return moved.finish();
}

std::vector<files::FileInfo> data_files(const ReadParquetOptions& parquet, const Scope& context) {
  InputFiles input = find_input_files(parquet.files, context);
  for (const InputFiles::Missing& missing : input.missing) {
    if (!missing.exists || !parquet.allow_empty_folder) throw Error(missing.error);
  }
  std::erase_if(input.found, [&](const files::FileInfo& file) {
    const auto names_it = [&](const FileChoice& choice) {
      return files::FileInfo{context.path(choice.path)}.name() == file.name();
    };
    return file.name().find_first_of("_.") == 0 && std::ranges::none_of(parquet.files, names_it);
  });
  if (input.found.empty() && !parquet.allow_empty_folder)
    throw Error("missing_file", "there is no Parquet file to read");
  return std::move(input.found);
}

class ReadParquet : public Step {
 public:
  explicit ReadParquet(ReadParquetOptions parquet)
      : parquet_(std::move(parquet)), reads_all_(parquet_.fields.empty()) {}

  void finish(StepContext& context) override {
    read_all("", data_files(parquet_, context), context);
  }

  /// A task reads only some of the files, so it is told the `first` of all, which gives the fields.
  void read_all(const std::string& first, const std::vector<files::FileInfo>& found,
                StepContext& context) {
    if (!first.empty()) {
      const files::ParquetReader reader(first);
      set_fields(reader, places_in(reader), context);
    }
    for (const files::FileInfo& file : found) {
      try {
        read(file.path, context);
      } catch (Error& error) {
        error.at({file.path});
        throw;
      }
    }
    context.emit(output_ ? Batch(output_) : Batch());
  }

 private:
  std::vector<size_t> places_in(const files::ParquetReader& reader) {
    std::vector<Field> columns;
    for (const files::ParquetColumn& column : reader.columns()) {
      columns.push_back({column.name});
      if (reads_all_ && !output_) parquet_.fields.push_back({column.name});
    }
    if (reads_all_ && columns.size() > parquet_.fields.size()) {
      throw Error("bad_header", "this file has columns that the first one lacks")
          .help("list the \"fields\" to read");
    }
    const Schema names(columns);
    std::vector<size_t> places;
    for (const auto& field : parquet_.fields) {
      const std::string& name = field.column.empty() ? field.name : field.column;
      const auto exact = std::ranges::find(columns, name, &Field::name);
      places.push_back(exact != columns.end() ? exact - columns.begin() : names.index(name));
      reader.check_readable(places.back());
    }
    return places;
  }

  void set_fields(const files::ParquetReader& reader, const std::vector<size_t>& places,
                  const Scope& scope) {
    Schema schema;
    for (size_t index = 0; index < places.size(); ++index) {
      const files::StoredType stored = reader.columns()[places[index]].type;
      Field field = added_field(parquet_.fields[index].name,
                                type_or(parquet_.fields[index].type, stored.type()), scope);
      if (stored.kind == Kind::Instant && field.type == Type::Timestamp)
        field.native_type = "timestamptz";
      schema.add(std::move(field));
    }
    output_ = share(std::move(schema));
  }

  Converter converter_for(size_t index, const files::ParquetColumn& column,
                          const Conventions& conventions) const {
    const auto& listed = parquet_.fields[index];
    const Type type = (*output_)[index].type;
    if (listed.type == TypeOrNone::None && column.type.type() != type) {
      throw Error("bad_value", "column \"{}\" is a {} here, and a {} in the first file",
                  column.name, type_name(column.type.type()), type_name(type))
          .help("list it in \"fields\" with the \"type\" that it should have");
    }
    return {{listed.name, column.type.type(), {.mask = listed.format}}, type, conventions};
  }

  void read(const std::string& path, StepContext& context) {
    const files::ParquetReader reader(path);
    const std::vector<size_t> places = places_in(reader);
    if (!output_) set_fields(reader, places, context);
    std::vector<Converter> converters;
    converters.reserve(places.size());
    for (const size_t place : places)
      converters.push_back(
          converter_for(converters.size(), reader.columns()[place], context.conventions()));
    const Zone zone(context.conventions().zone);
    uint64_t rows_before = 0;
    reader.read(places, context.batch_rows(), [&](std::vector<Column> columns, size_t rows) {
      throw_if_stopped(context.stop());
      Rejections rejections;
      for (size_t index = 0; index < columns.size(); ++index) {
        const files::ParquetColumn& stored = reader.columns()[places[index]];
        Column& values = columns[index];
        if (stored.type.kind == Kind::Text)
          files::check_utf8(values, files::refusal_by_row(stored.name, rows_before));
        if (stored.type.kind == Kind::Date || stored.type.kind == Kind::Timestamp)
          values = on_local_clock(values, zone);
        values = converters[index].convert(values, rejections);
      }
      keep_first_of_each_row(rejections);
      rows_before += rows;
      context.count({.input = rows});
      emit_rows({output_, std::move(columns), rows}, rejections, context);
    });
  }

  ReadParquetOptions parquet_;
  bool reads_all_;
  SchemaPtr output_;
};

Bound bind(const ReadParquetOptions& parquet, BindContext& context) {
  if (parquet.files.empty())
    throw Error("missing_option", "no file is given").help("set \"files\"");
  check_file_choices(parquet.files, context);
  return {nullptr, std::make_unique<ReadParquet>(parquet)};
}

Partitioning partitioning(const ReadParquetOptions& parquet, const Scope& /*scope*/) {
  return {
      .kind = Partitioning::Kind::Reads,
      .paths = [&](const Scope& scope) { return chosen_paths(parquet.files, scope); },
      .cut =
          [&](StepContext& context, const Portions& portions, int /*attempt*/) {
            bind(parquet, context);
            const std::vector<files::FileInfo> found = data_files(parquet, context);
            const std::string first = found.empty() ? "" : found[0].path;
            std::vector<std::string> tasks = divide_files(found, {}, portions);
            for (std::string& task : tasks) task = to_wire(std::pair(first, task));
            return tasks;
          },
      .read_part =
          [&](BindContext& /*context*/, const std::string& part) {
            return produce(nullptr, [&parquet, part](StepContext& context) {
              const auto [first, task] = from_wire<std::pair<std::string, std::string>>(part);
              std::vector<files::FileInfo> found;
              for (const FilePart& each : TaskFiles::from_text(task).parts) {
                each.check_same();
                found.push_back(each.file);
              }
              ReadParquet(parquet).read_all(first, found, context);
            });
          },
  };
}

void describe(StepSpec<ReadParquetOptions>& step) {
  step.name = "read_parquet";
  step.kettle = "ParquetInput";
  step.family = "Files";
  step.summary = "Reads Parquet files.";
  step.example = "- read_parquet: lake/orders";
  step.source = true;
  step.implement(declare, bind);
  step.partitioned_by(partitioning);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
