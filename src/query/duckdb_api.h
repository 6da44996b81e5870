#pragma once

#include <duckdb.h>

#include <type_traits>

namespace decant::query {

// clang-format off
#define DECANT_DUCKDB_FUNCTIONS(F) \
  F(append_data_chunk) F(appender_close) F(appender_create) F(appender_destroy) \
  F(appender_error) F(close) F(column_count) F(column_name) F(column_type) F(connect) \
  F(create_data_chunk) F(create_logical_type) F(data_chunk_get_size) F(data_chunk_get_vector) \
  F(data_chunk_set_size) F(destroy_data_chunk) F(destroy_logical_type) F(destroy_prepare) \
  F(destroy_result) F(disconnect) F(execute_prepared_streaming) F(fetch_chunk) F(interrupt) \
  F(open) F(prepare) F(prepare_error) F(query) F(result_error) F(string_t_data) \
  F(string_t_length) F(vector_assign_string_element_len) F(vector_ensure_validity_writable) \
  F(vector_get_data) F(vector_get_validity) F(vector_size)
// clang-format on

/// The functions of DuckDB's C interface that decant calls, without their prefix.
struct DuckDbApi {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define DECANT_DECLARE(name) decltype(&duckdb_##name) name;
  DECANT_DUCKDB_FUNCTIONS(DECANT_DECLARE)
#undef DECANT_DECLARE
};

/// Loads the library at the first call. Linking it would slow the start of every command.
const DuckDbApi& duckdb();

/// Owns one of DuckDB's handles.
template <typename Handle, auto destroy>
class Owned {
 public:
  explicit Owned(Handle handle = {}) : handle_(handle) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { destroy_(&handle_); }

  Handle get() const { return handle_; }
  Handle* address() { return &handle_; }

 private:
  Handle handle_;
  std::remove_cvref_t<decltype(duckdb().*destroy)> destroy_ = duckdb().*destroy;
};

using Chunk = Owned<duckdb_data_chunk, &DuckDbApi::destroy_data_chunk>;

}  // namespace decant::query
