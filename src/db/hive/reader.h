#pragma once

#include "db/hive/link.h"
#include "db/session.h"

namespace decant::db::hive {

/// From a type as DESCRIBE spells it. Arrays, maps, structs and intervals are of the kind Other.
ColumnType column_type(std::string name, const std::string& declared);

/// Waits for the operation, and streams its rows.
std::unique_ptr<Reader> read_result(const Session& session, std::unique_ptr<Operation> operation);

}  // namespace decant::db::hive
