#pragma once

#include <functional>

#include "db/database.h"

// Reading one PostgreSQL table on several connections, as it was at one moment.

namespace decant::db {

/// Begins a transaction, and names its snapshot for as long as that stays open.
std::string export_snapshot(Database& database);
/// Begins a transaction that sees it.
void enter_snapshot(Database& database, const std::string& snapshot);
/// From now on, a query in one snapshot gives its rows in the same order each time, as a task that
/// is run again must.
void keep_row_order(Database& database);

/// Conditions that cut a table by its pages, and leave both ends open. They hold each row once
/// whatever its keys are, but only within one snapshot. `count_for` says how many a table of some
/// bytes is worth. There are none for one, or for what has no pages, such as a view.
std::vector<std::string> page_ranges(Database& database, const TableName& table,
                                     const std::function<size_t(uint64_t)>& count_for);

/// To a snapshot from before a TRUNCATE, PostgreSQL shows the table as empty. Call this after
/// reading; it throws "source_changed" then.
void refuse_if_rewritten(Database& database, const TableName& table, const std::string& label);

}  // namespace decant::db
