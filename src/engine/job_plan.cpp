#include "engine/job_plan.h"

#include <algorithm>
#include <map>

#include "engine/plan.h"

namespace decant {
namespace {

using Key = std::pair<std::string, int>;

PlannedEntry plan_entry(const graph::Entry& entry, std::vector<Diagnostic>& problems) {
  PlannedEntry planned{.entry = &entry, .type = find_entry_type(entry.type, entry.syntax)};
  if (planned.type != nullptr) {
    planned.options = planned.type->read(entry, problems);
  } else {
    std::vector<std::string> known;
    for (const EntryType* type : entry_types()) known.emplace_back(type->name);
    problems.push_back(unknown_type(entry, "entry", known));
  }
  return planned;
}

}  // namespace

std::vector<PlannedEntry> plan_job(const graph::Job& job, std::vector<Diagnostic>& problems) {
  problems.insert(problems.end(), job.problems.begin(), job.problems.end());
  const auto start = std::ranges::find_if(job.entries, &graph::Entry::is_start);
  if (start == job.entries.end()) {
    problems.push_back(
        Error("no_start", "this job has no start entry").at({job.file}).diagnostic());
    return {};
  }
  std::map<Key, const graph::Entry*> entries;
  for (const graph::Entry& entry : job.entries) {
    entries.emplace(Key(to_lower(entry.name), entry.number), &entry);
  }
  std::multimap<Key, const graph::JobHop*> hops;
  for (const graph::JobHop& hop : job.hops) {
    if (hop.enabled) hops.emplace(Key(to_lower(hop.from), hop.from_number), &hop);
  }

  std::vector<PlannedEntry> plan = {plan_entry(*start, problems)};
  std::map<const graph::Entry*, size_t> places = {{&*start, 0}};
  for (size_t index = 0; index < plan.size(); ++index) {
    const graph::Entry& from = *plan[index].entry;
    for (auto [hop, end] = hops.equal_range({to_lower(from.name), from.number}); hop != end;
         ++hop) {
      const auto to = entries.find({to_lower(hop->second->to), hop->second->to_number});
      if (to == entries.end()) continue;
      const auto [place, is_new] = places.emplace(to->second, plan.size());
      if (is_new) plan.push_back(plan_entry(*to->second, problems));
      plan[index].next.push_back({place->second, hop->second->follow});
    }
  }
  return plan;
}

}  // namespace decant
