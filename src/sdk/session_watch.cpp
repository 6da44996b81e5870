#include "sdk/session_watch.h"

#include <algorithm>

#include "base/cancellation.h"
#include "sdk/placement.h"

namespace decant {
namespace {

using namespace std::chrono_literals;
using Activity = Session::Activity;

constexpr auto kInterval = 1s;
/// How long a statement runs before the server is asked what it waits for.
constexpr auto kSuspicion = 3s;
/// How long a lock's holder must be idle to count as stuck behind the waiter: when its rows flow
/// to the waiter, and when they do not. MySQL ends a wait by itself after 50 seconds.
constexpr auto kStuckUpstream = 10s;
constexpr auto kStuckElsewhere = 40s;
/// How long a statement of a patient session may take once the run has stopped.
constexpr auto kPatience = 5s;

bool lasted(const Activity& activity, Session::Clock::duration time) {
  return Session::Clock::now() - activity.since >= time;
}

bool will_not_release(const Session& holder, const Activity& held, const PlannedUse& waiter) {
  if (holder.commits_at_end() && held.writer != nullptr) return true;
  const bool upstream = std::ranges::count(waiter.upstream, held.user->step) > 0;
  return !held.busy && lasted(held, upstream ? kStuckUpstream : kStuckElsewhere);
}

Error self_wait(const PlannedUse& waiter, const Activity& held) {
  const PlannedUse& holder = held.writer != nullptr ? *held.writer : *held.user;
  return Error(
             "self_wait",
             "the run is waiting on itself: step \"{}\" needs a lock that step \"{}\" holds in {}",
             waiter.step, holder.step, waiter.address.display())
      .at(waiter.location)
      .step(waiter.step)
      .help(held.writer != nullptr
                ? "put the two steps in separate transformations, or run with --commit kettle"
                : "put the two steps in separate transformations, or have the query name the "
                  "table rather than a view of it");
}

}  // namespace

SessionWatch::SessionWatch(db::SessionOptions options, std::function<void(const Error&)> fail)
    : options_(std::move(options)), fail_(std::move(fail)) {}

void SessionWatch::watch(Session& session) {
  const std::lock_guard lock(mutex_);
  sessions_.push_back(&session);
  if (!thread_.joinable())
    thread_ = std::jthread([this](const std::stop_token& done) { run(done); });
}

std::vector<Session*> SessionWatch::sessions() const {
  const std::lock_guard lock(mutex_);
  return sessions_;
}

void SessionWatch::run(const std::stop_token& done) {
  try {
    while (true) {
      sleep_unless_stopped(kInterval, done);
      for (Session* session : sessions()) {
        const Activity activity = session->activity();
        if (!activity.busy || !lasted(activity, kSuspicion)) continue;
        if (options_.stop.stop_requested()) {
          if (lasted(activity, kPatience)) session->give_up();
        } else if (const auto error = find_self_wait(*session, done)) {
          fail_(*error);
          session->give_up();
        }
      }
    }
  } catch (const Cancelled&) {
    spares_.clear();
  }
}

std::optional<Error> SessionWatch::find_self_wait(Session& waiter, const std::stop_token& done) {
  const Activity waiting = waiter.activity();
  if (waiting.id == 0) return std::nullopt;
  std::optional<std::vector<int64_t>> ids;
  for (const Session* holder : sessions()) {
    const Activity held = holder->activity();
    if (holder == &waiter || held.id == 0 || !same_server(holder->address(), waiter.address()) ||
        !will_not_release(*holder, held, *waiting.user)) {
      continue;
    }
    if (!ids) ids = blockers(waiter, done);
    if (std::ranges::count(*ids, held.id) > 0) return self_wait(*waiting.user, held);
  }
  return std::nullopt;
}

std::vector<int64_t> SessionWatch::blockers(const Session& waiter, const std::stop_token& done) {
  std::unique_ptr<db::Database>& spare = spares_[waiter.address().session_key()];
  try {
    if (!spare) {
      db::Address address = waiter.address();
      address.sql_on_connect.clear();
      spare = db::connect(address, {.conventions = options_.conventions, .stop = done});
    }
    return spare->sessions_blocking(waiter.activity().id);
  } catch (const Error&) {
    // A server that is full or will not tell is no reason to end a run that may be sound.
    spare.reset();
    return {};
  }
}

}  // namespace decant
