#pragma once

#include "db/hive/link.h"
#include "db/hive/pending_load.h"

namespace decant::db::hive {

/// Hive has no transactions that span statements, so SQL takes effect at once. Loads and `truncate`
/// wait for `commit`, which changes each table with one statement. Until then SQL that changes
/// rows, or names such a table, is refused.
class Connection final : public Session {
 public:
  Connection(const Address& address, const SessionOptions& options);

  void begin() override { in_transaction_ = true; }
  void commit() override;
  void rollback() noexcept override;
  bool in_transaction() const override { return in_transaction_; }
  void savepoint() override { savepoints_.push_back(changes_); }
  void keep_savepoint() override { savepoints_.pop_back(); }
  /// Throws if anything was changed since.
  void undo_savepoint() override;

  int64_t execute(std::string_view sql) override;
  std::unique_ptr<Reader> query(std::string_view sql) override;
  std::unique_ptr<Statement> prepare(std::string_view sql, SchemaPtr parameters) override;
  std::unique_ptr<Loader> load(const LoadOptions& options, SchemaPtr fields) override;
  void truncate(const TableName& table) override;

  /// Those of the current database.
  std::vector<TableInfo> tables() override;
  std::optional<TableInfo> table(const TableName& name) override;

  /// In a transaction, before the table's first load or `truncate`: they are of this partition.
  void choose_partition(const TableName& table, const Partition& partition) {
    pending(table, partition);
  }

  // For loaders, which outlive transactions.

  PendingLoad& pending(const TableName& table, const Partition& partition = {});
  void note_change() { ++changes_; }

 private:
  std::unique_ptr<Operation> start(std::string_view sql);

  Link link_;
  bool in_transaction_ = false;
  std::string staging_folder_;
  std::vector<std::unique_ptr<PendingLoad>> pending_;
  /// By the names that were asked for.
  std::map<std::string, PendingLoad*> known_;
  uint64_t changes_ = 0;
  std::vector<uint64_t> savepoints_;
};

std::unique_ptr<Loader> make_loader(Connection& connection, const LoadOptions& options,
                                    const SchemaPtr& fields);

}  // namespace decant::db::hive
