#include "copy/database/transaction.h"

#include "db/open_transaction.h"
#include "state/row_hash.h"

namespace decant::copy {
namespace {

using db::Product;

constexpr int kSecondsOfAYear = 31'536'000;

/// The same for every spelling of a table's name, and in one order for all runs.
std::set<uint64_t> lock_numbers(const db::Database& database, const Names& tables) {
  std::set<uint64_t> numbers;
  for (const std::string& table : tables) {
    const TablePlace place = Catalog::place_for(database, table);
    // MySQL's locks are the server's, and PostgreSQL's those of one database.
    std::string scope;
    if (product_of(database) == Product::MySql) {
      scope = place.schema.empty() ? database.address().database : place.schema;
    }
    numbers.insert(state::hash_bytes(to_lower("decant " + scope + "." + place.name)) >> 1);
  }
  return numbers;
}

}  // namespace

Transaction::Transaction(Lease database, const Names& tables)
    : database_(std::move(database)), unfinished_(tables.size()) {
  try {
    if (product_of(*database_) == Product::PostgreSql) {
      database_->begin();
      for (const uint64_t number : lock_numbers(*database_, tables)) {
        database_->execute(message("SELECT pg_catalog.pg_advisory_xact_lock({})", number));
      }
      if (tables.size() > 1) database_->execute("SET CONSTRAINTS ALL DEFERRED");
    } else if (product_of(*database_) == Product::MySql) {
      for (const uint64_t number : lock_numbers(*database_, tables)) {
        mysql_locks_.push_back(message("'decant {}'", number));
        if (ask(*database_,
                message("SELECT GET_LOCK({}, {})", mysql_locks_.back(), kSecondsOfAYear)) != "1") {
          throw Error("concurrent_run", "another run holds {}", join(tables, ", "))
              .help("run again");
        }
      }
    } else if (database_->address().driver == db::Driver::Sqlite) {
      database_->execute("BEGIN IMMEDIATE");
    }
  } catch (...) {
    Pool::spoil(database_);
    throw;
  }
}

Transaction::~Transaction() {
  if (database_) Pool::spoil(database_);
}

void Transaction::begin() {
  if (!database_->in_transaction()) database_->begin();
}

void Transaction::spare_readers() {
  database_->execute("PRAGMA main.cache_spill = 1000000001");
  spares_readers_ = true;
}

void Transaction::readers_are_done() {
  if (spares_readers_ && unfinished_ == 1) database_->execute("PRAGMA main.cache_spill = 1");
}

void Transaction::finish_one() {
  if (--unfinished_ > 0) return;
  db::commit_or_doubt(*database_);
  const Lease database = std::move(database_);
  try {
    for (const std::string& lock : mysql_locks_) database->execute("DO RELEASE_LOCK(" + lock + ")");
  } catch (...) {
    // The rows are committed, whatever happens now, and the locks end with the session.
    Pool::spoil(database);
  }
}

}  // namespace decant::copy
