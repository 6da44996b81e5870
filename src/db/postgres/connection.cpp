#include "db/postgres/connection.h"

#include <algorithm>

#include "db/drivers.h"
#include "db/sql_tokens.h"
#include "db/written_passwords.h"

namespace decant::db::postgres {
namespace {

constexpr int kRowsToDropAtOnce = 1000;

/// PostgreSQL reads "GMT+8" as POSIX does, west of Greenwich, where Java means east.
std::string server_zone(const Zone& zone) {
  std::string name = zone.name();
  if (name.starts_with("GMT+") || name.starts_with("GMT-")) name[3] = name[3] == '+' ? '-' : '+';
  return name;
}

bool copy_can_wrap(std::string_view sql) {
  const std::vector<Token> all = tokens(sql, Product::PostgreSql);
  const auto first = std::ranges::find_if(all, [](const Token& token) { return !token.is("("); });
  return first != all.end() &&
         (first->is("select") || first->is("with") || first->is("values") || first->is("table"));
}

}  // namespace

Connection::Connection(const Address& address, const SessionOptions& options)
    : Session(address, options),
      link_(address, options.stop),
      session_id_(PQbackendPID(link_.get())) {
  // As with JDBC, the session's zone is the client's.
  link_.run(message("SET TIME ZONE {}; SET extra_float_digits = {}", literal(server_zone(zone())),
                    is_redshift() ? 2 : 3));
  if (!is_redshift() && !conventions().kettle) link_.run("SET IntervalStyle = postgres");
  pin_settings();
}

// A script may change what the readers rely on.
void Connection::pin_settings() {
  for (const auto& [name, wanted] : {std::pair{"DateStyle", "ISO"}, {"client_encoding", "UTF8"}}) {
    const char* value = PQparameterStatus(link_.get(), name);
    if (value == nullptr || !std::string_view(value).starts_with(wanted)) {
      link_.run(message("SET {} = '{}'", name, wanted));
    }
  }
}

void Connection::begin() {
  link_.run("BEGIN");
  begun_ = true;
}

void Connection::commit() {
  link_.idle();
  begun_ = false;
  forget_savepoints();
  const Result result = link_.commit();
  if (std::string_view(PQcmdStatus(result.get())) == "ROLLBACK") {
    throw Error("sql", "{} rolled back instead of committing, after an earlier error",
                address().display());
  }
}

void Connection::rollback() noexcept {
  begun_ = false;
  forget_savepoints();
  link_.roll_back();
}

int64_t Connection::execute(std::string_view sql) try {
  link_.sent(PQsendQuery(link_.idle(), std::string(sql).c_str()));
  PQsetChunkedRowsMode(link_.get(), kRowsToDropAtOnce);
  link_.finish();
  const int64_t changed = link_.changed();
  // After a script's own COMMIT, later statements must not commit one by one.
  if (begun_ && !in_transaction()) link_.run("BEGIN");
  pin_settings();
  return changed;
} catch (Error& error) {
  hide_passwords(error, sql);
  throw;
}

std::unique_ptr<Reader> Connection::query(std::string_view sql) try {
  std::vector<std::string> statements = dialect().split_script(sql);
  if (statements.empty()) throw Error("sql", "the query is empty");
  const std::string last = std::move(statements.back());
  statements.pop_back();
  for (const std::string& statement : statements) execute(statement);

  link_.sent(PQsendPrepare(link_.idle(), "", last.c_str(), 0, nullptr));
  link_.finish();
  ResultShape shape = describe("");
  if (!is_redshift() && !shape.types.empty() && copy_can_wrap(last) &&
      std::ranges::all_of(shape.types, has_binary_reader)) {
    return read_by_copy(*this, last, std::move(shape));
  }
  link_.sent(PQsendQuery(link_.idle(), last.c_str()));
  return read_text_rows(*this, std::move(shape));
} catch (Error& error) {
  hide_passwords(error, sql);
  throw;
}

std::string Connection::prepare_named(const std::string& sql, const std::vector<Oid>& types) {
  link_.idle();
  if (PQtransactionStatus(link_.get()) != PQTRANS_INERROR) {
    for (const std::string& name : std::exchange(retired_, {})) {
      link_.sent(PQsendClosePrepared(link_.get(), name.c_str()));
      link_.finish();
    }
  }
  std::string name = message("decant_{}", ++statements_);
  link_.sent(PQsendPrepare(link_.get(), name.c_str(), sql.c_str(), static_cast<int>(types.size()),
                           types.data()));
  link_.finish();
  return name;
}

ResultShape Connection::describe(const std::string& name) {
  link_.sent(PQsendDescribePrepared(link_.idle(), name.c_str()));
  return shape_of(link_.finish().get());
}

ResultShape Connection::shape_of(const PGresult* description) {
  ResultShape shape;
  std::vector<ServerType> unnamed;
  std::vector<std::string> questions;
  for (int i = 0; i < PQnfields(description); ++i) {
    const ServerType type{PQftype(description, i), PQfmod(description, i)};
    shape.types.push_back(type);
    if (type_names_.contains(type) || std::ranges::count(unnamed, type) > 0) continue;
    unnamed.push_back(type);
    const std::string modifier = type.modifier < 0 ? "NULL" : std::to_string(type.modifier);
    questions.push_back(message("pg_catalog.format_type({}, {})", type.id, modifier));
  }
  if (!unnamed.empty()) {
    const std::vector<std::string> names = catalog_rows("SELECT " + join(questions, ", ")).at(0);
    for (size_t i = 0; i < unnamed.size(); ++i) type_names_[unnamed[i]] = names[i];
  }
  std::vector<ColumnType> columns;
  for (const ServerType type : shape.types) {
    ColumnType column = column_type(type, conventions());
    column.name = PQfname(description, static_cast<int>(columns.size()));
    column.native_type = type_names_[type];
    columns.push_back(std::move(column));
  }
  shape.schema = schema_of(columns);
  for (size_t i = 0; i < columns.size(); ++i) {
    shape.cells.emplace_back((*shape.schema)[i], columns[i].kind, zone(), conventions());
  }
  return shape;
}

std::unique_ptr<Statement> Connection::prepare(std::string_view sql, SchemaPtr parameters) {
  return make_statement(*this, sql, parameters);
}

std::unique_ptr<Loader> Connection::load(const LoadOptions& options, SchemaPtr fields) {
  return make_loader(*this, options, fields);
}

std::unique_ptr<Database> connect(const Address& address, const SessionOptions& options) {
  return std::make_unique<Connection>(address, options);
}

}  // namespace decant::db::postgres
