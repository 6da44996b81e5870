#include "copy/files/data_file.h"

#include <algorithm>

#include "base/cancellation.h"
#include "base/ordered_work.h"
#include "copy/database/catalog.h"
#include "copy/files/column_types.h"
#include "copy/files/csv_file.h"
#include "copy/files/shape_record.h"
#include "copy/files/sheet_file.h"
#include "files/charset.h"
#include "files/compression.h"
#include "files/json/json_lines.h"
#include "files/parquet/parquet_reader.h"
#include "files/parquet/parquet_writer.h"

namespace decant::copy {
namespace {

std::vector<size_t> places_in(const files::ParquetReader& reader, const TableShape& wanted) {
  std::vector<std::string> names;
  for (const files::ParquetColumn& column : reader.columns()) names.push_back(column.name);
  return places_among(names_of(wanted.columns), names);
}

void read_parquet(const std::string& path, const TableShape& wanted, size_t batch_rows,
                  const Receiver& receive) {
  const files::ParquetReader reader(path);
  const SchemaPtr schema = wanted.schema();
  const std::vector<files::StoredType> types = stored_types(wanted);
  const std::vector<size_t> places = places_in(reader, wanted);
  std::vector<size_t> present = places;
  std::erase(present, kAbsent);
  uint64_t rows_before = 0;
  reader.read(present, batch_rows, [&](const std::vector<Column>& stored, size_t rows) {
    std::vector<Column> columns;
    for (size_t index = 0, next = 0; index < places.size(); ++index) {
      if (places[index] == kAbsent) {
        columns.push_back(Column::nulls(types[index].type(), rows));
        continue;
      }
      const files::ParquetColumn& column = reader.columns()[places[index]];
      const auto refuse = [&](size_t row, const std::string& problem) {
        return files::refusal_by_row(column.name, rows_before)(row, problem).at({path});
      };
      const Column& values = stored[next++];
      if (values.type() == Type::String) files::check_utf8(values, refuse);
      columns.push_back(fitted(values, column.type, types[index], refuse));
    }
    rows_before += rows;
    receive(Batch(schema, std::move(columns), rows));
  });
}

/// Gives the text of a file its types. Any thread may use it.
class Typing {
 public:
  Typing(const DataFile& file, const TableShape& wanted)
      : path_(file.path),
        names_(names_of(file.layout->shape.columns)),
        types_(stored_types(file.layout->shape)),
        schema_(wanted.schema()),
        wanted_types_(stored_types(wanted)),
        places_(places_among(schema_->names(), names_)) {
    for (size_t index = 0; index < types_.size(); ++index) {
      codecs_.emplace_back(types_[index], file.layout->forms[index]);
    }
  }

  Batch typed(const files::RawRows& rows) const {
    const std::vector<size_t> raw_places = places_among(names_, rows.names);
    if (raw_places.size() - std::ranges::count(raw_places, kAbsent) < rows.names.size()) {
      throw Error("unknown_column", "{} has columns that its table did not have", path_)
          .note("they are among " + quoted_value(join(rows.names, ", ")))
          .help(
              "if another program changed the file, give it a name that does not start with "
              "\"part-\"");
    }
    std::vector<Column> columns;
    for (size_t index = 0; index < places_.size(); ++index) {
      const size_t place = places_[index];
      if (place == kAbsent || raw_places[place] == kAbsent) {
        columns.push_back(Column::nulls(wanted_types_[index].type(), rows.lines.size()));
        continue;
      }
      const auto refuse = [&](size_t row, const std::string& problem) {
        return Error("bad_value", "column \"{}\": {}", names_[place], problem)
            .at({path_, rows.lines[row]})
            .field(names_[place]);
      };
      const Column values = codecs_[place].parse(rows.texts[raw_places[place]], refuse);
      columns.push_back(fitted(values, types_[place], wanted_types_[index], refuse));
    }
    return {schema_, std::move(columns), rows.lines.size()};
  }

 private:
  std::string path_;
  std::vector<std::string> names_;
  std::vector<files::StoredType> types_;
  std::vector<files::TextCodec> codecs_;
  SchemaPtr schema_;
  std::vector<files::StoredType> wanted_types_;
  /// Of each wanted column in the layout.
  std::vector<size_t> places_;
};

/// Carries an error of the receiver past the code that would take it for the file's.
struct ReceiverFailed {
  std::exception_ptr cause;
};

}  // namespace

void DataFile::read_raw(const Log& log, const std::stop_token& stop,
                        const files::RawReceiver& deliver) const {
  const auto pass_on = [&](files::RawRows rows) {
    throw_if_stopped(stop);
    try {
      deliver(std::move(rows));
    } catch (const Error&) {
      throw ReceiverFailed{std::current_exception()};
    }
  };
  try {
    if (format == FileFormat::JsonLines) {
      files::TextSource text(files::open_compressed(path, files::Compression::ByName), {});
      files::read_json_lines(text, pass_on);
    } else if (format == FileFormat::Xlsx && is_own) {
      read_own_sheet(path, names_of(layout->shape.columns), pass_on);
    } else if (format == FileFormat::Xlsx) {
      read_foreign_sheet(path, csv, pass_on);
    } else if (is_own) {
      read_own_csv(path, csv, names_of(layout->shape.columns), pass_on);
    } else {
      read_foreign_csv(path, csv, log, pass_on);
    }
  } catch (const ReceiverFailed& failure) {
    std::rethrow_exception(failure.cause);
  } catch (const Error& error) {
    Diagnostic diagnostic = error.diagnostic();
    diagnostic.location.file = path;
    throw Error(std::move(diagnostic));
  }
}

void DataFile::read(const TableShape& wanted, size_t batch_rows, const Receiver& receive,
                    const std::stop_token& stop) const {
  const auto pass_on = [&](const Batch& batch) {
    throw_if_stopped(stop);
    for (size_t first = 0; first < batch.rows(); first += batch_rows) {
      receive(batch.slice(first, std::min(batch_rows, batch.rows() - first)));
    }
  };
  if (format == FileFormat::Parquet) return read_parquet(path, wanted, batch_rows, pass_on);
  const Typing typing(*this, wanted);
  OrderedWork work;
  read_raw({}, stop, [&](files::RawRows rows) {
    work.add([&, rows = std::move(rows)]() -> OrderedWork::Completion {
      return [&, batch = typing.typed(rows)] { pass_on(batch); };
    });
  });
  work.finish();
}

bool DataFile::has_rows() const {
  if (format == FileFormat::Parquet) return files::ParquetReader(path).rows() > 0;
  struct Found {};
  try {
    read_raw({}, {}, [](const files::RawRows& rows) {
      if (!rows.lines.empty()) throw Found{};
    });
  } catch (const Found&) {
    return true;
  }
  return false;
}

void DataFile::check_readable(const TableShape& wanted) const {
  if (format != FileFormat::Parquet) return;
  const files::ParquetReader reader(path);
  for (const size_t place : places_in(reader, wanted)) {
    if (place != kAbsent) reader.check_readable(place);
  }
}

TableShape parquet_shape(const std::string& path) {
  const files::ParquetReader reader(path);
  TableShape shape;
  for (const files::ParquetColumn& stored : reader.columns()) {
    db::ColumnInfo& column = shape.columns.emplace_back(column_of(stored));
    if (!stored.sql_type.empty()) column.field.native_type = stored.sql_type;
  }
  const std::string text = reader.metadata(kShapeKey);
  if (text.empty()) return shape;
  // Other programs keep the metadata of a file whose columns they change.
  TableShape noted = ShapeRecord::parse(text, path).shape;
  const auto fits = [&](const db::ColumnInfo& column, const files::ParquetColumn& stored) {
    return column.name == stored.name && column.nullable == stored.nullable &&
           files::parquet_type(stored_type(column, noted.product)) == stored.type;
  };
  return std::ranges::equal(noted.columns, reader.columns(), fits) ? noted : shape;
}

}  // namespace decant::copy
