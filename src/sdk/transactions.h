#pragma once

#include <functional>
#include <memory>

#include "db/database.h"
#include "sdk/database_use.h"
#include "sdk/result.h"
#include "sdk/scope.h"

namespace decant {

class DatabaseLink;
struct StandIn;

/// When a transformation's database writes commit.
enum class CommitMode {
  AtEnd,   ///< Once every step has finished, wherever that is safe.
  Kettle,  ///< By each step's commit size.
};

/// One use of a database by one step of a run.
struct PlannedUse {
  DatabaseUse use;
  db::Address address;
  std::string step;
  /// The step keeps rejected rows or a record of a failure, so its writes outlive a failed run.
  bool survives_failure = false;
  /// The steps from which rows can reach this one.
  std::vector<std::string> upstream;
  /// Each of its rows goes on to an Abort.
  bool leads_to_abort = false;
  Location location;
};

struct TransactionPlan {
  std::vector<PlannedUse> uses;
  CommitMode mode = CommitMode::AtEnd;
  bool unique_connections = false;
  /// A step that runs other files, whose use of databases cannot be foreseen.
  std::string step_with_children;
  /// Steps write to temporary copies of their tables, and nothing commits.
  bool is_trial = false;
};

/// For `decant check`: a note for each step that will not commit at the end with the rest, and why.
std::vector<Diagnostic> explain_commits(const TransactionPlan& plan);

/// The database connections of one run of a transformation. Any thread may use it.
class Transactions {
 public:
  /// Connects to nothing yet. `fail` ends the run, for a fault that no step's thread would see.
  Transactions(TransactionPlan plan, db::SessionOptions session,
               std::function<void(const Error&)> fail);
  Transactions(const Transactions&) = delete;
  Transactions& operator=(const Transactions&) = delete;
  /// Rolls back whatever is not committed.
  ~Transactions();

  const TransactionPlan& plan() const;

  /// For one copy of a step: its way to the database of its nth DatabaseUse. It must not outlive
  /// this.
  std::unique_ptr<DatabaseLink> link(std::string_view step, size_t nth = 0);
  /// Carries what a copy's SQL did before any row flowed to the time when the copy runs.
  void remember_counts(const std::string& step, int copy, const Counts& counts);
  Counts remembered_counts(const std::string& step, int copy) const;

  // The engine calls these once every step has ended.

  /// Does all that can fail before a commit, such as checking deferred constraints.
  void prepare();
  /// In a trial, after `prepare`.
  std::vector<const StandIn*> stand_ins() const;
  /// Commits the databases one by one. Should one fail, the error lists those that committed.
  void commit();
  /// After a failure: rolls back, and commits what survives a failure if `keep_survivors`.
  /// Returns a sentence for each write that stays all the same.
  std::vector<std::string> roll_back(bool keep_survivors);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace decant
