#pragma once

#include "state/cursor.h"

// What a source can tell about rows that have their cursor value and are not yet committed.

namespace decant::state {

/// PostgreSQL's application_name of connections that only read, so that none need wait for them.
constexpr std::string_view kReaderName = "decant reader";

/// The source's transactions, looked at after its greatest values were read and before its rows
/// are.
struct Horizon {
  /// False where the server does not list them, or not to this user.
  bool is_known = false;
  /// Seconds since 1970. On a standby, of the last transaction that it has replayed.
  int64_t clock = 0;
  /// Those that were open at first, and still are after a short wait.
  std::vector<std::string> lingering;
  /// All that are open after it.
  std::vector<std::string> open;
  /// A prepared transaction may be any of those that have ended.
  bool has_prepared = false;
};

/// With `wait`, gives open transactions up to a second to end.
Horizon find_horizon(db::Database& database, bool wait, const std::stop_token& stop);

Timestamp source_clock(db::Database& database);

/// Whether values are handed out in order, inside the transaction that writes them. Then a value is
/// settled as soon as the transactions that were open beside it have ended.
bool is_assigned_in_order(db::Database& database, const std::optional<db::TableName>& table,
                          const Cursor& cursor);

/// On MySQL, whether a dirty read finds more of these rows than a clean one.
bool has_uncommitted_rows(db::Database& database, const std::string& count_query);

}  // namespace decant::state
