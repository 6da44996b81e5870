#include <algorithm>

#include "base/cancellation.h"
#include "db/database.h"
#include "sdk/entry.h"
#include "sdk/whole_number.h"

namespace decant {
namespace {

/// In milliseconds.
enum class Unit { Millisecond = 1, Second = 1000, Minute = 60'000, Hour = 3'600'000 };
constexpr Choice kUnits[] = {{Unit::Millisecond, "milliseconds", "millisecond"},
                             {Unit::Second, "seconds", "second"},
                             {Unit::Minute, "minutes", "minute"},
                             {Unit::Hour, "hours", "hour"}};

struct Checked {
  Text connection;
  Text hold;
  Unit unit = Unit::Second;
};

struct CheckConnectionsOptions {
  std::vector<Checked> connections;
};

void declare_checked(Checked& checked, Options& options) {
  options.text(checked.connection, "connection")
      .xml("name")
      .role(Role::Connection)
      .required()
      .help("A connection's name, or a URL.");
  options.text(checked.hold, "hold").xml("waitfor").help("How long to keep it open.");
  options.choice(checked.unit, "unit", kUnits)
      .xml("waittime")
      .absent("millisecond")
      .forgiving()
      .help("The unit of that.");
}

void declare(CheckConnectionsOptions& check, Options& options) {
  options.list(check.connections, "connections", declare_checked)
      .xml("connections/connection")
      .required()
      .help("Each is tried, even after one has failed.");
}

void run(const CheckConnectionsOptions& options, EntryContext& context, Result& result) {
  for (const Checked& each : options.connections) {
    try {
      const auto database = context.connect(each.connection);
      const int64_t hold = whole_number(each.hold, 0, "the time to hold", context);
      const int64_t millis = std::clamp<int64_t>(hold, 0, 1'000'000) * static_cast<int>(each.unit);
      sleep_unless_stopped(std::chrono::milliseconds(millis), context.stop());
    } catch (Error& error) {
      context.log().report(error.step(context.name()).diagnostic());
      ++result.errors;
    }
  }
  result.success = result.errors == 0;
}

std::vector<Call> check(const CheckConnectionsOptions& options, const Scope& scope) {
  for (const Checked& each : options.connections) scope.address(each.connection);
  return {};
}

void describe(EntrySpec<CheckConnectionsOptions>& entry) {
  entry.name = "check_connections";
  entry.kettle = "CHECK_DB_CONNECTIONS";
  entry.family = "Jobs";
  entry.summary = "Succeeds if it can log in to every one of some databases.";
  entry.example = "- check_connections: [shop, dw]";
  entry.implement(declare, run);
  entry.checked_by(check);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
