#include "query/workspace.h"

#include <algorithm>
#include <deque>
#include <filesystem>

#include "base/cancellation.h"
#include "base/hex.h"
#include "query/chunks.h"
#include "values/conversion.h"

namespace decant::query {
namespace {

using Outcome = Owned<duckdb_result, &DuckDbApi::destroy_result>;

constexpr size_t kMostDigits = 38;
constexpr size_t kMostColumns = 4096;
constexpr size_t kLeastMemory = size_t{64} << 20;

std::string quoted(std::string_view text, std::string_view mark) {
  return message("{0}{1}{0}", mark, replace_all(text, mark, message("{0}{0}", mark)));
}

/// What the values of a BigNumber field need, since a DECIMAL has one scale for all.
struct Digits {
  size_t whole = 0;
  size_t fraction = 0;

  void make_room_for(const Column& column) {
    for (size_t row = 0; row < column.size(); ++row) {
      const std::string_view text = column.text(row);
      const size_t point = std::min(text.find('.'), text.size());
      whole = std::max(whole, point - (text.starts_with('-') ? 1 : 0));
      if (point < text.size()) fraction = std::max(fraction, text.size() - point - 1);
    }
  }
};

struct Table {
  std::string name;
  SchemaPtr fields;
  std::vector<Digits> digits;
  Owned<duckdb_appender, &DuckDbApi::appender_destroy> appender;

  std::string column_as_field(size_t index) const {
    const Field& field = (*fields)[index];
    const std::string alias = quoted(field.name, "\"");
    if (field.type != Type::BigNumber) return message("c{} AS {}", index, alias);
    if (digits[index].whole + digits[index].fraction > kMostDigits) {
      throw Error("limit", "a query takes decimals of at most {} digits", kMostDigits)
          .field(field.name);
    }
    return message("c{}::DECIMAL({}, {}) AS {}", index, kMostDigits, digits[index].fraction, alias);
  }
};

/// What decant does not model, such as a list, arrives as text.
Type type_of(duckdb_type type) {
  switch (type) {
    case DUCKDB_TYPE_BOOLEAN:
      return Type::Boolean;
    case DUCKDB_TYPE_TINYINT:
    case DUCKDB_TYPE_SMALLINT:
    case DUCKDB_TYPE_INTEGER:
    case DUCKDB_TYPE_BIGINT:
    case DUCKDB_TYPE_UTINYINT:
    case DUCKDB_TYPE_USMALLINT:
    case DUCKDB_TYPE_UINTEGER:
    case DUCKDB_TYPE_HUGEINT:  // every sum of integers; one past 64 bits is an error
      return Type::Integer;
    case DUCKDB_TYPE_FLOAT:
    case DUCKDB_TYPE_DOUBLE:
      return Type::Number;
    case DUCKDB_TYPE_UBIGINT:
    case DUCKDB_TYPE_UHUGEINT:
    case DUCKDB_TYPE_DECIMAL:
      return Type::BigNumber;
    case DUCKDB_TYPE_DATE:
      return Type::Date;
    case DUCKDB_TYPE_TIMESTAMP:
    case DUCKDB_TYPE_TIMESTAMP_S:
    case DUCKDB_TYPE_TIMESTAMP_MS:
    case DUCKDB_TYPE_TIMESTAMP_TZ:
      return Type::Timestamp;
    case DUCKDB_TYPE_BLOB:
      return Type::Binary;
    default:
      return Type::String;
  }
}

/// In brackets, where nothing but a query can stand.
std::string as_subquery(std::string_view sql) {
  return message("(\n{}\n)", sql.substr(0, sql.find_last_not_of("; \t\r\n") + 1));
}

}  // namespace

struct Workspace::State {
  State(Conventions given, std::stop_token token)
      : conventions(std::move(given)), stop(std::move(token)) {
    if (api.open(nullptr, database.address()) != DuckDBSuccess ||
        api.connect(database.get(), connection.address()) != DuckDBSuccess) {
      throw Error("bad_query", "DuckDB does not start");
    }
    on_stop.emplace(stop, [this] { api.interrupt(connection.get()); });
  }

  void check(const char* problem) const {
    throw_if_stopped(stop);
    if (problem == nullptr) return;
    const std::string_view text = problem;
    if (text.find("failed to offload") != std::string_view::npos) {
      throw Error("io", "the query's rows fit neither in memory nor in {}",
                  std::filesystem::temp_directory_path().string())
          .help("raise --memory, or set TMPDIR to a folder with more room");
    }
    // What follows quotes the statement that wraps the user's.
    throw Error("bad_query", "{}", trim(text.substr(0, text.find("\nLINE "))));
  }

  void execute(const std::string& sql, Outcome& outcome) const {
    throw_if_stopped(stop);
    api.query(connection.get(), sql.c_str(), outcome.address());
    check(api.result_error(outcome.address()));
  }
  void execute(const std::string& sql) const {
    Outcome unused;
    execute(sql, unused);
  }

  void publish_tables() {
    for (size_t number = 0; number < tables.size(); ++number) {
      const Table& table = tables[number];
      api.appender_close(table.appender.get());
      check(api.appender_error(table.appender.get()));
      std::vector<std::string> columns;
      columns.reserve(table.fields->size());
      for (size_t index = 0; index < table.fields->size(); ++index) {
        columns.push_back(table.column_as_field(index));
      }
      execute(message("CREATE OR REPLACE VIEW {} AS SELECT {} FROM streams.t{}",
                      quoted(table.name, "\""), join(columns, ", "), number));
    }
  }

  SchemaPtr fields_of(const std::string& source) const {
    Outcome outcome;
    execute(message("SELECT * FROM {} LIMIT 0", source), outcome);
    Schema schema;
    for (idx_t index = 0; index < api.column_count(outcome.address()); ++index) {
      schema.add(make_field(api.column_name(outcome.address(), index),
                            type_of(api.column_type(outcome.address(), index)), conventions));
    }
    return share(std::move(schema));
  }

  const DuckDbApi& api = duckdb();
  const Conventions conventions;
  const std::stop_token stop;
  Owned<duckdb_database, &DuckDbApi::close> database;
  Owned<duckdb_connection, &DuckDbApi::disconnect> connection;
  std::deque<Table> tables;
  std::optional<OnStop> on_stop;
};

Workspace::Workspace(const Conventions& conventions, size_t memory_bytes, std::stop_token stop)
    : state_(std::make_unique<State>(conventions, std::move(stop))) {
  const std::string folder =
      std::filesystem::temp_directory_path() / ("decant-query-" + random_hex(8));
  state_->execute(message(
      "SET autoinstall_known_extensions = false; SET autoload_known_extensions = false;"
      "SET TimeZone = {}; SET memory_limit = '{}B'; SET temp_directory = {};"
      "SET enable_external_access = false; SET lock_configuration = true; CREATE SCHEMA streams",
      quoted(conventions.zone, "'"), std::max(memory_bytes, kLeastMemory), quoted(folder, "'")));
}

Workspace::~Workspace() = default;

size_t Workspace::add_table(const std::string& name, const SchemaPtr& fields) {
  if (fields->size() > kMostColumns) {
    throw Error("limit", "a query's input may have {} fields, and \"{}\" has {}",
                with_commas(kMostColumns), name, with_commas(fields->size()))
        .help("choose the fields that it needs with a `select` step");
  }
  const size_t number = state_->tables.size();
  std::vector<std::string> columns;
  for (const Field& field : *fields) {
    columns.push_back(message("c{} {}", columns.size(), sql_type_of(field.type)));
  }
  state_->execute(message("CREATE TABLE streams.t{} ({})", number, join(columns, ", ")));
  Table& table = state_->tables.emplace_back();
  table.name = name;
  table.fields = fields;
  table.digits.resize(fields->size());
  duckdb().appender_create(state_->connection.get(), "streams", message("t{}", number).c_str(),
                           table.appender.address());
  state_->check(duckdb().appender_error(table.appender.get()));
  return number;
}

void Workspace::append(size_t number, const Batch& batch) {
  Table& table = state_->tables[number];
  const Batch rows = batch.converted();
  for (size_t index = 0; index < table.digits.size(); ++index) {
    if (rows.field(index).type != Type::BigNumber) continue;
    table.digits[index].make_room_for(rows.column(index));
  }
  const size_t most = duckdb().vector_size();
  for (size_t first = 0; first < rows.rows(); first += most) {
    const Chunk chunk(chunk_of(rows.slice(first, std::min(most, rows.rows() - first))));
    if (duckdb().append_data_chunk(table.appender.get(), chunk.get()) != DuckDBSuccess) {
      state_->check(duckdb().appender_error(table.appender.get()));
    }
  }
}

SchemaPtr Workspace::describe(const std::string& sql) {
  state_->publish_tables();
  return state_->fields_of(as_subquery(sql));
}

void Workspace::run(const std::string& sql, size_t batch_rows,
                    const std::function<void(const Batch&)>& take) {
  const DuckDbApi& api = duckdb();
  state_->publish_tables();
  // A PIVOT is several statements, so it cannot be prepared, and only prepared ones stream.
  state_->execute("CREATE TABLE streams.result AS SELECT * FROM " + as_subquery(sql));
  const SchemaPtr fields = state_->fields_of("streams.result");
  std::vector<std::string> casts;
  for (const Field& field : *fields) {
    casts.push_back(message("CAST(#{} AS {})", casts.size() + 1, sql_type_of(field.type)));
  }
  Owned<duckdb_prepared_statement, &DuckDbApi::destroy_prepare> statement;
  const std::string select = message("SELECT {} FROM streams.result", join(casts, ", "));
  api.prepare(state_->connection.get(), select.c_str(), statement.address());
  state_->check(api.prepare_error(statement.get()));
  Outcome outcome;
  api.execute_prepared_streaming(statement.get(), outcome.address());
  state_->check(api.result_error(outcome.address()));

  BatchBuilder rows(fields);
  while (true) {
    const Chunk chunk(api.fetch_chunk(outcome.get()));
    state_->check(api.result_error(outcome.address()));
    if (chunk.get() == nullptr) break;
    append_chunk(chunk.get(), rows);
    if (rows.rows() >= batch_rows || rows.bytes() >= kBatchBytes) take(rows.finish());
  }
  take(rows.finish());
}

}  // namespace decant::query
