#pragma once

#include "query/duckdb_api.h"
#include "values/batch.h"

// Columns to and from DuckDB's chunks. A BigNumber travels as its text.

namespace decant::query {

std::string_view sql_type_of(Type type);

/// For a batch of at most DuckDB's vector size. The caller owns the chunk.
duckdb_data_chunk chunk_of(const Batch& batch);

/// Each of the chunk's columns has the SQL type of its field.
void append_chunk(duckdb_data_chunk chunk, BatchBuilder& rows);

}  // namespace decant::query
