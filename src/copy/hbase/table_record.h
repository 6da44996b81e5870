#pragma once

#include "copy/endpoint.h"
#include "db/hbase/client.h"

namespace decant::copy {

/// In each namespace that decant copies to, with a row for each table.
constexpr std::string_view kRecordTable = "decant_tables";

/// How a copy has laid out a table: each column is the cell of its name, in one family.
struct HBaseLayout {
  std::string family;
  /// Its primary key makes the row key. Those columns are cells too, so every row has one.
  TableShape shape;

  bool fits(const db::hbase::Row& row) const;
};

/// What decant notes of an HBase table, as it was when this was made.
class TableRecord {
 public:
  /// Whether a load has begun to write and not ended, and what the table held before it.
  enum class Unfinished { No, IntoEmpty, IntoRows };

  /// Throws "bad_record" for one of a newer version.
  TableRecord(db::hbase::Client& client, const std::string& table);

  /// The table may have been dropped or filled by others since.
  std::optional<HBaseLayout> layout() const;
  state::StoredPosition position(const std::string& key) const;
  Unfinished unfinished() const;

 private:
  friend class TableLease;
  std::string text(const std::string& qualifier) const;

  std::string place_;
  db::hbase::Row row_;
};

/// The right to write a table and its record. HBase ties no lock to a connection, so that of a run
/// which was killed is free only after a minute.
class TableLease {
 public:
  /// Waits for its turn.
  TableLease(db::hbase::Client& client, const std::string& table, const Log& log,
             const std::stop_token& stop);
  TableLease(const TableLease&) = delete;
  TableLease& operator=(const TableLease&) = delete;
  ~TableLease();

  /// Call it between rounds of work. All of these throw "lease_lost" if another run has taken over.
  void renew();
  /// Before the first row is written.
  void begin(const HBaseLayout& layout, TableRecord::Unfinished unfinished);
  /// After the last one, with the revision after `read` if the load has a position.
  void finish(const std::optional<state::StoredPosition>& read, const std::string& position);
  void move_position(const state::StoredPosition& read, const std::string& position);
  /// A position tells which rows the table was given, and a replace takes those away.
  void forget_positions();

  /// Throws for a position that is too large for a cell.
  static void check_size(const std::string& position);

 private:
  bool try_to_take();
  void store(std::vector<db::hbase::Cell> cells);

  db::hbase::Client& client_;
  std::string table_;
  std::string place_;
  std::string key_;
  std::string token_;
  std::chrono::steady_clock::time_point renewed_;
};

}  // namespace decant::copy
