#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "db/address.h"
#include "values/batch.h"
#include "values/rejection.h"

namespace decant::db {

// A failure is an Error that carries the server's words. Its code says whose fault it is:
//   "row_refused"  the data: a constraint, a value out of range or too long, a trigger's refusal
//   "unknown_table", "unknown_column", "sql"  the statement
//   "connection"   the server or the network, so nothing more can be done on this connection

/// A table's name as SQL spells it, quoted where it must be: `sales."Order"`.
struct TableName {
  std::string sql;
};

struct ColumnInfo {
  std::string name;  ///< As the catalogue has it.
  Field field;       ///< As a query would read it, with its native type.
  bool nullable = true;
  bool generated = false;  ///< Computed by the server, so that no value may be given.
};

struct TableInfo {
  std::string schema;
  std::string name;
  bool is_view = false;
  /// False where a rollback would not undo a write, as with MyISAM.
  bool transactional = true;
  std::vector<ColumnInfo> columns;
  std::vector<std::string> primary_key;
};

/// A query's rows, streamed in bounded memory. Its connection can do nothing else until it has
/// ended or is destroyed, which abandons the rest without reading it.
///
/// On SQLite alone, readers stay open while their connection runs other statements. They give the
/// rows from before those, so a run may read and write one table.
class Reader {
 public:
  virtual ~Reader() = default;
  virtual const SchemaPtr& schema() const = 0;
  /// Never an empty batch.
  virtual std::optional<Batch> next() = 0;
};

/// SQL with `?` for each parameter, prepared once. Its parameters are the fields of a batch's row.
class Statement {
 public:
  virtual ~Statement() = default;
  /// Returns the number of rows that it changed.
  virtual int64_t execute(const Batch& parameters, size_t row) = 0;
  virtual std::unique_ptr<Reader> query(const Batch& parameters, size_t row) = 0;
  /// The fields that `query` would give, found without fetching rows.
  virtual SchemaPtr describe() = 0;
};

struct LoadOptions {
  TableName table;
  /// The table's column for each field of a batch, as SQL spells it.
  std::vector<std::string> columns;
  /// `write` returns exactly the rows that the server refuses, and loads the others.
  bool reject_rows = false;
  /// Reports the key that the server generates for each row.
  bool return_keys = false;
};

struct Loaded {
  Rejections rejections;
  /// With `return_keys`, an Integer for each row; NULL for a rejected one.
  Column keys;
};

/// Inserts rows by the fastest way that gives the rows and errors of plain INSERTs, inside the
/// connection's open transaction.
///
/// It may leave a bulk statement open between writes. The Database ends that before it does
/// anything else, so loaders and statements can take turns on one connection.
class Loader {
 public:
  virtual ~Loader() = default;
  /// Without `reject_rows`, a refused row throws, from this call or a later one on the connection.
  /// The error gives the row's number among all that this loader was given.
  virtual Loaded write(const Batch& batch) = 0;
  /// Returns once the server has taken every row.
  virtual void flush() = 0;
};

/// How one kind of server spells things. It needs no connection.
class Dialect {
 public:
  explicit Dialect(Address address) : address_(std::move(address)) {}

  /// Always quoted, so exactly this name.
  std::string quote(std::string_view name) const;
  /// Kettle's `quoteField`: quoted only when reserved or oddly spelt, so that the server folds the
  /// case of a plain name. What the user quoted stays as it is.
  std::string name(std::string_view written) const;
  /// Kettle's `getQuotedSchemaTableCombination`.
  TableName table(std::string_view schema, std::string_view table) const;
  /// The names between the dots, as the catalogue has them: unquoted, and folded where the server
  /// folds them.
  std::vector<std::string> parts(const TableName& table) const;
  /// A value as a literal that stays data, whatever it holds.
  std::string literal(const Value& value, const Conventions& conventions) const;

  /// A script's statements, cut at semicolons outside quotes and comments. Blank ones are dropped.
  std::vector<std::string> split_script(std::string_view script) const;
  /// The offset of each `?` outside quotes and comments.
  std::vector<size_t> parameter_marks(std::string_view sql) const;
  /// The statement's words outside strings and comments, in lower case and without name quotes.
  std::vector<std::string> words(std::string_view sql) const;

 private:
  Address address_;
};

struct SessionOptions {
  /// With `kettle`, columns get the types, lengths and masks that Kettle gives them. Without it,
  /// every value is read exactly, and a type that decant does not model arrives as text tagged with
  /// its native type. Times without a zone are in the conventions' zone.
  Conventions conventions;
  size_t batch_rows = 8192;
  /// A stop cancels the statement that is running, which then throws Cancelled, as later ones do.
  std::stop_token stop;
  /// The server refuses writes. ODBC has no such switch that drivers obey.
  bool read_only = false;
};

/// One connection, for one thread at a time. Outside `begin`, each statement commits by itself.
/// Destroying it rolls back. Readers, statements and loaders must not outlive it.
class Database {
 public:
  virtual ~Database() = default;

  virtual const Address& address() const = 0;
  virtual const Dialect& dialect() const = 0;
  /// For what is prepared or queried from now on: connections that share a session may differ here.
  virtual void use_traits(const KettleTraits& traits) = 0;

  /// On SQLite it waits for the file's write lock; to only read from a snapshot, execute BEGIN.
  virtual void begin() = 0;
  /// Throws when the server rolled back instead.
  virtual void commit() = 0;
  /// Works after a stop too, and never throws: a lost connection has rolled back by itself.
  virtual void rollback() noexcept = 0;
  virtual bool in_transaction() const = 0;
  /// Savepoints nest. `keep` ends the innermost, and `undo` rolls back to it and ends it.
  virtual void savepoint() = 0;
  virtual void keep_savepoint() = 0;
  virtual void undo_savepoint() = 0;

  /// Runs SQL as it is written and drops any rows. Returns the number of rows that it changed.
  virtual int64_t execute(std::string_view sql) = 0;
  /// Streams a query without parameters by the fastest way.
  virtual std::unique_ptr<Reader> query(std::string_view sql) = 0;
  /// `parameters` describes the batches that the statement will be given.
  virtual std::unique_ptr<Statement> prepare(std::string_view sql, SchemaPtr parameters) = 0;
  /// `fields` describes the batches that the loader will be given.
  virtual std::unique_ptr<Loader> load(const LoadOptions& options, SchemaPtr fields) = 0;
  /// Empties a table in a way that a rollback undoes.
  virtual void truncate(const TableName& table) = 0;

  /// Tables and views, without their columns.
  virtual std::vector<TableInfo> tables() = 0;
  /// Nothing when there is no such table.
  virtual std::optional<TableInfo> table(const TableName& name) = 0;

  /// The server's number for this session, or 0 where it has none.
  virtual int64_t session_id() const = 0;
  /// The sessions whose locks another session is waiting for, as far as the server tells.
  virtual std::vector<int64_t> sessions_blocking(int64_t session) = 0;
};

/// Connects, and runs the address's SQL on connect.
std::unique_ptr<Database> connect(const Address& address, const SessionOptions& options);

}  // namespace decant::db
