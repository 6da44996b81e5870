#pragma once

#include "db/database.h"
#include "sqoop/tool.h"
#include "values/calendar.h"

namespace decant::sqoop {

/// A connection that reads and writes values exactly, with times that have no zone as if in UTC.
/// The server's own clock, as in `now()` or a column's default, shows what it would under JDBC.
std::unique_ptr<db::Database> connect_like_jdbc(const CommandLine& line, const Session& session);

/// Whether the values of such a column travel on that connection as instants, which Sqoop shows in
/// the local zone. All other times travel as the wall time that they show.
bool travels_as_instant(const db::Address& address, std::string_view native_type);

/// The zone in which a MySQL server shows a TIMESTAMP to JDBC. Throws "unknown_zone" for a system
/// zone that has summer time and is not `local`.
Zone zone_of_mysql(db::Database& database, const Zone& local);

}  // namespace decant::sqoop
