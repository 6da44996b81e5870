#pragma once

#include <sqlite3.h>

#include <chrono>
#include <set>

#include "db/parameters.h"
#include "db/session.h"

namespace decant::db::sqlite {

/// A compiled statement, and what it touches.
struct Program {
  struct Finalize {
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
  };

  sqlite3_stmt* get() const { return handle.get(); }

  std::unique_ptr<sqlite3_stmt, Finalize> handle;
  std::set<std::string> reads;
  std::set<std::string> writes;
  bool drops_or_alters = false;
};

/// A reader that is still stepping through a table.
class OpenReader : public Reader {
 public:
  virtual const Program& program() const = 0;
  /// Moves the rest of its rows to a temporary file, so that they stay what they were.
  virtual void set_rest_aside() = 0;
};

class Connection final : public Session {
 public:
  Connection(const Address& address, const SessionOptions& options);

  void begin() override;
  void commit() override;
  void rollback() noexcept override;
  bool in_transaction() const override;
  int64_t execute(std::string_view sql) override;
  std::unique_ptr<Reader> query(std::string_view sql) override;
  std::unique_ptr<Statement> prepare(std::string_view sql, SchemaPtr parameters) override;
  std::unique_ptr<Loader> load(const LoadOptions& options, SchemaPtr fields) override;
  std::vector<TableInfo> tables() override;
  std::optional<TableInfo> table(const TableName& name) override;

  /// Compiles SQL that holds one statement.
  Program compile(std::string_view sql);
  /// Binds one row. Its columns must outlive the run. Throws "row_refused" for NaN.
  void bind(const Program& program, const Parameters& parameters, const Columns& columns,
            size_t row);
  /// Call it before a program's first step.
  void make_way_for(const Program& program);
  /// Whether there is a row. At the end, or at an error, the program is reset.
  bool step(const Program& program);
  /// Steps to the end, and returns the number of rows changed.
  int64_t run(const Program& program);
  int64_t last_row_id() const { return sqlite3_last_insert_rowid(handle_.get()); }

  std::set<OpenReader*>& readers() { return readers_; }

 private:
  struct Close {
    void operator()(sqlite3* handle) const { sqlite3_close_v2(handle); }
  };

  bool is_missing() const;
  void open(bool create);
  Program compile_first(std::string_view& sql);
  [[noreturn]] void fail() const;
  void bind_time(sqlite3_stmt* statement, int number, Timestamp instant,
                 const Parameters::Parameter& parameter);

  static int note_access(void* self, int action, const char* table, const char*, const char*,
                         const char*);
  static int keep_waiting(void* self, int tries);

  /// Null until a file that is missing has been created by a statement.
  std::unique_ptr<sqlite3, Close> handle_;
  Program* compiling_ = nullptr;
  std::set<OpenReader*> readers_;
  bool begun_ = false;
  bool rolling_back_ = false;
  bool times_as_millis_;
  std::chrono::milliseconds longest_wait_;
  std::chrono::steady_clock::time_point waiting_since_;
};

/// What a column's declared type promises. Nothing where it promises nothing.
std::optional<ColumnType> declared_type(std::string_view declaration,
                                        const Conventions& conventions);

/// Reads the rows of a program whose parameters are bound.
std::unique_ptr<Reader> read_rows(Connection& connection, std::shared_ptr<const Program> program,
                                  Columns bound);
/// The fields that a program declares, with a String for each expression.
SchemaPtr declared_schema(const Connection& connection, const Program& program);

std::unique_ptr<Statement> make_statement(Connection& connection, std::string_view sql,
                                          const SchemaPtr& fields);
std::unique_ptr<Loader> make_loader(Connection& connection, const LoadOptions& options,
                                    const SchemaPtr& fields);

}  // namespace decant::db::sqlite
