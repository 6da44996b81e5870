#include "entries/files/stamp.h"

#include "files/paths.h"
#include "files/walk.h"
#include "values/calendar.h"
#include "values/date_pattern.h"

namespace decant {
namespace {

void declare_parts(Stamp& stamp, std::string_view date_tag, std::string_view time_tag,
                   Options& options) {
  options.flag(stamp.date, "add_date").xml(date_tag).help("Adds _yyyyMMdd to the name.");
  options.flag(stamp.time, "add_time").xml(time_tag).help("Adds _HHmmssSSS to the name.");
  options.text(stamp.format, "date_format")
      .xml("date_time_format")
      .help("A date pattern to add to the name instead.");
  options.flag(stamp.uses_format, "use_date_format")
      .xml("SpecifyFormat")
      .help("False leaves `date_format` unused.");
}

}  // namespace

std::string Stamp::applied(const std::string& name, Timestamp when, const Scope& scope) const {
  std::string mask = uses_format ? format : "";
  if (mask.empty()) mask = message("{}{}", date ? "_yyyyMMdd" : "", time ? "_HHmmssSSS" : "");
  if (mask.empty()) return name;
  const DateSettings local{Zone(scope.conventions().zone), scope.conventions().locale};
  const std::string text = DatePattern(mask, local).print(when);
  return before_extension ? files::with_suffix(name, text) : name + text;
}

void declare_stamp(Stamp& stamp, Options& options) {
  declare_parts(stamp, "add_date", "add_time", options);
  options.flag(stamp.before_extension, "date_before_extension")
      .xml("AddDateBeforeExtension")
      .help("False adds the date at the very end.");
}

void declare_archive_stamp(Stamp& stamp, Options& options) {
  declare_parts(stamp, "adddate", "addtime", options);
}

std::string unused_name(const std::function<std::string(Timestamp)>& name_at) {
  for (int64_t millis = now().millis();; ++millis) {
    std::string name = name_at(Timestamp::from_millis(millis));
    if (!files::find_info(name)) return name;
  }
}

}  // namespace decant
