#include "copy/database/pool.h"

#include <filesystem>
#include <set>

#include "base/cancellation.h"
#include "copy/database/catalog.h"
#include "values/exact_conventions.h"

namespace decant::copy {
namespace {

using db::Product;

std::mutex target_files_mutex;
std::multiset<std::string> target_files;

std::string real_path(const db::Address& address) {
  std::error_code unresolved;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(address.database), unresolved);
}

void set_up(db::Database& database, Pool::Role role) {
  const bool by_odbc = database.address().driver == db::Driver::Odbc;
  if (product_of(database) == Product::PostgreSql) {
    // A snapshot's holder, and a writer whose source is slow, idle inside their transactions.
    database.execute(
        "SELECT pg_catalog.set_config(name, wanted, false) FROM pg_catalog.pg_settings JOIN "
        "(VALUES "
        "('idle_in_transaction_session_timeout', '0'), ('TimeZone', 'UTC'), "
        "('IntervalStyle', 'postgres'), ('default_transaction_isolation', 'read committed')) "
        "AS s (setting_name, wanted) ON name = setting_name");
    if (role == Pool::Role::Reads) {
      database.execute("SET application_name = " + text_literal(database, kReaderName));
    }
  }
  if (product_of(database) != Product::MySql) return;
  if (by_odbc) database.execute("SET time_zone = '+00:00'");
  // By default a 0 in an AUTO_INCREMENT column would become the next number.
  database.execute(
      role == Pool::Role::Reads
          ? "SET sql_select_limit = 18446744073709551615"
          : "SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'");
}

bool still_answers(db::Database& database) {
  if (product_of(database) != Product::PostgreSql && product_of(database) != Product::MySql) {
    return true;
  }
  try {
    database.execute("SELECT 1");
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

struct Pool::Connection {
  /// Passes the stops of the run and of the present user on to the session.
  struct Stops {
    Stops(const std::stop_source& session, const std::stop_token& run, const std::stop_token& user)
        : on_run(run, [session = session]() mutable { session.request_stop(); }),
          on_user(user, [session = session]() mutable { session.request_stop(); }) {}

    OnStop on_run;
    OnStop on_user;
  };

  std::stop_source stop;
  std::unique_ptr<db::Database> database;
  std::optional<Stops> stops;
};

struct Pool::HandBack {
  std::shared_ptr<Pool> pool;
  std::shared_ptr<Connection> connection;
  bool spoilt = false;

  void operator()(db::Database* database) {
    if (database->in_transaction()) database->rollback();
    connection->stops.reset();
    if (spoilt || connection->stop.stop_requested()) return connection.reset();
    const std::scoped_lock lock(pool->mutex_);
    pool->idle_.push_back(std::move(connection));
  }
};

Pool::Pool(db::Address address, EndpointSettings settings, Role role)
    : address_(std::move(address)), settings_(std::move(settings)), role_(role) {
  if (address_.driver != db::Driver::Sqlite) return;
  identity_ = real_path(address_);
  const std::scoped_lock lock(target_files_mutex);
  if (role_ == Role::Writes) target_files.insert(identity_);
}

Pool::~Pool() {
  if (address_.driver != db::Driver::Sqlite || role_ != Role::Writes) return;
  const std::scoped_lock lock(target_files_mutex);
  target_files.erase(target_files.find(identity_));
}

std::shared_ptr<Pool::Connection> Pool::reuse() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return nullptr;
  std::shared_ptr<Connection> connection = std::move(idle_.back());
  idle_.pop_back();
  return connection;
}

std::shared_ptr<Pool::Connection> Pool::open(const std::stop_token& stop) const {
  auto connection = std::make_shared<Connection>();
  connection->stops.emplace(connection->stop, settings_.stop, stop);
  connection->database = db::connect(address_, {.conventions = exact_conventions(),
                                                .batch_rows = settings_.batch_rows,
                                                .stop = connection->stop.get_token(),
                                                .read_only = role_ == Role::Reads});
  set_up(*connection->database, role_);
  return connection;
}

Lease Pool::take(const std::stop_token& stop) {
  std::shared_ptr<Connection> connection;
  while ((connection = reuse())) {
    connection->stops.emplace(connection->stop, settings_.stop, stop);
    if (still_answers(*connection->database)) break;
  }
  if (!connection) connection = open(stop);
  db::Database* database = connection->database.get();
  return {database, HandBack{shared_from_this(), std::move(connection)}};
}

void Pool::spoil(const Lease& lease) { std::get_deleter<HandBack>(lease)->spoilt = true; }

std::string Pool::identity(db::Database& database) {
  const std::scoped_lock lock(mutex_);
  if (!identity_.empty()) return identity_;
  if (product_of(database) == Product::PostgreSql) {
    identity_ = ask(database,
                    "SELECT pg_catalog.current_database() || ' since ' || "
                    "extract(epoch FROM pg_catalog.pg_postmaster_start_time())");
  } else if (product_of(database) == Product::MySql) {
    identity_ = ask(database, "SELECT CONCAT_WS(':', @@hostname, @@port, @@datadir, @@server_id)");
  } else {
    identity_ = address_.display();
  }
  return identity_;
}

bool Pool::is_missing_file() const {
  std::error_code unreadable;
  return address_.driver == db::Driver::Sqlite && !std::filesystem::exists(identity_, unreadable);
}

bool Pool::is_target_file() const {
  const std::scoped_lock lock(target_files_mutex);
  return address_.driver == db::Driver::Sqlite && target_files.contains(identity_);
}

}  // namespace decant::copy
