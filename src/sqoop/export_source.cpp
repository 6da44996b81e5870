#include "sqoop/export_source.h"

#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "base/cancellation.h"
#include "files/avro/avro_reader.h"
#include "files/file_system.h"
#include "files/parquet/parquet_reader.h"
#include "files/paths.h"
#include "sqoop/text_records.h"

namespace decant::sqoop {
namespace {

bool is_hidden(const files::FileInfo& file) {
  return file.name().starts_with('_') || file.name().starts_with('.');
}

/// "a{b,c}" gives "ab" and "ac".
Words without_braces(const std::string& pattern) {
  const size_t end = pattern.find('}');
  const size_t start = pattern.rfind('{', end);
  if (end == std::string::npos || start == std::string::npos) return {pattern};
  std::set<std::string> patterns;
  for (const std::string& choice : split(pattern.substr(start + 1, end - start - 1), ",")) {
    const Words more = without_braces(pattern.substr(0, start) + choice + pattern.substr(end + 1));
    patterns.insert(more.begin(), more.end());
  }
  return {patterns.begin(), patterns.end()};
}

/// Of an absolute pattern without braces.
Words plain_matches_of(const std::string& pattern) {
  const files::FileSystem& disk = files::file_system_of(pattern);
  if (pattern.find_first_of("*?[", files::origin_of(pattern).size()) == std::string::npos) {
    return disk.info(pattern) ? Words{pattern} : Words();
  }
  const std::string name = files::name_of(pattern);
  Words matches;
  for (const std::string& folder : plain_matches_of(files::parent_of(pattern))) {
    if (const auto found = disk.info(folder); !found || !found->is_folder) continue;
    for (const files::FileInfo& file : disk.list(folder)) {
      if (fnmatch(name.c_str(), file.name().c_str(), FNM_PERIOD) == 0) matches.push_back(file.path);
    }
  }
  return matches;
}

Words matches_of(const std::string& pattern) {
  Words matches;
  for (const std::string& plain : without_braces(pattern)) {
    std::ranges::copy(plain_matches_of(plain), std::back_inserter(matches));
  }
  return matches;
}

void add_folder(const std::string& folder, Words& paths) {
  for (const files::FileInfo& file : files::file_system_of(folder).list(folder)) {
    if (is_hidden(file)) continue;
    if (file.is_folder) {
      throw Error("nested_folder", "{} is a folder, whose rows would be left out", file.path)
          .help(
              message("to export the files of all such folders, give --export-dir '{}/*'", folder));
    }
    paths.push_back(file.path);
  }
}

/// Sqoop makes a column's name fit for Java and Avro, so "Unit price" is stored as "Unit_price".
std::string plain_name(std::string_view name) {
  std::string plain = to_lower(name);
  std::ranges::replace_if(
      plain, [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0; }, '_');
  return plain.substr(std::min(plain.find_first_not_of('_'), plain.size()));
}

size_t field_for(const std::string& column, const Words& fields, const std::string& path) {
  auto found = std::ranges::find(fields, column);
  if (found == fields.end()) found = std::ranges::find(fields, plain_name(column), plain_name);
  if (found != fields.end()) return found - fields.begin();
  throw Error("unknown_column", "the file has no field for the column \"{}\"", column)
      .at({path})
      .note("its fields are " + join(fields, ", "))
      .help("name the columns to fill with --columns");
}

class FileSource final : public copy::Source {
 public:
  FileSource(ExportInput input, RowOrigins& origins) : input_(std::move(input)), origins_(origins) {
    for (const ExportColumn& column : input_.columns)
      shape_.columns.push_back({column.field().name, column.field()});
    schema_ = shape_.schema();
  }

  std::string display() const override { return counted(input_.files.size(), "file"); }
  Words tables() override { return {}; }
  copy::TableShape describe(const copy::TableSpec& /*table*/) override { return shape_; }
  bool take_snapshot() override { return false; }

  /// One part, since of two records with one key the later must win.
  std::vector<copy::Part> parts(const copy::TableSpec& /*table*/, const copy::TableShape& /*shape*/,
                                int /*most*/) override {
    return {[this](const copy::Receiver& receive, const std::stop_token& stop) {
      for (const std::string& path : input_.files) {
        throw_if_stopped(stop);
        origins_.add(rows_, {path, 1});
        read_file(path, receive);
      }
    }};
  }

 private:
  void read_file(const std::string& path, const copy::Receiver& receive) {
    Bytes start;
    files::file_system_of(path).open(path)->append_to(start, 5);
    if (start.view() == "PAR1\x15") return read_parquet(path, receive);
    if (start.view().starts_with("Obj\x01")) return read_avro(path, receive);
    if (start.view().starts_with("SEQ\x06"))
      throw Error("unsupported_format", "SequenceFiles cannot be read").at({path});
    read_text(path, receive);
  }

  void read_text(const std::string& path, const copy::Receiver& receive) {
    TextRecordReader reader(path, input_.format, input_.columns.size(), input_.batch_rows);
    if (input_.has_chosen_columns) reader.drop_surplus_fields();
    while (const std::optional<TextRecords> records = reader.next()) {
      for (const auto& [row, line] : records->line_jumps) origins_.add(rows_ + row, {path, line});
      hand_over(records->rows, receive, [&](size_t i, const files::Refusal& refuse) {
        return input_.columns[i].from_text(records->fields[i], records->enclosed_markers[i],
                                           input_.format, refuse);
      });
    }
  }

  /// The index of each column's field.
  template <typename Stored>
  std::vector<size_t> fields_among(const std::vector<Stored>& fields,
                                   const std::string& path) const {
    Words names;
    names.reserve(fields.size());
    for (const files::StoredColumn& field : fields) names.push_back(field.name);
    std::vector<size_t> indexes;
    indexes.reserve(schema_->size());
    for (const Field& column : *schema_) indexes.push_back(field_for(column.name, names, path));
    return indexes;
  }

  void read_avro(const std::string& path, const copy::Receiver& receive) {
    files::AvroReader reader(path);
    const std::vector<size_t> indexes = fields_among(reader.columns(), path);
    reader.read(input_.batch_rows, [&](const std::vector<Column>& values, size_t rows) {
      hand_over(rows, receive, [&](size_t i, const files::Refusal& refuse) {
        const size_t field = indexes[i];
        return input_.columns[i].from_stored(values[field], reader.columns()[field].type, refuse);
      });
    });
  }

  void read_parquet(const std::string& path, const copy::Receiver& receive) {
    const files::ParquetReader reader(path);
    const std::vector<size_t> indexes = fields_among(reader.columns(), path);
    for (const size_t index : indexes) reader.check_readable(index);
    reader.read(indexes, input_.batch_rows, [&](const std::vector<Column>& values, size_t rows) {
      hand_over(rows, receive, [&](size_t i, const files::Refusal& refuse) {
        return input_.columns[i].from_stored(values[i], reader.columns()[indexes[i]].type, refuse);
      });
    });
  }

  void hand_over(size_t rows, const copy::Receiver& receive,
                 const std::function<Column(size_t, const files::Refusal&)>& convert) {
    std::vector<Column> columns;
    columns.reserve(schema_->size());
    for (size_t i = 0; i < schema_->size(); ++i) {
      columns.push_back(convert(i, [&](size_t row, const std::string& problem) {
        return Error("bad_value", "{}", problem)
            .at(origins_.of(rows_ + row))
            .field((*schema_)[i].name);
      }));
    }
    rows_ += rows;
    receive(Batch(schema_, std::move(columns), rows));
  }

  ExportInput input_;
  RowOrigins& origins_;
  copy::TableShape shape_;
  SchemaPtr schema_;
  uint64_t rows_ = 0;
};

}  // namespace

Words files_to_export(const std::string& path) {
  const files::FileSystem& disk = files::file_system_of(path);
  const bool is_pattern = !disk.info(path);
  const Words named = is_pattern ? matches_of(path) : Words{path};
  if (named.empty()) throw Error("no_file", "Input path does not exist: {}", path);
  Words paths;
  for (const std::string& each : named) {
    const std::optional<files::FileInfo> file = disk.info(each);
    if (file && is_pattern && is_hidden(*file)) continue;
    if (file && file->is_folder) {
      add_folder(each, paths);
    } else {
      paths.push_back(each);
    }
  }
  std::ranges::sort(paths);
  return paths;
}

std::unique_ptr<copy::Source> export_source(ExportInput input, RowOrigins& origins) {
  return std::make_unique<FileSource>(std::move(input), origins);
}

}  // namespace decant::sqoop
