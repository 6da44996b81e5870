#pragma once

#include <functional>

#include "db/column_type.h"
#include "db/database.h"

namespace decant::db {

/// All rows of a small result of texts and integers. NULL is empty.
std::vector<std::vector<std::string>> texts_of(Reader& reader);

/// What the drivers' connections have in common.
class Session : public Database {
 public:
  Session(const Address& address, SessionOptions options);

  const Address& address() const override { return address_; }
  const Dialect& dialect() const override { return dialect_; }
  void use_traits(const KettleTraits& traits) override;
  const SessionOptions& options() const { return options_; }
  const Conventions& conventions() const { return options_.conventions; }
  const Zone& zone() const { return zone_; }

  void savepoint() override;
  void keep_savepoint() override;
  void undo_savepoint() override;
  void truncate(const TableName& table) override;
  int64_t session_id() const override { return 0; }
  std::vector<int64_t> sessions_blocking(int64_t /*session*/) override { return {}; }

  SchemaPtr schema_of(const std::vector<ColumnType>& columns) const;
  /// Whether a reader should hand over what it has.
  bool is_full(size_t rows, size_t bytes) const {
    return rows >= options_.batch_rows || bytes >= kBatchBytes;
  }
  std::vector<std::vector<std::string>> texts(std::string_view sql) {
    return texts_of(*query(sql));
  }
  /// A text as an SQL literal, also when it is empty.
  std::string literal(std::string_view text) const;

 protected:
  /// For a driver that learns the kind of server only once it has connected.
  void set_product(Product product);
  /// The name of a new savepoint, and of the innermost, which is then forgotten.
  std::string push_savepoint();
  std::string pop_savepoint();
  void forget_savepoints() { savepoints_ = 0; }

 private:
  Address address_;
  Dialect dialect_;
  SessionOptions options_;
  Zone zone_;
  int savepoints_ = 0;
};

/// Runs a call that cannot be interrupted, such as a log-in, on a thread of its own. A stop throws
/// Cancelled and leaves the call to end by itself, so it must own all that it uses.
void run_unless_stopped(std::function<void()> call, const std::stop_token& stop);

/// The "connection" error for a log-in that failed.
Error cannot_connect(const Address& address, std::string_view reason);

/// Adds where in a query's result a value was met. Rows count from 0 here.
Error in_result_row(Error error, int64_t row);

}  // namespace decant::db
