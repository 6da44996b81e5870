#include "steps/job/system_facts.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <array>
#include <ctime>

#include "base/environment.h"
#include "base/file_text.h"
#include "base/ordered_work.h"
#include "base/version.h"
#include "graph/document.h"
#include "sdk/logged_run.h"
#include "values/calendar.h"
#include "values/date_pattern.h"
#include "values/locale_symbols.h"

namespace decant {
namespace {

using Facts = std::vector<SystemFact>;

Value date(int64_t millis) { return Value::of_integer(millis, Type::Date); }
Value text(std::string_view value) { return value.empty() ? Value() : Value::of_text(value); }

/// The first day of a period, counted from the one that holds `today`.
using PeriodStart = std::function<int64_t(int64_t today, int offset, const Conventions&)>;

PeriodStart months(int length) {
  return [length](int64_t today, int offset, const Conventions&) {
    const CivilDate day = civil_from_days(today);
    const int64_t month = day.year * 12 + ((day.month - 1) / length + offset) * length;
    return days_from_civil({month / 12, static_cast<int>(month % 12) + 1, 1});
  };
}

/// An empty locale is the run's.
PeriodStart weeks(const std::string& locale) {
  return [locale](int64_t today, int offset, const Conventions& conventions) {
    const int first = DateSymbols::of(locale.empty() ? conventions.locale : locale).weeks.first_day;
    return today - (day_of_week(today) - first + 7) % 7 + 7 * offset;
  };
}

/// A period ends a millisecond before the next one starts.
void add_boundary(Facts& facts, const std::string& kettle, const PeriodStart& start, int offset,
                  bool is_end, int days_early = 0) {
  const auto value = [=](StepContext& context) {
    const Zone zone(context.conventions().zone);
    const int64_t today = floor_divide(zone.to_local(now().seconds), kSecondsPerDay);
    const int64_t day = start(today, offset + (is_end ? 1 : 0), context.conventions()) - days_early;
    return date(zone.from_local(day * kSecondsPerDay) * 1000 - (is_end ? 1 : 0));
  };
  facts.push_back(
      {replace_all(replace_all(kettle, "prev", "last"), " ", "_"), kettle, Type::Date, value});
}

void add_periods(Facts& facts) {
  const PeriodStart days = [](int64_t today, int offset, const Conventions&) {
    return today + offset;
  };
  for (int offset = -1; offset <= 1; ++offset) {
    const std::string day = std::array{"yesterday", "today", "tomorrow"}[offset + 1];
    const std::string last = std::array{"last", "this", "next"}[offset + 1];
    const std::string prev = offset < 0 ? "prev" : last;
    for (const bool is_end : {false, true}) {
      const std::string side = is_end ? " end" : " start";
      add_boundary(facts, day + side, days, offset, is_end);
      add_boundary(facts, last + " week" + side, weeks(""), offset, is_end);
      add_boundary(facts, last + " week" + side + " us", weeks("en_US"), offset, is_end);
      add_boundary(facts, last + " month" + side, months(1), offset, is_end);
      add_boundary(facts, prev + " quarter" + side, months(3), offset, is_end);
      add_boundary(facts, prev + " year" + side, months(12), offset, is_end);
    }
    add_boundary(facts, last + " week open end", weeks("en_US"), offset, true, 1);  // Friday night
  }
}

template <typename Get>
void add_integer(Facts& facts, std::string name, std::string kettle, Get get) {
  facts.push_back({std::move(name), std::move(kettle), Type::Integer, [get](StepContext& context) {
                     return Value::of_integer(static_cast<int64_t>(get(context)));
                   }});
}

void add_run(Facts& facts) {
  const auto job_date = [](bool is_end) {
    return [is_end](StepContext& context) {
      const std::optional<DateRange>& range = context.logged_run().job_range;
      return range ? date((is_end ? range->end : range->start).millis()) : Value(Type::Date);
    };
  };
  const auto started = [](StepContext& context) { return date(context.started().millis()); };
  const auto modified = [](StepContext& context) {
    const DatePattern pattern("yyyy/MM/dd HH:mm:ss.SSS",
                              {.zone = Zone(context.conventions().zone)});
    const auto instant = pattern.parse(context.document().modified_date);
    return instant ? date(instant->millis()) : Value(Type::Date);
  };
  const auto version = [](StepContext&) { return text(kKettleVersion); };
  facts.insert(
      facts.end(),
      {
          {"start_time", "system date (fixed)", Type::Date, started},
          {"now", "system date (variable)", Type::Date,
           [](StepContext&) { return date(now().millis()); }},
          {"range_start", "start date range", Type::Date,
           [](StepContext& context) { return date(context.logged_run().range.start.millis()); }},
          {"range_end", "end date range", Type::Date,
           [](StepContext& context) { return date(context.logged_run().range.end.millis()); }},
          {"job_range_start", "job start date range", Type::Date, job_date(false)},
          {"job_range_end", "job end date range", Type::Date, job_date(true)},
          {"transformation_name", "transformation name", Type::String,
           [](StepContext& context) { return text(context.document().name); }},
          {"transformation_file", "transformation file name", Type::String,
           [](StepContext& context) { return text(context.document().file); }},
          {"modified_by", "User modified", Type::String,
           [](StepContext& context) { return text(context.document().modified_user); }},
          {"modified_at", "Date modified", Type::Date, modified},
          {"kettle_version", "kettle version", Type::String, version},
          {"kettle_build_version", "kettle build version", Type::String, version},
          {"kettle_build_date", "kettle build date", Type::Date,
           [](StepContext&) { return Value(Type::Date); }},
      });
  add_integer(facts, "copy", "copy of step", [](StepContext& context) { return context.copy(); });
  add_integer(facts, "batch_id", "batch ID",
              [](StepContext& context) { return context.logged_run().batch_id; });
  add_integer(facts, "job_batch_id", "job batch ID",
              [](StepContext& context) { return context.logged_run().job_batch_id; });
  for (size_t number = 1; number <= 10; ++number) {
    facts.push_back({message("argument_{}", number), message("command line argument {}", number),
                     Type::String, [number](StepContext& context) {
                       const auto& all = context.arguments();
                       return number <= all.size() ? text(all[number - 1]) : Value();
                     }});
  }
}

void add_previous_result(Facts& facts) {
  facts.push_back(
      {"previous_success", "previous result result", Type::Boolean, [](StepContext& context) {
         return Value::of_boolean(context.job_started() && context.previous_result().success);
       }});
  // An entry that follows a stopped one never starts.
  facts.push_back({"previous_stopped", "previous result is stopped", Type::Boolean,
                   [](StepContext&) { return Value::of_boolean(false); }});
  const auto add = [&](const std::string& what, auto get) {
    add_integer(facts, "previous_" + replace_all(what, " ", "_"), "previous result nr " + what,
                [get](StepContext& context) { return get(context.previous_result()); });
  };
  add_integer(facts, "previous_exit_status", "previous result exist status",
              [](StepContext& context) { return context.previous_result().exit_status; });
  add_integer(facts, "previous_entry_number", "previous result entry nr",
              [](StepContext& context) { return context.previous_result().entry_number; });
  facts.push_back({"previous_log", "previous result log text", Type::String,
                   [](StepContext& context) { return text(context.previous_result().log_text); }});
  add("files retrieved", [](const Result& result) { return result.files_retrieved; });
  add("errors", [](const Result& result) { return result.errors; });
  add("rows", [](const Result& result) { return result.row_count(); });
  add("files", [](const Result& result) { return result.files.size(); });
  for (const auto& [what, member] : {std::pair{"input", &Counts::input},
                                     {"output", &Counts::output},
                                     {"read", &Counts::read},
                                     {"written", &Counts::written},
                                     {"updated", &Counts::updated},
                                     {"deleted", &Counts::deleted},
                                     {"rejected", &Counts::rejected}}) {
    add(std::string("lines ") + what,
        [member](const Result& result) { return result.counts.*member; });
  }
}

std::string ip_address() {
  ifaddrs* first = nullptr;
  getifaddrs(&first);
  const std::unique_ptr<ifaddrs, decltype(&freeifaddrs)> owner(first, freeifaddrs);
  for (const ifaddrs* each = first; each != nullptr; each = each->ifa_next) {
    if (each->ifa_addr == nullptr || each->ifa_addr->sa_family != AF_INET) continue;
    if ((each->ifa_flags & IFF_LOOPBACK) != 0) continue;
    std::array<char, INET_ADDRSTRLEN> address{};
    const auto* socket = reinterpret_cast<const sockaddr_in*>(each->ifa_addr);
    return inet_ntop(AF_INET, &socket->sin_addr, address.data(), address.size());
  }
  return "127.0.0.1";
}

/// A column of /proc/self/statm: 0 is the virtual size, and 1 the resident one.
int64_t process_bytes(size_t column) {
  const auto pages = parse_integer(split(read_whole_file("/proc/self/statm"), " ").at(column));
  return pages.value_or(0) * sysconf(_SC_PAGESIZE);
}

void add_machine(Facts& facts) {
  facts.insert(
      facts.end(),
      {
          {"host_name", "Hostname", Type::String,
           [](StepContext& context) {
             return text(context.variables().get("KETTLE_SYSTEM_HOSTNAME").value_or(host_name()));
           }},
          {"real_host_name", "Hostname real", Type::String,
           [](StepContext&) { return text(host_name()); }},
          {"ip_address", "IP address", Type::String,
           [](StepContext&) { return text(ip_address()); }},
      });
  add_integer(facts, "process_id", "Current PID", [](StepContext&) { return getpid(); });
  add_integer(facts, "processors", "available processors",
              [](StepContext&) { return core_count(); });
  add_integer(facts, "cpu_millis", "jvm cpu time",
              [](StepContext&) { return clock() / (CLOCKS_PER_SEC / 1000); });
  add_integer(facts, "virtual_memory", "committed virtual memory size",
              [](StepContext&) { return process_bytes(0); });
  add_integer(facts, "process_memory", "jvm total memory",
              [](StepContext&) { return process_bytes(1); });
  // There is no heap with a limit, so the machine's memory stands for the JVM's.
  using Info = struct sysinfo;
  for (const auto& [name, kettle, member] :
       {std::tuple{"total_memory", "total physical memory size|jvm max memory", &Info::totalram},
        {"free_memory", "free physical memory size|jvm free memory|jvm available memory",
         &Info::freeram},
        {"total_swap", "total swap space size", &Info::totalswap},
        {"free_swap", "free swap space size", &Info::freeswap}}) {
    add_integer(facts, name, kettle, [member](StepContext&) {
      Info info{};
      sysinfo(&info);
      return info.*member * info.mem_unit;
    });
  }
}

}  // namespace

const std::vector<SystemFact>& system_facts() {
  static const Facts all = [] {
    Facts facts;
    add_run(facts);
    add_periods(facts);
    add_previous_result(facts);
    add_machine(facts);
    return facts;
  }();
  return all;
}

}  // namespace decant
