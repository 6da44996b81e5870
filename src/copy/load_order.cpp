#include "copy/load_order.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <numeric>
#include <thread>

namespace decant::copy {
namespace {

using Parents = std::vector<std::vector<size_t>>;

Parents parents_of(const std::vector<const Load*>& loads, Target& target) {
  std::vector<std::string> names;
  std::map<std::string, size_t> places;
  for (size_t i = 0; i < loads.size(); ++i) {
    if (loads[i] == nullptr) continue;
    names.push_back(loads[i]->table);
    places[loads[i]->table] = i;
  }
  Parents parents(loads.size());
  if (names.size() < 2) return parents;
  for (const auto& [name, place] : places) {
    for (const std::string& parent : target.parents(name, names))
      parents[place].push_back(places.at(parent));
  }
  return parents;
}

/// Where tables refer to each other in a ring, one of them has to come first.
void add_after_parents(size_t table, const Parents& parents, std::vector<bool>& seen,
                       Group& order) {
  if (seen[table]) return;
  seen[table] = true;
  for (const size_t parent : parents[table]) add_after_parents(parent, parents, seen, order);
  order.push_back(table);
}

/// For each table, a number that it shares with all that foreign keys tie it to.
std::vector<size_t> families_of(const Parents& parents) {
  std::vector<size_t> family(parents.size());
  std::iota(family.begin(), family.end(), 0);
  for (size_t table = 0; table < parents.size(); ++table) {
    for (const size_t parent : parents[table]) {
      const size_t from = family[table];
      const size_t to = family[parent];
      std::ranges::replace(family, from, to);
    }
  }
  return family;
}

}  // namespace

LoadOrder order_loads(const std::vector<const Load*>& loads, Target& target) {
  const Parents parents = parents_of(loads, target);
  const std::vector<size_t> family = families_of(parents);
  Group sorted;
  std::vector<bool> seen(loads.size());
  std::vector<bool> family_is_one_group(loads.size());
  for (size_t table = 0; table < loads.size(); ++table) {
    if (loads[table] == nullptr) continue;
    add_after_parents(table, parents, seen, sorted);
    if (loads[table]->mode == Mode::Replace) family_is_one_group[family[table]] = true;
  }

  LoadOrder order;
  std::map<size_t, size_t> group_of;
  for (const size_t table : sorted) {
    const bool together = family_is_one_group[family[table]];
    const auto [group, is_new] =
        group_of.emplace(together ? family[table] : table, order.groups.size());
    if (is_new) {
      order.groups.emplace_back();
      order.waits_for.emplace_back();
    }
    order.groups[group->second].push_back(table);
    for (const size_t parent : parents[table]) {
      if (!together && group_of.contains(parent))
        order.waits_for.back().push_back(group_of[parent]);
    }
  }
  return order;
}

void run_in_order(const LoadOrder& order, int threads,
                  const std::function<void(const Group&)>& load) {
  std::mutex mutex;
  std::condition_variable one_ended;
  std::vector<size_t> waiting(order.groups.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  std::vector<bool> ended(order.groups.size());
  const auto is_ready = [&](size_t group) {
    return std::ranges::all_of(order.waits_for[group],
                               [&](size_t other) -> bool { return ended[other]; });
  };
  const auto work = [&] {
    std::unique_lock lock(mutex);
    while (!waiting.empty()) {
      const auto next = std::ranges::find_if(waiting, is_ready);
      if (next == waiting.end()) {
        one_ended.wait(lock);
        continue;
      }
      const size_t group = *next;
      waiting.erase(next);
      lock.unlock();
      load(order.groups[group]);
      lock.lock();
      ended[group] = true;
      one_ended.notify_all();
    }
  };
  std::vector<std::jthread> others;
  for (int i = 1; i < std::min<int>(threads, order.groups.size()); ++i) others.emplace_back(work);
  work();
}

}  // namespace decant::copy
