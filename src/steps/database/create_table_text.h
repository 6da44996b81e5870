#pragma once

#include "db/database.h"

namespace decant {

/// The CREATE TABLE that Kettle writes for some fields, without its semicolon. `table` is SQL.
/// Throws "unsupported_option" but for PostgreSQL, MySQL and SQLite.
std::string create_table_text(const db::Address& address, const std::string& table,
                              const Schema& fields, const std::vector<std::string>& primary_key,
                              const Conventions& conventions);

}  // namespace decant
