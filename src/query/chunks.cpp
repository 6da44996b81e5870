#include "query/chunks.h"

#include <deque>
#include <utility>

#include "base/diagnostic.h"

namespace decant::query {
namespace {

struct SqlType {
  std::string_view name;
  duckdb_type id;
};

/// In the order of Type.
constexpr SqlType kSqlTypes[] = {
    {"VARCHAR", DUCKDB_TYPE_VARCHAR},
    {"BIGINT", DUCKDB_TYPE_BIGINT},
    {"DOUBLE", DUCKDB_TYPE_DOUBLE},
    {"VARCHAR", DUCKDB_TYPE_VARCHAR},
    {"TIMESTAMPTZ", DUCKDB_TYPE_TIMESTAMP_TZ},
    {"TIMESTAMPTZ", DUCKDB_TYPE_TIMESTAMP_TZ},
    {"BOOLEAN", DUCKDB_TYPE_BOOLEAN},
    {"BLOB", DUCKDB_TYPE_BLOB},
};

constexpr int64_t kMillion = 1'000'000;

int64_t micros_of(Timestamp instant, const Field& field) {
  if (instant.nanos % 1000 != 0) {
    throw Error("bad_value", "a query cannot keep times finer than a microsecond")
        .field(field.name)
        .help("change the field to a date or a string first");
  }
  return instant.seconds * kMillion + instant.nanos / 1000;
}

Timestamp instant_of(int64_t micros, const Field& field) {
  if (micros == INT64_MAX || micros == -INT64_MAX) {
    throw Error("bad_value", "the query gives an infinite time").field(field.name);
  }
  const int64_t rest = ((micros % kMillion) + kMillion) % kMillion;
  return {(micros - rest) / kMillion, rest * 1000};
}

void fill(duckdb_vector vector, const Column& column, const Field& field) {
  const DuckDbApi& api = duckdb();
  void* data = api.vector_get_data(vector);
  if (column.may_have_nulls()) api.vector_ensure_validity_writable(vector);
  uint64_t* valid = api.vector_get_validity(vector);
  for (size_t row = 0; row < column.size(); ++row) {
    if (column.is_null(row)) {
      valid[row / 64] &= ~(uint64_t{1} << (row % 64));
    } else if (is_stored_as_text(field.type)) {
      const std::string_view text = column.text(row);
      api.vector_assign_string_element_len(vector, row, text.data(), text.size());
    } else if (field.type == Type::Number) {
      static_cast<double*>(data)[row] = column.number(row);
    } else if (field.type == Type::Boolean) {
      static_cast<bool*>(data)[row] = column.boolean(row);
    } else if (field.type == Type::Timestamp) {
      static_cast<int64_t*>(data)[row] = micros_of(column.timestamp(row), field);
    } else {
      static_cast<int64_t*>(data)[row] =
          column.integer(row) * (field.type == Type::Date ? 1000 : 1);
    }
  }
}

void read(duckdb_vector vector, size_t rows, const Field& field, ColumnBuilder& column) {
  const DuckDbApi& api = duckdb();
  void* data = api.vector_get_data(vector);
  const uint64_t* valid = api.vector_get_validity(vector);
  for (size_t row = 0; row < rows; ++row) {
    if (valid != nullptr && ((valid[row / 64] >> (row % 64)) & 1) == 0) {
      column.append_null();
    } else if (is_stored_as_text(field.type)) {
      duckdb_string_t& text = static_cast<duckdb_string_t*>(data)[row];
      column.append_text({api.string_t_data(&text), api.string_t_length(text)});
    } else if (field.type == Type::Number) {
      column.append_number(static_cast<double*>(data)[row]);
    } else if (field.type == Type::Boolean) {
      column.append_boolean(static_cast<bool*>(data)[row]);
    } else if (field.type == Type::Integer) {
      column.append_integer(static_cast<int64_t*>(data)[row]);
    } else if (field.type == Type::Date) {
      column.append_integer(instant_of(static_cast<int64_t*>(data)[row], field).millis());
    } else {
      column.append_timestamp(instant_of(static_cast<int64_t*>(data)[row], field));
    }
  }
}

}  // namespace

std::string_view sql_type_of(Type type) { return kSqlTypes[static_cast<size_t>(type)].name; }

duckdb_data_chunk chunk_of(const Batch& batch) {
  const DuckDbApi& api = duckdb();
  std::deque<Owned<duckdb_logical_type, &DuckDbApi::destroy_logical_type>> owned;
  std::vector<duckdb_logical_type> types;
  for (const Field& field : *batch.schema()) {
    const duckdb_type id = kSqlTypes[static_cast<size_t>(field.type)].id;
    types.push_back(owned.emplace_back(api.create_logical_type(id)).get());
  }
  Chunk chunk(api.create_data_chunk(types.data(), types.size()));
  for (size_t index = 0; index < types.size(); ++index) {
    fill(api.data_chunk_get_vector(chunk.get(), index), batch.column(index), batch.field(index));
  }
  api.data_chunk_set_size(chunk.get(), batch.rows());
  return std::exchange(*chunk.address(), nullptr);
}

void append_chunk(duckdb_data_chunk chunk, BatchBuilder& rows) {
  const size_t count = duckdb().data_chunk_get_size(chunk);
  for (size_t index = 0; index < rows.schema()->size(); ++index) {
    read(duckdb().data_chunk_get_vector(chunk, index), count, (*rows.schema())[index], rows[index]);
  }
  for (size_t row = 0; row < count; ++row) rows.end_row();
}

}  // namespace decant::query
