#include "sdk/transactions.h"

#include <algorithm>
#include <deque>
#include <stdexcept>
#include <utility>

#include "sdk/database_link.h"
#include "sdk/session_watch.h"

namespace decant {
namespace {

using Commit = Placement::Commit;

bool defers_constraints(db::Product product) {
  return product == db::Product::PostgreSql || product == db::Product::Oracle;
}

/// An error of a whole transaction belongs to a step only when no other wrote there.
void locate(Error& error, const Session& session) {
  if (session.tallies().empty()) return;
  const PlannedUse& writer = *session.tallies().begin()->first;
  if (session.tallies().size() == 1) error.at(writer.location).step(writer.step);
  error.at({writer.location.file}).note("while committing to " + session.address().display());
}

void describe(const PlannedUse& planned, const Session::Tally& tally,
              std::vector<std::string>& sentences) {
  const std::string& table = planned.use.table;
  const std::string place = table.empty() ? planned.address.display() : "table " + table;
  std::vector<std::string> deeds(tally.lasting.begin(), tally.lasting.end());
  if (deeds.empty() && tally.committed_truncate) deeds.push_back("emptied " + place);
  if (tally.committed_rows > 0) {
    deeds.push_back(message("committed {} to {}", counted(tally.committed_rows, "row"), place));
  }
  for (const std::string& deed : deeds) {
    std::string sentence = message("step \"{}\" {}", planned.step, deed);
    if (std::ranges::count(sentences, sentence) == 0) sentences.push_back(std::move(sentence));
  }
}

}  // namespace

struct Transactions::State {
  State(TransactionPlan run_plan, db::SessionOptions session,
        std::function<void(const Error&)> fail)
      : plan(std::move(run_plan)),
        placements(place_uses(plan)),
        options(std::move(session)),
        watch(options, std::move(fail)) {}

  Session& session_for(size_t index) {
    const std::string& name = placements[index].session;
    if (const auto found = shared.find(name); found != shared.end()) return *found->second;
    bool patient = false;
    bool commits_at_end = false;
    for (size_t other = 0; other < placements.size(); ++other) {
      const Placement& placement = placements[other];
      if (other != index && (name.empty() || placement.session != name)) continue;
      patient |= plan.uses[other].survives_failure && placement.commit != Commit::AtEnd &&
                 placement.commit != Commit::Nothing;
      commits_at_end |= placement.commit == Commit::AtEnd;
    }
    db::SessionOptions own_options = options;
    own_options.read_only |= plan.is_trial && !commits_at_end;
    Session& session =
        sessions.emplace_back(plan.uses[index].address, own_options, patient, commits_at_end);
    if (plan.is_trial && commits_at_end) session.stand_ins().emplace();
    if (!name.empty()) shared[name] = &session;
    watch.watch(session);
    return session;
  }

  /// Writes survivors again on new connections, since a stop has ended the run's own.
  void write_again(std::vector<std::string>& sentences) {
    std::map<std::string, Session*> again;
    for (const auto& [index, redo] : std::exchange(redos, {})) {
      Placement placement = placements[index];
      placement.commit = Commit::EachBatch;
      Session*& session = again[placement.session];
      if (session == nullptr) {
        session = &sessions.emplace_back(plan.uses[index].address, options, true, false);
        watch.watch(*session);
      }
      try {
        DatabaseLink link(plan.uses[index], placement, *session);
        redo(link);
      } catch (...) {
        sentences.push_back(message("step \"{}\" could not keep all its rows: {}",
                                    plan.uses[index].step, current_error().what()));
      }
    }
  }

  const TransactionPlan plan;
  const std::vector<Placement> placements;
  const db::SessionOptions options;

  mutable std::mutex mutex;
  std::deque<Session> sessions;
  std::map<std::string, Session*> shared;
  std::vector<std::pair<size_t, DatabaseLink::Redo>> redos;
  std::map<std::pair<std::string, int>, Counts> counts;
  SessionWatch watch;
};

Transactions::Transactions(TransactionPlan plan, db::SessionOptions session,
                           std::function<void(const Error&)> fail)
    : state_(std::make_unique<State>(std::move(plan), std::move(session), std::move(fail))) {}

Transactions::~Transactions() = default;

const TransactionPlan& Transactions::plan() const { return state_->plan; }

std::unique_ptr<DatabaseLink> Transactions::link(std::string_view step, size_t nth) {
  State& state = *state_;
  const std::lock_guard lock(state.mutex);
  for (size_t index = 0; index < state.plan.uses.size(); ++index) {
    if (state.plan.uses[index].step != step || nth-- > 0) continue;
    const auto add_redo = [&state, index](DatabaseLink::Redo redo) {
      const std::lock_guard adding(state.mutex);
      state.redos.emplace_back(index, std::move(redo));
    };
    return std::make_unique<DatabaseLink>(state.plan.uses[index], state.placements[index],
                                          state.session_for(index), add_redo);
  }
  throw std::logic_error("a step uses a database that it did not declare");
}

void Transactions::remember_counts(const std::string& step, int copy, const Counts& counts) {
  const std::lock_guard lock(state_->mutex);
  state_->counts[{step, copy}] = counts;
}

Counts Transactions::remembered_counts(const std::string& step, int copy) const {
  const std::lock_guard lock(state_->mutex);
  const auto found = state_->counts.find({step, copy});
  return found == state_->counts.end() ? Counts{} : found->second;
}

void Transactions::prepare() {
  for (Session& session : state_->sessions) {
    std::unique_lock turn(session.turn());
    if (session.broken()) session.throw_failure(turn);
    session.flush_except(nullptr);
    if (!session.in_transaction() || !defers_constraints(session.address().product)) continue;
    try {
      session.database().execute("SET CONSTRAINTS ALL IMMEDIATE");
    } catch (Error& error) {
      locate(error, session);
      throw;
    }
  }
}

std::vector<const StandIn*> Transactions::stand_ins() const {
  std::vector<const StandIn*> all;
  for (Session& session : state_->sessions) {
    if (!session.stand_ins()) continue;
    for (const auto& [name, table] : session.stand_ins()->all()) all.push_back(&table);
  }
  return all;
}

void Transactions::commit() {
  std::vector<Session*> open;
  for (const auto& [name, session] : state_->shared) {
    if (session->in_transaction()) open.push_back(session);
  }
  // SQLite goes first: a commit is where it finds its disk full or its file locked.
  std::ranges::stable_partition(
      open, [](const Session* each) { return each->address().driver == db::Driver::Sqlite; });
  std::vector<std::string> committed;
  for (Session* session : open) {
    const std::lock_guard turn(session->turn());
    try {
      session->commit();
    } catch (Error& error) {
      locate(error, *session);
      if (!committed.empty()) error.note("already committed: " + join(committed, ", "));
      throw;
    }
    committed.push_back(session->address().display());
    std::erase_if(state_->redos, [&](const auto& redo) {
      return state_->shared.at(state_->placements[redo.first].session) == session;
    });
  }
}

std::vector<std::string> Transactions::roll_back(bool keep_survivors) {
  for (Session& session : state_->sessions) {
    const std::lock_guard turn(session.turn());
    session.roll_back();
  }
  std::vector<std::string> sentences;
  if (keep_survivors) state_->write_again(sentences);
  for (const PlannedUse& planned : state_->plan.uses) {
    for (const Session& session : state_->sessions) {
      const auto tally = session.tallies().find(&planned);
      if (tally != session.tallies().end()) describe(planned, tally->second, sentences);
    }
  }
  return sentences;
}

}  // namespace decant
