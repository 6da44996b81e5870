#include "db/mysql/connection.h"

#include <algorithm>
#include <cmath>

#include "db/drivers.h"
#include "db/settings.h"
#include "db/sql_tokens.h"
#include "db/written_passwords.h"
#include "values/decimal.h"

namespace decant::db::mysql {
namespace {

/// The file in a user's own LOAD DATA LOCAL INFILE 'name'.
std::optional<LocalData> file_named_in(const std::vector<Token>& statement) {
  if (statement.empty() || !statement.front().is("load")) return std::nullopt;
  for (size_t i = 2; i < statement.size(); ++i) {
    if (statement[i].kind != Token::Kind::String) continue;
    if (!statement[i - 2].is("local") || !statement[i - 1].is("infile")) break;
    return LocalData{replace_all(statement[i].unquoted(), "\\\\", "\\")};
  }
  return std::nullopt;
}

bool may_change_character_set(const std::vector<Token>& statement) {
  return std::ranges::any_of(statement, [](const Token& token) {
    const std::string text = to_lower(token.text);
    // A dump sets it inside a comment that only MySQL runs.
    return text.find("names") != std::string::npos || text.find("char") != std::string::npos;
  });
}

}  // namespace

Connection::Connection(const Address& address, const SessionOptions& options)
    : Session(address, options),
      link_(address, options.stop),
      datetime_zone_(address.options.contains("servertimezone")
                         ? Zone(option(address, "servertimezone"))
                         : zone()),
      timestamp_zone_(datetime_zone_) {
  // The timeouts are long because a reader may wait on a slow step, and a writer on a slow source.
  std::string settings =
      "SET autocommit = 1, net_write_timeout = 2147483, net_read_timeout = 2147483, wait_timeout = "
      "2147483";
  if (option(address, "jdbccomplianttruncation") != "no") {
    settings += ", sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'STRICT_TRANS_TABLES')";
  }
  link_.send(settings);
  pin_character_set();
  if (!conventions().kettle) pin_zone();
  if (address.options.contains("sessionvariables")) {
    execute("SET " + replace_all(option(address, "sessionvariables"), ";", ","));
  }
}

void Connection::pin_character_set() {
  // The bytes stay UTF-8 whatever the collation, since the server converts them.
  const std::string collation = option(address(), "connectioncollation");
  link_.send("SET NAMES utf8mb4");
  if (!collation.empty()) link_.send("SET collation_connection = " + literal(collation));
}

// A TIMESTAMP is an instant, which the server shows in the session's zone. JDBC leaves that zone
// alone and takes what it shows for local time, so only an exact session sets it.
void Connection::pin_zone() {
  if (datetime_zone_.name() != "UTC") {
    try {
      link_.send("SET time_zone = " + literal(datetime_zone_.name()));
      return;
    } catch (const Error& error) {
      if (error.code() != "sql") throw;
    }
  }
  // Many servers have no table of zones.
  const int minutes = datetime_zone_.offset_at(now().seconds) / 60;
  const std::string offset = message("{}{:02}:{:02}", minutes < 0 ? '-' : '+',
                                     std::abs(minutes) / 60, std::abs(minutes) % 60);
  link_.send("SET time_zone = " + literal(offset));
  timestamp_zone_ = minutes == 0 ? Zone() : Zone("GMT" + offset);
}

const Zone& Connection::zone_of(std::string_view native_type) const {
  if (base_type(native_type) == "timestamp") return timestamp_zone_;
  return base_type(native_type) == "datetime" ? datetime_zone_ : zone();
}

Zone Connection::zone_for(const Parameters::Parameter& parameter,
                          std::string_view native_type) const {
  // Kettle hands the driver a Date with the calendar of its field.
  if (conventions().kettle && parameter.type == Type::Date) return parameter.zone;
  return native_type.empty() ? datetime_zone_ : zone_of(native_type);
}

void Connection::print_literal(const Parameters::Parameter& parameter, const Zone& zone,
                               const Column& column, size_t row, Bytes& out) const {
  if (column.is_null(row)) return out.append("NULL");
  const auto refuse = [&](std::string_view value) {
    throw Error("row_refused", "MySQL cannot hold {}", value).field(parameter.name);
  };
  switch (column.type()) {
    case Type::Integer:
      return print_integer(column.integer(row), out);
    case Type::Boolean:
      return out.append(column.boolean(row) ? '1' : '0');
    case Type::Number:
      if (!std::isfinite(column.number(row))) refuse("NaN or an infinite number");
      return print_number(column.number(row), out);
    case Type::BigNumber:
      if (!is_finite_decimal(column.text(row))) refuse(column.text(row));
      return out.append(column.text(row));
    case Type::Date:
    case Type::Timestamp: {
      const Timestamp wall = wall_time(instant_at(column, row), zone);
      if (!has_four_digit_year(wall)) refuse("a date outside the years 1 to 9999");
      out.append('\'');
      (parameter.date_only ? print_date : print_date_time)(round_to_micros(wall), out);
      return out.append('\'');
    }
    case Type::Binary:
      out.append("_binary ");
      break;
    case Type::String:
      break;
  }
  const std::string_view text = column.text(row);
  out.append('\'');
  char* room = out.room(2 * text.size() + 1);
  out.advance(mysql_real_escape_string(link_.get(), room, text.data(), text.size()));
  out.append('\'');
}

// With autocommit off, a transaction begins again after DDL has committed one.
void Connection::begin() {
  link_.send("SET autocommit = 0");
  link_.rolled_back = false;
  begun_ = true;
}

void Connection::commit() {
  if (link_.rolled_back && begun_) {
    rollback();
    throw Error("sql", "{} rolled back instead of committing, after a deadlock",
                address().display());
  }
  link_.idle();
  // A stop must not hang up now, or nobody would know whether the rows were committed.
  const SilenceWatch::Wait wait = link_.watched();
  if (mysql_commit(link_.get()) != 0) throw link_.last_error();
  mysql_autocommit(link_.get(), 1);
  begun_ = false;
  forget_savepoints();
}

void Connection::rollback() noexcept {
  begun_ = false;
  forget_savepoints();
  const SilenceWatch::Wait wait = link_.watched();
  if (link_.reading || mysql_rollback(link_.get()) != 0 || mysql_autocommit(link_.get(), 1) != 0) {
    link_.hang_up();
  }
}

bool Connection::in_transaction() const {
  return begun_ || (link_.get()->server_status & SERVER_STATUS_IN_TRANS) != 0;
}

int64_t Connection::execute(std::string_view sql) try {
  const std::vector<Token> statement = tokens(sql, Product::MySql);
  link_.send(sql, file_named_in(statement));
  const int64_t changed = link_.finish();
  const bool sets = statement.empty() || statement.front().is("set");
  if (sets && may_change_character_set(tokens_with_comments(sql, Product::MySql))) {
    link_.send("SET character_set_client = utf8mb4, character_set_results = utf8mb4");
  }
  return changed;
} catch (Error& error) {
  hide_passwords(error, sql);
  throw;
}

ServerStatement Connection::prepare_on_server(std::string_view sql) {
  constexpr unsigned kCannotPrepare = 1295;
  ServerStatement statement(mysql_stmt_init(link_.idle()));
  if (!statement) throw std::bad_alloc();
  const auto blocking = link_.interruptible();
  if (mysql_stmt_prepare(statement.get(), sql.data(), sql.size()) == 0) return statement;
  if (mysql_stmt_errno(statement.get()) == kCannotPrepare) return nullptr;
  link_.fail(statement.get());
}

std::unique_ptr<Reader> Connection::query(std::string_view sql) try {
  const std::vector<std::string> statements = dialect().split_script(sql);
  if (statements.empty()) throw Error("sql", "the query is empty");
  for (size_t i = 0; i + 1 < statements.size(); ++i) execute(statements[i]);
  if (!conventions().kettle) {
    ServerStatement statement = prepare_on_server(statements.back());
    if (needs_binary_rows(statement.get())) return read_binary_rows(*this, std::move(statement));
  }
  return read_text_rows(*this, statements.back());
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

std::unique_ptr<Database> connect(const Address& address, const SessionOptions& options) {
  return std::make_unique<Connection>(address, options);
}

}  // namespace decant::db::mysql
