#include "spill/gatherer.h"

#include <algorithm>

namespace decant {
namespace {

/// Nearly every read misses the cache. A loop that only reads lets the processor wait for many at
/// once, so reading and appending are apart.
template <auto read>
auto read_all(const std::vector<Column>& sources, std::span<const RowAddress> rows) {
  std::vector<decltype((sources.front().*read)(0))> values(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) values[i] = (sources[rows[i].batch].*read)(rows[i].row);
  return values;
}

template <typename Append>
void append_all(const std::vector<Column>& sources, std::span<const RowAddress> rows,
                ColumnBuilder& column, const Append& append) {
  for (size_t i = 0; i < rows.size(); ++i) {
    if (sources[rows[i].batch].is_null(rows[i].row)) {
      column.append_null();
    } else {
      append(i);
    }
  }
}

}  // namespace

Gatherer::Gatherer(std::span<const Batch> batches) : columns_(batches.front().schema()->size()) {
  for (size_t i = 0; i < columns_.size(); ++i) {
    const bool stored_alike = std::ranges::all_of(batches, [&](const Batch& batch) {
      return batch.stored()[i].type() == batches.front().stored()[i].type();
    });
    columns_[i].reserve(batches.size());
    for (const Batch& batch : batches) {
      columns_[i].push_back(stored_alike ? batch.stored()[i] : batch.column(i));
    }
  }
}

Column Gatherer::column(size_t index, std::span<const RowAddress> rows) const {
  const std::vector<Column>& sources = columns_[index];
  const Type type = sources.front().type();
  ColumnBuilder column(type, rows.size());
  if (is_stored_as_text(type)) {
    constexpr size_t kAhead = 16;
    const auto texts = read_all<&Column::text>(sources, rows);
    size_t characters = 0;
    for (const std::string_view text : texts) characters += text.size();
    column.characters().room(characters);
    append_all(sources, rows, column, [&](size_t i) {
      if (i + kAhead < texts.size()) __builtin_prefetch(texts[i + kAhead].data());
      column.append_text(texts[i]);
    });
  } else if (type == Type::Number) {
    const auto numbers = read_all<&Column::number>(sources, rows);
    append_all(sources, rows, column, [&](size_t i) { column.append_number(numbers[i]); });
  } else if (type == Type::Integer || type == Type::Date) {
    const auto integers = read_all<&Column::integer>(sources, rows);
    append_all(sources, rows, column, [&](size_t i) { column.append_integer(integers[i]); });
  } else {
    for (const RowAddress address : rows) column.append(sources[address.batch], address.row);
  }
  return column.finish();
}

Batch Gatherer::batch(const SchemaPtr& fields, std::span<const RowAddress> rows) const {
  std::vector<Column> columns;
  columns.reserve(fields->size());
  for (size_t i = 0; i < fields->size(); ++i) columns.push_back(column(i, rows));
  return {fields, std::move(columns), rows.size()};
}

}  // namespace decant
