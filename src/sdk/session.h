#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <set>

#include "sdk/stand_ins.h"
#include "sdk/transactions.h"

namespace decant {

/// One connection of a run, and what was written through it. Steps reach it by a DatabaseLink.
class Session {
 public:
  using Clock = std::chrono::steady_clock;

  /// What one step wrote.
  struct Tally {
    uint64_t pending_rows = 0;
    uint64_t committed_rows = 0;
    bool pending_truncate = false;
    bool committed_truncate = false;
    /// What it did beyond the reach of a rollback, as the end of a sentence.
    std::set<std::string> lasting;
  };

  /// What it is doing, for a thread that does not have the turn.
  struct Activity {
    int64_t id = 0;
    const PlannedUse* user = nullptr;
    const PlannedUse* writer = nullptr;
    bool busy = false;
    Clock::time_point since;
  };

  /// A patient session goes on after the run has stopped, until `give_up`.
  Session(db::Address address, db::SessionOptions options, bool patient, bool commits_at_end);

  const db::Address& address() const { return address_; }
  bool commits_at_end() const { return commits_at_end_; }
  Activity activity() const;
  void give_up() { patience_.request_stop(); }

  /// Whoever holds this has the turn, which all that follows needs.
  std::mutex& turn() { return turn_; }
  void start_turn(const PlannedUse& user, bool writes);
  void end_turn();

  /// Connects when first asked.
  db::Database& database();
  /// The same, with the traits of this step's own connection.
  db::Database& database_for(const PlannedUse& user);
  bool in_transaction() const { return database_ && database_->in_transaction(); }
  Tally& tally(const PlannedUse& use) { return tallies_[&use]; }
  const std::map<const PlannedUse*, Tally>& tallies() const { return tallies_; }
  /// Set for the connection that a trial writes through.
  std::optional<StandIns>& stand_ins() { return stand_ins_; }
  /// True the first time that it is asked about a table.
  bool claim_truncate(const db::TableName& table) { return truncated_.insert(table.sql).second; }

  /// Notes that an owner left a bulk statement open, whose errors are its step's.
  void leave_open(const void* owner, const PlannedUse& user, std::function<void()> flush);
  /// Ends the open bulk statement, unless it is this owner's.
  void flush_except(const void* owner);
  /// The same for a destructor, which cannot throw: the next turn throws instead.
  void flush_or_break_off() noexcept;
  void forget(const void* owner);

  void commit();
  void roll_back() noexcept;
  /// Rolls back because a statement failed. What follows would be written to a part of a load.
  void break_off() noexcept;
  bool broken() const { return broken_; }
  /// Gives up the turn, and throws Cancelled once the failed step has stopped the run. If no step
  /// has the error that broke it, it throws that.
  [[noreturn]] void throw_failure(std::unique_lock<std::mutex>& turn) const;
  void close();

 private:
  struct OpenStatement {
    const void* owner = nullptr;
    const PlannedUse* user = nullptr;
    std::function<void()> flush;
  };

  const db::Address address_;
  db::SessionOptions options_;
  const bool commits_at_end_;
  const std::stop_token run_stop_;
  std::stop_source patience_;

  std::mutex turn_;
  std::unique_ptr<db::Database> database_;
  std::map<const PlannedUse*, Tally> tallies_;
  std::set<std::string> truncated_;
  std::optional<StandIns> stand_ins_;
  OpenStatement open_;
  const PlannedUse* traits_of_ = nullptr;
  bool broken_ = false;
  std::exception_ptr unreported_;

  mutable std::mutex activity_mutex_;
  Activity activity_;
};

}  // namespace decant
