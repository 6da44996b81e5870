#include "sqoop/local_session.h"

#include "copy/database/catalog.h"
#include "copy/database/sql_type.h"
#include "engine/run.h"
#include "sqoop/connection.h"
#include "values/calendar.h"

namespace decant::sqoop {
namespace {

bool names_server_zone(const db::Address& address) {
  return address.options.contains("servertimezone");
}

void use_zone(db::Database& database, const std::string& zone) {
  // PostgreSQL would count Java's "GMT+8" westwards.
  const bool is_offset = zone.starts_with("GMT+") || zone.starts_with("GMT-");
  database.execute(is_offset
                       ? message("SET TIME ZONE INTERVAL '{} seconds'", Zone(zone).offset_at(0))
                       : "SET TIME ZONE " + copy::text_literal(database, zone));
}

}  // namespace

std::unique_ptr<db::Database> connect_like_jdbc(const CommandLine& line, const Session& session) {
  db::Address address = address_of(line, session);
  // An update that changes nothing must still count as having found its row.
  if (line.tool == "export") address.options.erase("useaffectedrows");
  std::unique_ptr<db::Database> database =
      db::connect(address, {.conventions = copy::exact_conventions(), .stop = session.stop});
  if (address.driver == db::Driver::MySql && !names_server_zone(address)) {
    if (address.options["sessionvariables"].find("time_zone") == std::string::npos)
      database->execute("SET time_zone = DEFAULT");
  } else if (copy::product_of(*database) == db::Product::PostgreSql) {
    use_zone(*database, session.runtime.project.zone);
  }
  return database;
}

bool travels_as_instant(const db::Address& address, std::string_view native_type) {
  const copy::Family family = copy::sql_type(address.product, std::string(native_type), {}).family;
  if (address.product != db::Product::MySql) return family == copy::Family::Instant;
  return names_server_zone(address) &&
         (family == copy::Family::Instant || family == copy::Family::Timestamp);
}

}  // namespace decant::sqoop
