#include <absl/time/time.h>
#include <unicode/basictz.h>
#include <unicode/tzrule.h>
#include <unicode/tztrans.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <vector>

#include "base/diagnostic.h"
#include "values/calendar.h"
#include "values/memo.h"

namespace decant {
namespace {

// Java knows no change of the clocks before 1900, and gives those years today's standard time.
constexpr int64_t kYear1900 = -2'208'988'800;
constexpr int64_t kYear2100 = 4'102'444'800;

bool is_utc(std::string_view name) {
  return name.empty() || name == "UTC" || name == "Etc/UTC" || name == "GMT" || name == "Z";
}

struct Offset {
  int total = 0;
  int saving = 0;
};

}  // namespace

struct Zone::Rules {
  explicit Rules(std::string_view zone_name);
  Offset at(int64_t seconds) const;
  Offset look_up(int64_t seconds) const;
  int64_t next_change(int64_t seconds) const;

  std::string name;
  std::unique_ptr<icu::TimeZone> zone;  ///< Null for UTC.
  /// The host's rules, which its updates keep current. They count from 1970: before that, systems
  /// differ in how much history they keep, and ICU has Java's.
  std::optional<absl::TimeZone> host;
  std::vector<int64_t> changes;  ///< From 1900 to 2100.
  std::vector<Offset> offsets;   ///< Before the first change, and then after each.
};

Zone::Rules::Rules(std::string_view zone_name) : name(zone_name.empty() ? "UTC" : zone_name) {
  if (is_utc(name)) return;
  zone.reset(icu::TimeZone::createTimeZone(icu::UnicodeString::fromUTF8(name)));
  if (*zone == icu::TimeZone::getUnknown()) {
    throw Error("unknown_zone", "{} is not a time zone", quoted_value(name))
        .help("use a name such as Europe/Berlin, UTC or GMT+08:00");
  }
  if (absl::TimeZone found; absl::LoadTimeZone(name, &found)) host = found;
  offsets.push_back({zone->getRawOffset() / 1000, 0});
  for (int64_t time = kYear1900; time < kYear2100; time = next_change(time)) {
    changes.push_back(time);
    offsets.push_back(look_up(time));
  }
}

/// The next instant at which either set of rules may give another offset.
int64_t Zone::Rules::next_change(int64_t seconds) const {
  int64_t next = seconds < 0 ? 0 : kYear2100;
  const auto& history = static_cast<const icu::BasicTimeZone&>(*zone);
  if (icu::TimeZoneTransition change;
      history.getNextTransition(static_cast<double>(seconds) * 1000, false, change)) {
    next = std::min(next, static_cast<int64_t>(change.getTime() / 1000));
  }
  if (absl::TimeZone::CivilTransition change;
      host && seconds >= 0 && host->NextTransition(absl::FromUnixSeconds(seconds), &change)) {
    const int64_t at = absl::ToUnixSeconds(host->At(change.to).trans);
    if (at > seconds) next = std::min(next, at);
  }
  return next;
}

Offset Zone::Rules::look_up(int64_t seconds) const {
  int32_t standard = 0;
  int32_t saving = 0;
  UErrorCode status = U_ZERO_ERROR;
  zone->getOffset(static_cast<double>(seconds) * 1000, false, standard, saving, status);
  const Offset bundled{(standard + saving) / 1000, saving / 1000};
  if (!host || seconds < 0) return bundled;
  // The host's files do not say how much of an offset is daylight saving.
  const absl::TimeZone::CivilInfo local = host->At(absl::FromUnixSeconds(seconds));
  return local.offset == bundled.total ? bundled : Offset{local.offset, local.is_dst ? 3600 : 0};
}

Offset Zone::Rules::at(int64_t seconds) const {
  if (!zone) return {};
  if (seconds >= kYear2100) return look_up(seconds);
  return offsets[std::ranges::upper_bound(changes, seconds) - changes.begin()];
}

Zone::Zone() {
  static const auto utc = std::make_shared<const Rules>("UTC");
  rules_ = utc;
}

Zone::Zone(std::string_view name) {
  static Memo<std::shared_ptr<const Rules>> known;
  rules_ = known.get(name, [&] { return std::make_shared<const Rules>(name); });
}

std::string Zone::system_name() {
  const char* variable = std::getenv("TZ");
  if (variable != nullptr && is_utc(variable)) return "UTC";
  const std::unique_ptr<icu::TimeZone> zone(icu::TimeZone::detectHostTimeZone());
  icu::UnicodeString id;
  std::string name;
  zone->getID(id).toUTF8String(name);
  return is_utc(name) || name == "Etc/Unknown" ? "UTC" : name;
}

const std::string& Zone::name() const { return rules_->name; }
int Zone::offset_at(int64_t seconds) const { return rules_->at(seconds).total; }
int Zone::saving_at(int64_t seconds) const { return rules_->at(seconds).saving; }

int64_t Zone::from_local(int64_t local_seconds) const {
  if (!rules_->zone) return local_seconds;
  const int later = offset_at(local_seconds + kSecondsPerDay);
  if (offset_at(local_seconds - later) == later) return local_seconds - later;
  return local_seconds - offset_at(local_seconds - kSecondsPerDay);
}

}  // namespace decant
