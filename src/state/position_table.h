#pragma once

#include "db/database.h"
#include "state/stored_position.h"

// The table in a target database that holds positions, so that they commit with the rows.

namespace decant::state {

constexpr std::string_view kPositionTable = "decant_state";

/// Outside a transaction. Safe when several runs do it at once.
void create_position_table(db::Database& database);

/// Revision 0 where there is no such table or row. It changes nothing.
StoredPosition read_position(db::Database& database, const std::string& key);

/// The positions, whoever made them, whose keys say that they are of loads into this table.
std::vector<StoredPosition> positions_into(db::Database& database, std::string_view table,
                                           std::string_view except_key = {});
/// Whether it is the position of a step, by its default name, and not that of a copy.
bool is_of_a_step(const StoredPosition& position);

/// In the open transaction, before any row is written: waits for any other run that holds this
/// position, and holds it until the transaction ends. Throws "concurrent_run" if the stored
/// revision is then no longer the one that was read.
void claim_position(db::Database& database, const StoredPosition& read);

/// In the transaction that claimed it.
void write_position(db::Database& database, const std::string& key, const std::string& text);

}  // namespace decant::state
