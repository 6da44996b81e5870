#include "copy/spread_part.h"

#include "copy/database/pool.h"
#include "copy/files/file_place.h"
#include "copy/files/part_writer.h"
#include "copy/files/reshaping.h"
#include "db/address_wire.h"
#include "db/rows/table_ranges.h"
#include "files/attempt_folder.h"
#include "files/file_system.h"
#include "values/field_wire.h"

namespace decant::db {

void transfer(Wire& wire, TableName& name) { wire(name.sql); }

void transfer(Wire& wire, ColumnInfo& column) {
  wire(column.name, column.field, column.nullable, column.generated);
}

}  // namespace decant::db

namespace decant::copy {

void transfer(Wire& wire, TableShape& shape) {
  wire(shape.columns, shape.primary_key, shape.product);
}

void transfer(Wire& wire, PartWriting& writing) {
  CsvSettings& csv = writing.csv;
  wire(writing.attempts, writing.loaded, writing.stored, writing.format);
  wire(csv.separator, csv.charset, csv.null_text, csv.date_format, csv.decimal, csv.header);
}

void transfer(Wire& wire, PartReceipt& receipt) { wire(receipt.file, receipt.size, receipt.rows); }

namespace {

struct RemotePart {
  db::Address address;
  std::string snapshot;
  Reading reading;
  std::optional<PartWriting> writing;
  AddedValues added;
};

void transfer(Wire& wire, RemotePart& part) {
  Reading& reading = part.reading;
  wire(part.address, part.snapshot, reading.label, reading.table, reading.shape, reading.sql);
  wire(part.writing, part.added.constants, part.added.load_time.seconds,
       part.added.load_time.nanos);
}

void read(const RemotePart& part, const Receiver& receive, const std::stop_token& stop) {
  const Lease database =
      std::make_shared<Pool>(part.address, EndpointSettings{.stop = stop}, Pool::Role::Reads)
          ->take();
  if (!part.snapshot.empty()) {
    db::keep_row_order(*database);
    db::enter_snapshot(*database, part.snapshot);
  }
  read_rows(*database, part.reading, receive);
}

PartReceipt write(const RemotePart& part, const PartWriting& writing, const std::stop_token& stop) {
  PartReceipt receipt{
      files::attempt_file(writing.attempts, message(".{}", extension_of(writing.format)))};
  const files::FileSystem& system = files::file_system_of(receipt.file);
  const auto sink = system.create(receipt.file, files::Staging::Mode::Replace);
  const auto writer = part_writer(*sink, writing.format, writing.stored, writing.csv);
  const Reshaping reshaping(writing.loaded, writing.stored);
  const SchemaPtr loaded = writing.loaded.schema();
  const auto take = [&](const Batch& batch) {
    writer->write(reshaping.applied(part.added.appended_to(batch, loaded), receipt.rows),
                  receipt.rows);
    receipt.rows += batch.rows();
  };
  read(part, take, stop);
  writer->finish();
  sink->close();
  receipt.size = system.info(receipt.file).value().size;
  return receipt;
}

}  // namespace

Batch AddedValues::appended_to(const Batch& batch, const SchemaPtr& fields) const {
  std::vector<Column> columns;
  columns.reserve(constants.size());
  for (const std::optional<std::string>& constant : constants) {
    columns.push_back(Column::repeat(
        constant ? Value::of_text(*constant) : Value::of_timestamp(load_time), batch.rows()));
  }
  return batch.extended(fields, columns);
}

std::vector<std::string> describe_parts(const RemoteReading& reading,
                                        const std::optional<PartWriting>& writing,
                                        const AddedValues& added) {
  std::vector<std::string> parts;
  parts.reserve(reading.parts.size());
  for (const Reading& part : reading.parts)
    parts.push_back(to_wire(RemotePart{reading.address, reading.snapshot, part, writing, added}));
  return parts;
}

std::string run_part(const std::string& part, const Receiver& hand_back,
                     const std::stop_token& stop) {
  const auto own = from_wire<RemotePart>(part);
  if (own.writing) return to_wire(write(own, *own.writing, stop));
  read(own, hand_back, stop);
  return {};
}

PartReceipt read_receipt(const std::string& text) { return from_wire<PartReceipt>(text); }

}  // namespace decant::copy
