#include "state/position_table.h"

#include "db/rows/attempt.h"
#include "state/row_hash.h"
#include "values/exact_conventions.h"

namespace decant::state {
namespace {

// Of the table's columns. The text of a position has a version of its own.
constexpr int kFormat = 1;

std::string literal(const db::Database& database, std::string_view text) {
  return database.dialect().literal(Value::of_text(text), exact_conventions());
}

/// Keys may be longer than an index allows, and a collation may find two of them equal.
std::string row_of(const std::string& key) { return message("id = '{:016x}'", hash_bytes(key)); }

std::string_view long_text_type(db::Product product) {
  switch (product) {
    case db::Product::MySql:
      return "longtext";
    case db::Product::Oracle:
      return "clob";
    case db::Product::SqlServer:
    case db::Product::Redshift:
      return "varchar(max)";
    default:
      return "text";
  }
}

bool has_table(db::Database& database) {
  if (database.address().product == db::Product::Hive) {
    throw Error("unsupported_option", "an incremental load into Hive is not supported")
        .note("Hive cannot commit a position with the rows, so a failure could double them")
        .help("load a folder incrementally, and lay an external table over it");
  }
  return database.table({std::string(kPositionTable)}).has_value();
}

Error overtaken() {
  return Error("concurrent_run", "another run moved this position meanwhile").help("run again");
}

}  // namespace

void create_position_table(db::Database& database) {
  if (has_table(database)) return;
  try {
    database.execute(message(
        "CREATE TABLE {0} (id char(16) NOT NULL PRIMARY KEY, format_version integer NOT NULL, "
        "revision integer NOT NULL, description {1}, state {1}){2}",
        kPositionTable, long_text_type(database.address().product),
        database.address().product == db::Product::MySql ? " ENGINE=InnoDB CHARSET=utf8mb4" : ""));
  } catch (const Error& error) {
    if (error.code() == "connection" || !has_table(database)) throw;
  }
}

StoredPosition read_position(db::Database& database, const std::string& key) {
  StoredPosition stored{.key = key};
  if (!has_table(database)) return stored;
  const auto reader = database.query(message(
      "SELECT format_version, revision, state FROM {} WHERE {}", kPositionTable, row_of(key)));
  while (const std::optional<Batch> rows = reader->next()) {
    const auto number = [&](size_t index) {
      const Value value = rows->value(0, index);
      return value.type() == Type::Integer ? value.integer()
                                           : parse_integer(value.text()).value_or(0);
    };
    if (number(0) > kFormat) {
      throw Error("newer_format", "a newer decant wrote the table {}", kPositionTable)
          .help("upgrade decant");
    }
    stored.revision = number(1);
    stored.text = rows->value(0, 2).text();
  }
  return stored;
}

std::vector<StoredPosition> positions_into(db::Database& database, std::string_view table,
                                           std::string_view except_key) {
  if (!has_table(database)) return {};
  const std::string start = to_lower(table) + " from ";
  std::vector<StoredPosition> positions;
  {
    const auto reader = database.query(message("SELECT description FROM {}", kPositionTable));
    while (const std::optional<Batch> rows = reader->next()) {
      const Column keys = rows->column(0);
      for (size_t row = 0; row < keys.size(); ++row) {
        const std::string_view key = keys.text(row);
        if (key.starts_with(start) && key != except_key) positions.push_back({std::string(key)});
      }
    }
  }
  for (StoredPosition& position : positions) position = read_position(database, position.key);
  std::erase_if(positions, [](const StoredPosition& position) { return position.text.empty(); });
  return positions;
}

bool is_of_a_step(const StoredPosition& position) {
  return position.key.find(" by step ") != std::string::npos;
}

void claim_position(db::Database& database, const StoredPosition& read) {
  if (read.revision > 0) {
    const int64_t claimed =
        database.execute(message("UPDATE {} SET revision = revision + 1 WHERE {} AND revision = {}",
                                 kPositionTable, row_of(read.key), read.revision));
    if (claimed != 1) throw overtaken();
    return;
  }
  try {
    database.execute(message(
        "INSERT INTO {} (id, format_version, revision, description) VALUES ('{:016x}', {}, 1, {})",
        kPositionTable, hash_bytes(read.key), kFormat, literal(database, read.key)));
  } catch (const Error& error) {
    if (db::blames_the_row(error)) throw overtaken();
    throw;
  }
}

void write_position(db::Database& database, const std::string& key, const std::string& text) {
  const SchemaPtr fields = share(Schema({Field{.name = "state"}}));
  const Value value = Value::of_text(text);
  database
      .prepare(message("UPDATE {} SET state = ? WHERE {}", kPositionTable, row_of(key)), fields)
      ->execute(Batch::of_row(fields, {&value, 1}), 0);
}

}  // namespace decant::state
