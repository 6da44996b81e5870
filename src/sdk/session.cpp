#include "sdk/session.h"

#include <utility>

#include "base/cancellation.h"
#include "db/open_transaction.h"

namespace decant {

Session::Session(db::Address address, db::SessionOptions options, bool patient, bool commits_at_end)
    : address_(std::move(address)),
      options_(std::move(options)),
      commits_at_end_(commits_at_end),
      run_stop_(options_.stop) {
  if (patient) options_.stop = patience_.get_token();
}

Session::Activity Session::activity() const {
  const std::lock_guard lock(activity_mutex_);
  return activity_;
}

void Session::start_turn(const PlannedUse& user, bool writes) {
  const std::lock_guard lock(activity_mutex_);
  activity_.user = &user;
  if (writes) activity_.writer = &user;
  activity_.busy = true;
  activity_.since = Clock::now();
}

void Session::end_turn() {
  const std::lock_guard lock(activity_mutex_);
  activity_.busy = false;
  activity_.since = Clock::now();
}

db::Database& Session::database() {
  if (!database_) {
    database_ = db::connect(address_, options_);
    if (stand_ins_ && address_.driver == db::Driver::MySql) {
      // At its default level, copying a table would lock the rows until the trial ends.
      database_->execute("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
    }
    const int64_t id = database_->session_id();
    const std::lock_guard lock(activity_mutex_);
    activity_.id = id;
  }
  return *database_;
}

db::Database& Session::database_for(const PlannedUse& user) {
  db::Database& connection = database();
  if (std::exchange(traits_of_, &user) != &user) connection.use_traits(user.address.kettle);
  return connection;
}

void Session::leave_open(const void* owner, const PlannedUse& user, std::function<void()> flush) {
  open_ = {owner, &user, std::move(flush)};
}

void Session::flush_except(const void* owner) {
  if (open_.owner == nullptr || open_.owner == owner) return;
  const OpenStatement open = std::exchange(open_, {});
  try {
    open.flush();
  } catch (Error& error) {
    error.at(open.user->location).step(open.user->step);
    throw;
  }
}

void Session::flush_or_break_off() noexcept {
  try {
    flush_except(nullptr);
  } catch (...) {
    unreported_ = std::current_exception();
    break_off();
  }
}

void Session::forget(const void* owner) {
  // Only a step that failed or was stopped leaves without flushing.
  if (open_.owner == owner) break_off();
}

void Session::commit() {
  flush_except(nullptr);
  if (in_transaction()) db::commit_or_doubt(*database_);
  for (auto& [use, tally] : tallies_) {
    tally.committed_rows += std::exchange(tally.pending_rows, 0);
    tally.committed_truncate |= std::exchange(tally.pending_truncate, false);
  }
}

void Session::roll_back() noexcept {
  open_ = {};
  if (in_transaction()) database_->rollback();
  for (auto& [use, tally] : tallies_) {
    tally.pending_rows = 0;
    tally.pending_truncate = false;
  }
}

void Session::break_off() noexcept {
  broken_ = true;
  roll_back();
}

void Session::throw_failure(std::unique_lock<std::mutex>& turn) const {
  if (unreported_) std::rethrow_exception(unreported_);
  turn.unlock();
  // Ending any sooner would look like the end of this step's rows.
  sleep_unless_stopped(std::chrono::seconds(30), run_stop_);
  throw Error("rolled_back", "the transaction in {} was rolled back", address_.display());
}

void Session::close() {
  database_.reset();
  const std::lock_guard lock(activity_mutex_);
  activity_.id = 0;
}

}  // namespace decant
