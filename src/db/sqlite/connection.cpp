#include "db/sqlite/connection.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "base/cancellation.h"
#include "db/drivers.h"
#include "db/settings.h"
#include "db/written_passwords.h"

namespace decant::db::sqlite {
namespace {

constexpr int64_t kDefaultWaitMillis = 60'000;
constexpr int kStepsBetweenLooks = 10'000;

std::string_view code_of(int status, std::string_view text) {
  switch (status) {
    case SQLITE_CONSTRAINT:
    case SQLITE_MISMATCH:
    case SQLITE_TOOBIG:
      return "row_refused";
    case SQLITE_CANTOPEN:
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_IOERR:
    case SQLITE_FULL:
      return "connection";
    default:
      break;
  }
  if (text.starts_with("no such table")) return "unknown_table";
  const bool no_column = text.starts_with("no such column") ||
                         text.find("has no column named") != std::string_view::npos;
  return no_column ? "unknown_column" : "sql";
}

bool overlap(const std::set<std::string>& left, const std::set<std::string>& right) {
  return std::ranges::any_of(left, [&](const std::string& name) { return right.contains(name); });
}

}  // namespace

Connection::Connection(const Address& address, const SessionOptions& options)
    : Session(address, options),
      // Kettle's driver stores a date as milliseconds since 1970.
      times_as_millis_(options.conventions.kettle ? option(address, "date_class") != "text"
                                                  : option(address, "date_class") == "integer"),
      longest_wait_(parse_integer(option(address, "busy_timeout")).value_or(kDefaultWaitMillis)) {
  if (!is_missing()) open(false);
}

bool Connection::is_missing() const {
  return !handle_ && address().database != ":memory:" &&
         access(address().database.c_str(), F_OK) != 0;
}

void Connection::open(bool create) {
  if (handle_) return;
  if (!create && is_missing()) throw cannot_connect(address(), "there is no such file");
  sqlite3* opened = nullptr;
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0);
  const int status = sqlite3_open_v2(address().database.c_str(), &opened, flags, nullptr);
  std::unique_ptr<sqlite3, Close> handle(opened);
  if (status != SQLITE_OK) throw cannot_connect(address(), sqlite3_errstr(status));
  handle_ = std::move(handle);
  sqlite3_busy_handler(opened, keep_waiting, this);
  sqlite3_set_authorizer(opened, note_access, this);
  const auto is_stopped = [](void* pointer) {
    const auto* self = static_cast<Connection*>(pointer);
    return self->options().stop.stop_requested() && !self->rolling_back_ ? 1 : 0;
  };
  sqlite3_progress_handler(opened, kStepsBetweenLooks, is_stopped, this);
  const bool begun = std::exchange(begun_, false);
  for (const auto& [name, value] : address().options) {
    if (name != "date_class" && name != "busy_timeout") execute("PRAGMA " + name + " = " + value);
  }
  if (begun) begin();
}

int Connection::keep_waiting(void* self, int tries) {
  auto& connection = *static_cast<Connection*>(self);
  const auto now = std::chrono::steady_clock::now();
  if (tries == 0) connection.waiting_since_ = now;
  if (connection.options().stop.stop_requested()) return 0;
  if (now - connection.waiting_since_ >= connection.longest_wait_) return 0;
  sqlite3_sleep(std::min(tries + 1, 20));
  return 1;
}

int Connection::note_access(void* self, int action, const char* table, const char*, const char*,
                            const char*) {
  Program* program = static_cast<Connection*>(self)->compiling_;
  if (program == nullptr) return SQLITE_OK;
  if (action == SQLITE_READ) program->reads.insert(to_lower(table));
  if (action == SQLITE_INSERT || action == SQLITE_UPDATE || action == SQLITE_DELETE) {
    program->writes.insert(to_lower(table));
  }
  if (action == SQLITE_ALTER_TABLE || (action >= SQLITE_DROP_INDEX && action <= SQLITE_DROP_VIEW)) {
    program->drops_or_alters = true;
  }
  return SQLITE_OK;
}

void Connection::fail() const {
  throw_if_stopped(options().stop);
  const int status = sqlite3_errcode(handle_.get()) & 0xFF;
  const std::string_view text = sqlite3_errmsg(handle_.get());
  std::string_view code = code_of(status, text);
  // ON CONFLICT ROLLBACK takes the earlier rows with it.
  const bool rolled_back = begun_ && sqlite3_get_autocommit(handle_.get()) != 0;
  if (rolled_back && code == "row_refused") code = "sql";
  const int cause = status == SQLITE_IOERR ? sqlite3_system_errno(handle_.get()) : 0;
  if (cause != 0)
    throw Error(code, "{}",
                errno_error(message("{}: {}", address().display(), text), cause).what());
  if (status == SQLITE_BUSY) {
    throw Error(code, "{}: {}", address().display(), text)
        .help("another connection is using the file; busy_timeout sets the milliseconds to wait");
  }
  throw code == "connection" ? Error(code, "{}: {}", address().display(), text)
                             : Error(code, "{}", text);
}

Program Connection::compile_first(std::string_view& sql) {
  throw_if_stopped(options().stop);
  Program program;
  sqlite3_stmt* statement = nullptr;
  const char* rest = nullptr;
  compiling_ = &program;
  const int status = sqlite3_prepare_v2(handle_.get(), sql.data(), static_cast<int>(sql.size()),
                                        &statement, &rest);
  compiling_ = nullptr;
  program.handle.reset(statement);
  if (status != SQLITE_OK) fail();
  if (rest == sql.data()) throw Error("sql", "the SQL holds a zero byte");
  sql.remove_prefix(rest - sql.data());
  return program;
}

Program Connection::compile(std::string_view sql) {
  const std::vector<std::string> statements = dialect().split_script(sql);
  if (statements.size() != 1) {
    throw Error("sql", "expected one statement, but the SQL has {}", statements.size());
  }
  const std::vector<std::string> words = dialect().words(sql);
  open(!words.empty() && words.front() == "create");
  std::string_view text = statements.front();
  return compile_first(text);
}

void Connection::make_way_for(const Program& program) {
  throw_if_stopped(options().stop);
  if (begun_ && sqlite3_get_autocommit(handle_.get()) != 0) {
    throw Error("sql", "{} rolled back after an earlier error", address().display());
  }
  // A reader would else meet the rows that are made from its own, and never end.
  for (auto next = readers_.begin(); next != readers_.end();) {
    OpenReader* reader = *next++;
    if (program.drops_or_alters || overlap(program.writes, reader->program().reads)) {
      reader->set_rest_aside();
    }
  }
}

bool Connection::step(const Program& program) {
  const int status = sqlite3_step(program.get());
  if (status == SQLITE_ROW) return true;
  sqlite3_reset(program.get());
  if (status != SQLITE_DONE) fail();
  return false;
}

int64_t Connection::run(const Program& program) {
  make_way_for(program);
  const int64_t before = sqlite3_total_changes64(handle_.get());
  while (step(program)) {
  }
  return sqlite3_total_changes64(handle_.get()) == before ? 0 : sqlite3_changes64(handle_.get());
}

int64_t Connection::execute(std::string_view script) try {
  std::string_view sql = script;
  const std::vector<std::string> words =
      handle_ ? std::vector<std::string>() : dialect().words(sql);
  open(words.empty() || words.front() != "select");
  int64_t changed = 0;
  while (!sql.empty()) {
    const Program program = compile_first(sql);
    if (!program.handle) continue;
    changed += run(program);
    // After a script's own COMMIT, later statements must not commit one by one.
    if (begun_ && sqlite3_get_autocommit(handle_.get()) != 0) begin();
  }
  return changed;
} catch (Error& error) {
  hide_passwords(error, script);
  throw;
}

// SQLite does not wait for the write lock on behalf of a connection that is reading, so the lock is
// taken first, and readers that stand in the way are set aside.
void Connection::begin() {
  begun_ = false;
  if (handle_) {
    const bool read_only = options().read_only || sqlite3_db_readonly(handle_.get(), "main") == 1;
    const Program program = compile(read_only ? "BEGIN" : "BEGIN IMMEDIATE");
    try {
      run(program);
    } catch (const Error&) {
      if (readers_.empty() || sqlite3_errcode(handle_.get()) != SQLITE_BUSY) throw;
      while (!readers_.empty()) (*readers_.begin())->set_rest_aside();
      run(program);
    }
  }
  begun_ = true;
}

void Connection::commit() {
  if (handle_ && in_transaction()) run(compile("COMMIT"));
  begun_ = false;
  forget_savepoints();
}

void Connection::rollback() noexcept {
  const bool was_begun = std::exchange(begun_, false);
  forget_savepoints();
  rolling_back_ = true;
  if (in_transaction()) {
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
  } else if (was_begun && handle_) {
    // After a failed write SQLite ends the transaction, but restores the file from its journal
    // only at the next read. Until then the file is damaged for whoever copies it.
    sqlite3_exec(handle_.get(), "PRAGMA schema_version", nullptr, nullptr, nullptr);
  }
  rolling_back_ = false;
}

bool Connection::in_transaction() const {
  return begun_ || (handle_ && sqlite3_get_autocommit(handle_.get()) == 0);
}

void Connection::bind_time(sqlite3_stmt* statement, int number, Timestamp instant,
                           const Parameters::Parameter& parameter) {
  if (times_as_millis_) {
    sqlite3_bind_int64(statement, number, instant.millis());
    return;
  }
  Bytes text;
  const Timestamp wall = wall_time(instant, parameter.zone);
  const bool at_midnight = wall.nanos == 0 && wall.seconds % kSecondsPerDay == 0;
  // What the local time alone cannot tell: infinity, BC, and an hour that the clocks show twice.
  if (!has_four_digit_year(wall) || parameter.zone.from_local(wall.seconds) != instant.seconds) {
    print_with_offset(instant, Zone(), text);
    if (text.view().ends_with("+00")) text.append(":00");
  } else if (parameter.date_only || (parameter.type == Type::Date && at_midnight)) {
    print_date(wall, text);
  } else {
    print_date_time(wall, text);
  }
  sqlite3_bind_text64(statement, number, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
}

void Connection::bind(const Program& program, const Parameters& parameters, const Columns& columns,
                      size_t row) {
  sqlite3_stmt* statement = program.get();
  for (size_t i = 0; i < columns.size(); ++i) {
    const Column& column = columns[i];
    const int number = static_cast<int>(i) + 1;
    int status = SQLITE_OK;
    if (column.is_null(row)) {
      sqlite3_bind_null(statement, number);
    } else if (is_stored_as_text(column.type())) {
      const std::string_view text = column.text(row);
      const char* data = text.empty() ? "" : text.data();
      status = column.type() == Type::Binary
                   ? sqlite3_bind_blob64(statement, number, data, text.size(), SQLITE_STATIC)
                   : sqlite3_bind_text64(statement, number, data, text.size(), SQLITE_STATIC,
                                         SQLITE_UTF8);
    } else if (is_temporal(column.type())) {
      bind_time(statement, number, instant_at(column, row), parameters[i]);
    } else if (column.type() == Type::Number) {
      if (std::isnan(column.number(row))) {
        throw Error("row_refused", "SQLite would store NaN as NULL").field(parameters[i].name);
      }
      sqlite3_bind_double(statement, number, column.number(row));
    } else {
      const bool is_boolean = column.type() == Type::Boolean;
      sqlite3_bind_int64(statement, number, is_boolean ? column.boolean(row) : column.integer(row));
    }
    if (status != SQLITE_OK) fail();
  }
}

std::unique_ptr<Reader> Connection::query(std::string_view sql) try {
  open(false);
  std::vector<std::string> statements = dialect().split_script(sql);
  if (statements.empty()) throw Error("sql", "the query is empty");
  for (size_t i = 0; i + 1 < statements.size(); ++i) execute(statements[i]);
  return read_rows(*this, std::make_shared<Program>(compile(statements.back())), {});
} catch (Error& error) {
  hide_passwords(error, sql);
  throw;
}

std::unique_ptr<Statement> Connection::prepare(std::string_view sql, SchemaPtr parameters) {
  return make_statement(*this, sql, parameters);
}

std::unique_ptr<Loader> Connection::load(const LoadOptions& options, SchemaPtr fields) {
  return make_loader(*this, options, fields);
}

std::vector<TableInfo> Connection::tables() {
  std::vector<TableInfo> found;
  for (const auto& row :
       texts("SELECT name, type FROM sqlite_schema WHERE type IN ('table', 'view') "
             "AND substr(name, 1, 7) <> 'sqlite_' ORDER BY name")) {
    found.push_back({.name = row[0], .is_view = row[1] == "view"});
  }
  return found;
}

std::optional<TableInfo> Connection::table(const TableName& name) {
  if (is_missing()) return std::nullopt;
  const std::vector<std::string> parts = dialect().parts(name);
  const std::string schema = parts.size() > 1 ? literal(parts.front()) : "schema";
  const auto found = texts(message(
      "SELECT schema, name, type FROM pragma_table_list({}) WHERE schema = {} COLLATE NOCASE "
      "ORDER BY schema <> 'temp'",
      literal(parts.back()), schema));
  if (found.empty()) return std::nullopt;
  TableInfo info{.schema = found[0][0] == "main" ? "" : found[0][0],
                 .name = found[0][1],
                 .is_view = found[0][2] == "view"};
  std::map<int64_t, std::string> key;
  for (const auto& row :
       texts(message(R"(SELECT name, type, "notnull", pk, hidden FROM pragma_table_xinfo({}, {}) )"
                     "WHERE hidden <> 1",
                     literal(info.name), literal(found[0][0])))) {
    ColumnType column = declared_type(row[1], conventions()).value_or(ColumnType{});
    column.name = row[0];
    column.native_type = to_lower(row[1]);
    info.columns.push_back({.name = row[0],
                            .field = field_of(column, address(), conventions()),
                            .nullable = row[2] == "0",
                            .generated = row[4] != "0"});
    if (row[3] != "0") key[parse_integer(row[3]).value_or(0)] = row[0];
  }
  for (const auto& [position, column] : key) info.primary_key.push_back(column);
  return info;
}

std::unique_ptr<Database> connect(const Address& address, const SessionOptions& options) {
  return std::make_unique<Connection>(address, options);
}

}  // namespace decant::db::sqlite
