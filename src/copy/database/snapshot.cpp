#include "copy/database/snapshot.h"

#include <condition_variable>

#include "base/cancellation.h"
#include "copy/database/catalog.h"
#include "db/rows/table_ranges.h"

namespace decant::copy {
namespace {

constexpr size_t kSqliteReaders = 8;
constexpr int kSqliteTries = 20;

class ExportedSnapshot final : public Snapshot {
 public:
  ExportedSnapshot(std::shared_ptr<Pool> pool, Lease holder)
      : pool_(std::move(pool)), holder_(std::move(holder)), name_(db::export_snapshot(*holder_)) {}

  std::string name() const override { return name_; }

  Lease enter(const std::stop_token& stop) override {
    Lease database = pool_->take(stop);
    db::enter_snapshot(*database, name_);
    return database;
  }

 private:
  std::shared_ptr<Pool> pool_;
  Lease holder_;
  std::string name_;
};

/// SQLite's connections cannot pass a snapshot on, so several begin with no commit between them.
class OpenTransactions final : public Snapshot,
                               public std::enable_shared_from_this<OpenTransactions> {
 public:
  explicit OpenTransactions(std::vector<Lease> readers) : idle_(std::move(readers)) {}

  static std::shared_ptr<Snapshot> begin(Pool& pool, db::Database& witness) {
    for (int tries = 0; tries < kSqliteTries; ++tries) {
      const std::string version = ask(witness, "PRAGMA data_version");
      std::vector<Lease> readers;
      while (readers.size() < kSqliteReaders) {
        db::Database& reader = *readers.emplace_back(pool.take());
        reader.execute("BEGIN");  // `begin` would take the write lock
        has_any(reader, "sqlite_schema");
      }
      if (ask(witness, "PRAGMA data_version") == version) {
        return std::make_shared<OpenTransactions>(std::move(readers));
      }
    }
    return nullptr;
  }

  Lease enter(const std::stop_token& stop) override {
    std::unique_lock lock(mutex_);
    if (!freed_.wait(lock, stop, [&] { return !idle_.empty(); })) throw Cancelled{};
    const Lease reader = std::move(idle_.back());
    idle_.pop_back();
    lock.unlock();
    return {reader.get(), [self = shared_from_this(), reader](db::Database*) {
              const std::scoped_lock held(self->mutex_);
              self->idle_.push_back(reader);
              self->freed_.notify_one();
            }};
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any freed_;
  std::vector<Lease> idle_;
};

}  // namespace

std::shared_ptr<Snapshot> Snapshot::take(const std::shared_ptr<Pool>& pool) {
  const Lease database = pool->take();
  if (pool->address().driver == db::Driver::Sqlite) {
    if (pool->is_missing_file()) return nullptr;
    // Only with a write-ahead log can a writer commit while others read.
    if (pool->is_target_file() && ask(*database, "PRAGMA journal_mode") != "wal") return nullptr;
    return OpenTransactions::begin(*pool, *database);
  }
  // An ODBC driver puts savepoints around statements, and no snapshot passes through those.
  if (pool->address().driver != db::Driver::PostgreSql ||
      product_of(*database) != db::Product::PostgreSql) {
    return nullptr;
  }
  try {
    return std::make_shared<ExportedSnapshot>(pool, database);
  } catch (const Error& error) {
    if (error.code() == "connection") throw;
    pool->settings().log.detailed(message("the source gives no snapshot: {}", error.what()));
    return nullptr;
  }
}

}  // namespace decant::copy
