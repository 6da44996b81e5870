#include "copy/files/pending_merge.h"

#include <malloc.h>

#include "values/exact_conventions.h"

namespace decant::copy {
namespace {

constexpr size_t kLeastKeyBytes = size_t{1} << 20;

std::vector<Field> plain_fields(const TableShape& shape) {
  std::vector<Field> fields;
  fields.reserve(shape.columns.size());
  for (const db::ColumnInfo& column : shape.columns) {
    fields.push_back({column.name, column.field.type});
  }
  return fields;
}

}  // namespace

void RowMarks::set(uint64_t row) {
  if (row >= bits_.size()) bits_.resize(row + 1);
  bits_[row] = true;
}

Batch RowMarks::without_marked(const Batch& batch, uint64_t rows_before) const {
  if (rows_before >= bits_.size()) return batch;
  Rows kept;
  for (size_t row = 0; row < batch.rows(); ++row) {
    if (rows_before + row >= bits_.size() || !bits_[rows_before + row]) kept.push_back(row);
  }
  return kept.size() == batch.rows() ? batch : batch.take(kept);
}

PendingMerge::PendingMerge(TableShape key, std::vector<size_t> key_places,
                           const SpillSettings& settings)
    : key_(std::move(key)),
      key_places_(std::move(key_places)),
      settings_(settings),
      reserve_(settings.budget),
      encoder_(plain_fields(key_), exact_conventions()),
      rows_(settings.budget, settings.folder),
      numbers_(settings) {
  reserve_.hold(settings.budget.limit() / 2);
}

void PendingMerge::note(const Batch& keys, bool removes) {
  static const SchemaPtr schema = share(Schema({Field{"row", Type::Integer}}));
  ColumnBuilder numbers(Type::Integer, keys.rows());
  for (size_t row = 0; row < keys.rows(); ++row) {
    if (removes) {
      numbers.append_null();
    } else {
      numbers.append_integer(static_cast<int64_t>(row_count_++));
    }
  }
  numbers_.add(Batch(schema, {numbers.finish()}, keys.rows()),
               encoder_.encode(keys.stored(), keys.rows()));
}

void PendingMerge::add(const Batch& rows) {
  const Batch keys = rows.selected(key_.schema(), key_places_);
  for (size_t index = 0; index < key_places_.size(); ++index) {
    const Column& values = keys.stored()[index];
    for (size_t row = 0; values.may_have_nulls() && row < values.size(); ++row) {
      if (!values.is_null(row)) continue;
      throw files::refusal_by_row(key_.columns[index].name, row_count_)(row, "the key is NULL")
          .help("a merge knows a row by its key, so choose columns that always have a value");
    }
  }
  rows_.add(rows);
  note(keys, false);
}

void PendingMerge::remove(const Batch& keys) { note(keys, true); }

void PendingMerge::mark(const KeyTable& keys, const std::vector<DataFile>& files,
                        std::vector<RowMarks>& marks) const {
  for (size_t index = 0; index < files.size() && keys.size() > 0; ++index) {
    uint64_t row = 0;
    const auto look_up = [&](const Batch& batch) {
      for (const size_t found : keys.find(encoder_.encode(batch.stored(), batch.rows()))) {
        if (found != kNoRow) marks[index].set(row);
        ++row;
      }
    };
    files[index].read(key_, settings_.batch_rows, look_up, settings_.stop);
  }
}

std::vector<RowMarks> PendingMerge::resolve(const std::vector<DataFile>& files) {
  // The rows came on another thread, whose freed memory is of no use to this one.
  malloc_trim(0);
  std::vector<RowMarks> marks(files.size());
  KeyTable table;
  KeyBoundaries boundaries;
  std::optional<uint64_t> earlier;
  numbers_.drain_with_keys([&](const Batch& numbers, const Column& keys) {
    const Rows firsts = boundaries.next(keys);
    const Column& rows = numbers.stored()[0];
    for (size_t at = 0, next = 0; at < rows.size(); ++at) {
      if (next < firsts.size() && firsts[next] == at) {
        ++next;
      } else if (earlier) {
        overruled_.set(*earlier);
      }
      earlier = rows.is_null(at) ? std::nullopt : std::optional<uint64_t>(rows.integer(at));
    }
    if (files.empty()) return;
    table.insert(keys);
    if (table.bytes() > std::max(kLeastKeyBytes, reserve_.held() / 2)) {
      mark(std::exchange(table, {}), files, marks);
    }
  });
  mark(table, files, marks);
  return marks;
}

void PendingMerge::for_each_row(const Receiver& receive) {
  uint64_t rows_before = 0;
  rows_.for_each([&](const Batch& batch) {
    receive(overruled_.without_marked(batch, rows_before));
    rows_before += batch.rows();
  });
}

}  // namespace decant::copy
