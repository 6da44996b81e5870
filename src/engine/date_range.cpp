#include "engine/date_range.h"

#include <algorithm>

#include "db/rows/row_statements.h"
#include "graph/document.h"

namespace decant {
namespace {

std::optional<Timestamp> latest_in(const graph::DateColumn& source, const Scope& scope) {
  const auto database =
      db::connect(scope.address(source.connection),
                  {.conventions = scope.conventions(), .stop = scope.stop(), .read_only = true});
  const std::string sql = message("SELECT MAX({}) FROM {}", source.column, source.table);
  const Value latest = db::first_value(*database->query(sql), Type::Date, scope.conventions());
  if (latest.is_null()) return std::nullopt;
  return Timestamp::from_millis(latest.integer());
}

Timestamp date_in(const LogRecord& record, std::string_view id) {
  const auto found = record.find(id);
  return found == record.end() ? DateRange::kBeginning
                               : Timestamp::from_millis(found->second.integer());
}

Timestamp moved(Timestamp date, double seconds) {
  constexpr double kMost = 1e12;
  return Timestamp::from_millis(date.millis() +
                                static_cast<int64_t>(std::clamp(seconds, -kMost, kMost) * 1000));
}

}  // namespace

PlannedRange plan_date_range(const Scope& scope, const LogRecord& last, Timestamp started) {
  const graph::Logging& logging = scope.document().logging;
  PlannedRange planned{{date_in(last, "ENDDATE"), started}, started};
  DateRange& range = planned.range;
  const graph::DateColumn& end = logging.range_end;
  if (!end.connection.empty() && !end.table.empty() && !end.column.empty()) {
    if (const std::optional<Timestamp> latest = latest_in(end, scope)) {
      range.end = moved(*latest, setting_number(logging.range_end_offset));
    }
  }
  if (!logging.dependencies.empty()) planned.dependency_date = date_in(last, "DEPDATE");
  for (const graph::DateColumn& dependency : logging.dependencies) {
    const std::optional<Timestamp> latest = latest_in(dependency, scope);
    if (!latest) {
      throw Error("bad_value", "the run depends on {} of table {}, which holds no date",
                  dependency.column, dependency.table);
    }
    if (*latest <= planned.dependency_date) continue;
    planned.dependency_date = *latest;
    range.start = DateRange::kBeginning;
  }
  const double longest = setting_number(logging.longest_range);
  if (longest > 0 && range.start > DateRange::kBeginning) {
    range.end = std::min(range.end, moved(range.start, longest));
  }
  return planned;
}

}  // namespace decant
