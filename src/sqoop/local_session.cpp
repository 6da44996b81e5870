#include "sqoop/local_session.h"

#include <algorithm>

#include "copy/database/catalog.h"
#include "copy/database/sql_type.h"
#include "db/sql_text.h"
#include "engine/run.h"
#include "sqoop/connection.h"
#include "values/exact_conventions.h"

namespace decant::sqoop {
namespace {

constexpr int64_t kDaysBetweenSamples = 10;
constexpr int kSamples = 37;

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
      db::connect(address, {.conventions = exact_conventions(), .stop = session.stop});
  if (address.driver == db::Driver::MySql) {
    if (address.options["sessionvariables"].find("time_zone") == std::string::npos)
      database->execute("SET time_zone = DEFAULT");
  } else if (copy::product_of(*database) == db::Product::PostgreSql) {
    use_zone(*database, session.runtime.project.zone);
  }
  return database;
}

bool travels_as_instant(const db::Address& address, std::string_view native_type) {
  return address.product != db::Product::MySql &&
         copy::sql_type(address.product, std::string(native_type), {}).family ==
             copy::Family::Instant;
}

Zone zone_of_mysql(db::Database& database, const Zone& local) {
  const std::string name = copy::ask(database, "SELECT @@global.time_zone");
  if (name.starts_with('+') || name.starts_with('-')) return Zone("GMT" + name);
  if (name != "SYSTEM") return Zone(name);

  // The server has only an abbreviation for its system's zone, so a year of offsets must tell.
  const int64_t present = now().seconds;
  Words selected;
  Words local_offsets;
  for (int sample = 0; sample < kSamples; ++sample) {
    const int64_t instant = present - sample * kDaysBetweenSamples * kSecondsPerDay;
    Bytes time;
    db::print_date_time({instant, 0}, time);
    selected.push_back(message(
        "TIMESTAMPDIFF(SECOND, '{0}', CONVERT_TZ('{0}', '+00:00', 'SYSTEM'))", time.view()));
    local_offsets.push_back(std::to_string(local.offset_at(instant)));
  }
  const Words offsets = copy::ask_rows(database, "SELECT " + join(selected, ", ")).at(0);
  if (offsets == local_offsets) return local;
  if (std::ranges::count(offsets, offsets[0]) != kSamples) {
    throw Error("unknown_zone",
                "the server shows a TIMESTAMP in its system's zone, which is not {}", local.name())
        .help("run with TZ set to the server's zone, such as TZ=Europe/Berlin");
  }
  const int64_t minutes = parse_integer(offsets[0]).value() / 60;
  return Zone(message("GMT{}{:02}:{:02}", minutes < 0 ? '-' : '+', std::abs(minutes) / 60,
                      std::abs(minutes) % 60));
}

}  // namespace decant::sqoop
