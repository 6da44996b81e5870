#pragma once

#include <string_view>

#include "db/database.h"

namespace decant::db {

/// What one statement does, going by its first word.
enum class StatementKind { Select, Insert, Update, Delete, OtherRowChange, Anything };

StatementKind kind_of(const Dialect& dialect, std::string_view statement);

/// Whether such a statement can be a part of a larger transaction, and be undone with it.
constexpr bool only_touches_rows(StatementKind kind) { return kind != StatementKind::Anything; }

/// Whether running the statement ends the open transaction, as DDL does on MySQL and Oracle.
bool ends_transaction(const Database& database, std::string_view statement);

}  // namespace decant::db
