#include "spill/spilled_lookup.h"

#include <algorithm>
#include <array>

#include "spill/gatherer.h"

namespace decant {
namespace {

SchemaPtr with_row_number(const Schema& values) {
  std::vector<Field> fields = values.fields();
  fields.push_back({.type = Type::Integer});
  return share(Schema(std::move(fields)));
}

}  // namespace

SpilledLookup::SpilledLookup(const SpillSettings& settings, SchemaPtr values)
    : values_(std::move(values)),
      entry_fields_(with_row_number(*values_)),
      by_key_(settings),
      by_row_(settings),
      rows_(settings.folder) {}

void SpilledLookup::add_to_table(const Batch& values, const Column& keys) {
  stored_types_.clear();
  for (const Column& column : values.stored()) stored_types_.push_back(column.type());
  const Column no_rows = Column::nulls(Type::Integer, values.rows());
  by_key_.add(values.extended(entry_fields_, {&no_rows, 1}), keys);
}

void SpilledLookup::add_rows(const Batch& rows, const Column& keys) {
  if (rows.empty()) return;
  std::vector<Column> columns;
  columns.reserve(entry_fields_->size());
  for (const Type type : stored_types_) columns.push_back(Column::nulls(type, rows.rows()));
  ColumnBuilder numbers(Type::Integer, rows.rows());
  for (size_t row = 0; row < rows.rows(); ++row) numbers.append_integer(row_count_++);
  columns.push_back(numbers.finish());
  by_key_.add(Batch(entry_fields_, std::move(columns), rows.rows()), keys);
  rows_.push(rows);
}

Batch SpilledLookup::values_of(const Batch& entries) const {
  return {values_, {entries.stored().begin(), entries.stored().end() - 1}, entries.rows()};
}

bool SpilledLookup::match(const Batch& defaults) {
  enum Source : uint32_t { kDefaults, kEarlierBatch, kThisBatch };
  bool found_all = true;
  KeyBoundaries boundaries;
  Batch earlier = defaults;
  RowAddress latest;
  // The sort is stable, so the table's entries for a key come before the rows that have it.
  by_key_.drain_with_keys([&](const Batch& entries, const Column& keys) {
    const Column& numbers = entries.stored().back();
    const Rows starts = boundaries.next(keys);
    std::vector<RowAddress> found;
    Rows asking;
    for (uint32_t row = 0, next = 0; row < entries.rows(); ++row) {
      if (next < starts.size() && starts[next] == row) {
        ++next;
        latest = {kDefaults, 0};
      }
      if (numbers.is_null(row)) {
        latest = {kThisBatch, row};
        continue;
      }
      found_all = found_all && latest.batch != kDefaults;
      found.push_back(latest);
      asking.push_back(numbers.integer(row));
    }
    const Gatherer sources(std::array{defaults, earlier, values_of(entries)});
    by_row_.add(sources.batch(values_, found),
                numbered_keys(asking, Column::nulls(Type::Binary, asking.size())));
    earlier = sources.batch(values_, {&latest, 1});
    if (latest.batch == kThisBatch) latest = {kEarlierBatch, 0};
  });
  return found_all;
}

void SpilledLookup::drain(const Receiver& receive) {
  Batch rows;
  size_t rows_done = 0;
  by_row_.drain([&](const Batch& values) {
    for (size_t done = 0; done < values.rows();) {
      if (rows_done == rows.rows()) {
        rows = rows_.pop().value();
        rows_done = 0;
      }
      const size_t count = std::min(values.rows() - done, rows.rows() - rows_done);
      receive(rows.slice(rows_done, count), values.slice(done, count));
      done += count;
      rows_done += count;
    }
  });
}

}  // namespace decant
