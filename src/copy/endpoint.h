#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "base/log.h"
#include "copy/spec.h"
#include "db/database.h"
#include "state/horizon.h"
#include "state/stored_position.h"

// The two ends of a copy. Each is a database, a folder or one file, and any thread may use it.
// Values travel exactly: without Kettle's conventions, and with times that have no zone in UTC.

namespace decant {
class MemoryBudget;
}

namespace decant::copy {

/// The columns of the rows that are copied.
struct TableShape {
  /// Each with its native type, in the words of `product`.
  std::vector<db::ColumnInfo> columns;
  /// Empty if there is none, or if one of its columns is not copied.
  std::vector<std::string> primary_key;
  /// Nothing for files. There, and for an added column, native types are in PostgreSQL's words.
  std::optional<db::Product> product;

  SchemaPtr schema() const;
};

struct PartReceipt;
struct PartWriting;
struct RemoteReading;

using Receiver = std::function<void(const Batch&)>;
/// Reads some of a table's rows. A stop throws Cancelled.
using Part = std::function<void(const Receiver&, std::stop_token)>;

class Source {
 public:
  virtual ~Source() = default;

  /// Without a password.
  virtual std::string display() const = 0;
  /// Tables, but no views and none of decant's own. Those outside the default schema are
  /// "schema.name".
  virtual std::vector<std::string> tables() = 0;
  /// Of a table with its `columns`, or of a query. Throws "unknown_table" or "unknown_column".
  virtual TableShape describe(const TableSpec& table) = 0;
  /// From now on all reads see the source as it is at this moment, where it offers that.
  /// Returns whether it does.
  virtual bool take_snapshot() = 0;
  /// Up to `most` parts that can be read side by side, and together hold each row once. Their
  /// batches have the types of `shape`, which `describe` gave.
  virtual std::vector<Part> parts(const TableSpec& table, const TableShape& shape, int most) = 0;
  /// The same for the tasks of a cluster, of the rows that meet a condition, which may be empty.
  /// `count_for` says how many parts some bytes are worth. Null where tasks cannot read it.
  virtual std::unique_ptr<RemoteReading> remote_reading(
      const TableSpec& table, const TableShape& shape, const std::string& condition,
      const std::function<size_t(uint64_t)>& count_for);

  // For incremental reads, which only a database offers.

  /// Null for files.
  virtual const db::Address* address() const { return nullptr; }
  /// A connection that only reads, named as `kReaderName` says. Dropping it hands it back.
  virtual std::shared_ptr<db::Database> connect(bool /*in_snapshot*/) { return nullptr; }
  /// `SELECT columns FROM table WHERE filter`, fit to be a subquery.
  virtual std::string select(const TableSpec& /*table*/, const TableShape& /*shape*/) { return {}; }
  /// Reads the rows of `select` that meet a condition, which may be empty, as `parts` would.
  virtual void read_where(db::Database& /*database*/, const TableSpec& /*table*/,
                          const TableShape& /*shape*/, const std::string& /*condition*/,
                          const Receiver& /*receive*/) {}
  /// Nothing for a query.
  virtual std::optional<db::TableName> table_name(const TableSpec& /*table*/) { return {}; }
};

/// What is to be written to one table.
struct Load {
  std::string table;
  TableShape shape;
  /// Never Unset. Merge replaces the rows that have the same keys, and adds the others.
  Mode mode = Mode::Append;
  std::vector<std::string> keys;
  /// As it was read. The writer holds it against other runs, and commits it with the rows.
  std::optional<state::StoredPosition> position;
  /// The user chose no mode, so fail with "target_not_empty" if it has rows once it is held.
  bool must_be_empty = false;
};

/// Writes to one table, for one thread at a time. Nothing shows before `commit`, and a writer that
/// is destroyed or killed before that leaves the rows and the position as they were.
class TableWriter {
 public:
  virtual ~TableWriter() = default;

  /// Every value arrives exactly, or this or `commit` throws, naming the row and the column.
  virtual void write(const Batch& batch) = 0;
  /// Under Mode::Merge, deletes the rows that have these keys. The batch has only the key fields.
  virtual void remove(const Batch& keys) = 0;
  /// `position` is the new text, if the load has a position.
  virtual void commit(const std::string& position) = 0;
  /// After the commit, how many of the written rows the table's own rules kept out.
  virtual uint64_t rows_dropped() const { return 0; }

  /// Lets the tasks of a cluster write the rows as files, in place of `write`. Null where that
  /// cannot be. `adopt` then takes one attempt's file from each task, in order.
  virtual const PartWriting* delegate() { return nullptr; }
  virtual void adopt(const PartReceipt& /*part*/) {}
};

class Target {
 public:
  virtual ~Target() = default;

  virtual std::string display() const = 0;
  /// False for a table that is not there.
  virtual bool has_rows(const std::string& table) = 0;
  /// Finishes first what a killed run left half published.
  virtual state::StoredPosition position(const std::string& table, const std::string& key) = 0;
  /// The texts of the table's positions but the one with this key.
  virtual std::vector<std::string> other_positions(const std::string& /*table*/,
                                                   const std::string& /*key*/) {
    return {};
  }
  /// Changes a position and no rows. Throws "concurrent_run" as `open` does.
  virtual void move_position(const std::string& table, const state::StoredPosition& read,
                             const std::string& text) = 0;
  /// Which of `tables` this one refers to by foreign keys, itself aside.
  virtual std::vector<std::string> parents(const std::string& table,
                                           const std::vector<std::string>& tables) = 0;
  /// The DDL that `open` would run, or in words what it would make. Changes nothing, and throws
  /// what `open` would for a change that loses data.
  virtual std::vector<std::string> changes(const Load& load) = 0;
  /// Makes the table or adds the columns that it lacks. Waits for any other run that holds the
  /// position, and throws "concurrent_run" if that has moved it since it was read.
  virtual std::unique_ptr<TableWriter> open(const Load& load, std::stop_token stop) = 0;
  /// Loads that foreign keys tie together, parents first, of which one at least is a replace. Their
  /// writers share a transaction, are used one after another, and all commit with the last one.
  virtual std::vector<std::unique_ptr<TableWriter>> open_together(const std::vector<Load>& loads,
                                                                  std::stop_token stop);
  /// How many writers may be open at once.
  virtual int most_writers() const = 0;
  /// The same place, to read what it holds.
  virtual std::unique_ptr<Source> as_source() = 0;
};

/// What an endpoint needs from its run.
struct EndpointSettings {
  FileFormat format = FileFormat::Unset;
  CsvSettings csv;
  MemoryBudget* memory = nullptr;
  size_t batch_rows = 8192;
  Log log;
  std::stop_token stop;
};

using state::kReaderName;

std::unique_ptr<Source> database_source(const db::Address& address,
                                        const EndpointSettings& settings);
std::unique_ptr<Target> database_target(const db::Address& address,
                                        const EndpointSettings& settings);
/// One file if the path ends in a format's extension and is no folder, and otherwise a folder.
std::unique_ptr<Source> file_source(const std::string& path, const EndpointSettings& settings);
std::unique_ptr<Target> file_target(const std::string& path, const EndpointSettings& settings);

}  // namespace decant::copy
