#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "db/rows/table.h"
#include "sdk/placement.h"

namespace decant {

class Session;
class Turn;

/// How one copy of a step reaches a database: `context.transactions().link(context.name())`.
///
/// The connection may be shared with other steps, so all work on it happens within a Turn. A step
/// that writes should use `write_rows` (sdk/row_writer.h), which also commits.
class DatabaseLink {
 public:
  /// Writes a step's rows again, through the link that it is given.
  using Redo = std::function<void(DatabaseLink&)>;

  DatabaseLink(const PlannedUse& planned, Placement placement, Session& session,
               std::function<void(Redo)> add_redo = {});
  DatabaseLink(const DatabaseLink&) = delete;
  DatabaseLink& operator=(const DatabaseLink&) = delete;
  ~DatabaseLink();

  const DatabaseUse& use() const { return planned_.use; }
  const Placement& placement() const { return placement_; }
  /// With the settings of this step's own connection.
  const db::Dialect& dialect() const { return dialect_; }

  /// Opens a query whose rows may be emitted as they are read, up to `limit` unless that is 0. On
  /// a shared connection they are first set aside, on disk if need be, so that the query never
  /// meets what the run writes after it began.
  std::unique_ptr<db::Reader> read(const std::function<std::unique_ptr<db::Reader>(Turn&)>& open,
                                   uint64_t limit = 0);
  /// Only where the placement says `redo`.
  void redo_after_rollback(Redo redo) { add_redo_(std::move(redo)); }

 private:
  friend class Turn;

  const PlannedUse& planned_;
  Placement placement_;
  Session& session_;
  db::Dialect dialect_;
  std::function<void(Redo)> add_redo_;
  std::vector<std::shared_ptr<void>> kept_;
};

/// The sole use of a link's connection, inside the transaction that the step's writes belong to.
///
/// Never emit or read rows while holding one: the step at the other end may be waiting for it. An
/// exception that ends it rolls the transaction back, so go on from errors with `db::attempt`.
class Turn {
 public:
  /// Waits for the other steps, and connects if none has. Throws Cancelled if one of them failed.
  explicit Turn(DatabaseLink& link);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

  db::Database& database() const;
  const db::Dialect& dialect() const { return link_.dialect_; }

  /// Owns a statement, or whatever holds one, for as long as the link, and destroys it safely.
  template <typename T>
  T& keep(std::unique_ptr<T> thing) {
    T& kept = *thing;
    link_.kept_.emplace_back(std::move(thing));
    return kept;
  }

  /// The table of the step's DatabaseUse, emptied first if the run is to do that.
  db::Table table();
  /// One that a row names.
  db::Table table(db::TableName name);

  /// Counts rows for the list of what stays after a failure.
  void count_written(uint64_t rows);
  /// Adds to that list, in words that follow the step's name.
  void lasts(std::string what);
  /// `flush` is called before any other step gets the connection, and before a commit.
  void leave_open(std::function<void()> flush);
  void flush();
  void commit();
  /// Calls `run`. Where the server would end the transaction for this statement, it commits before
  /// and begins again after, and returns true.
  bool outside_if_needed(std::string_view statement, const std::function<void()>& run);

 private:
  void truncate(const db::Table& table);

  DatabaseLink& link_;
  std::unique_lock<std::mutex> lock_;
  int exceptions_;
};

}  // namespace decant
