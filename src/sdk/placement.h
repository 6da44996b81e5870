#pragma once

#include <string>
#include <vector>

#include "sdk/transactions.h"

namespace decant {

/// Which connection one use of a database gets, and when its writes commit.
struct Placement {
  enum class Commit {
    Nothing,    ///< It only reads.
    AtEnd,      ///< With the whole run.
    BySize,     ///< By the step's commit size.
    EachBatch,  ///< As its rows arrive, so that they outlive a failure.
    ByItself,   ///< Each statement, outside any transaction.
  };

  /// Uses with the same name share a connection. Without a name, each copy has one of its own.
  std::string session;
  Commit commit = Commit::Nothing;
  /// Why it does not commit at the end.
  std::string reason;
  /// It must outlive a failure but cannot have a transaction of its own, so it is written again
  /// after the rollback.
  bool redo = false;
  /// Some step empties its table, which happens once, before any step writes there.
  bool truncates = false;
  /// Another connection reads that table, and TRUNCATE would lock it out.
  bool truncates_by_delete = false;
};

/// One for each use of the plan. docs/failures.md gives the rules.
std::vector<Placement> place_uses(const TransactionPlan& plan);

/// Whether both lead to one server, so that their sessions can wait for each other.
bool same_server(const db::Address& left, const db::Address& right);

}  // namespace decant
