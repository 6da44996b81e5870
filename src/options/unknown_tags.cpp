#include "options/unknown_tags.h"

#include <set>

#include "base/text.h"
#include "options/members.h"

namespace decant {
namespace {

/// What every step or job entry has, and the graph holds.
constexpr std::string_view kCommonTags =
    "name|type|description|distribute|custom_distribution|copies|partitioning|"
    "target_step_partitioning|attributes|attributes_kjc|cluster_schema|remotesteps|gui|parallel|"
    "loadbalance|draw|nr|xloc|yloc";

using Paths = std::set<std::string>;

void add_paths(const std::string& prefix, std::string_view spellings, Paths& known) {
  for (const std::string& path : split(to_lower(spellings), "|")) known.insert(prefix + path);
}

void add_declared(const Options& options, const std::string& prefix, Paths& known) {
  for (const auto& each : options.all()) {
    const Option::Facts& option = each->facts();
    if (option.yaml_only) continue;
    if (option.kind == Option::Kind::List) {
      for (const std::string& path : split(to_lower(option.xml), "|")) {
        with_new_item(option, [&](const Options& item) {
          add_declared(item, path.empty() ? prefix : prefix + path + "/", known);
          return true;
        });
      }
      continue;
    }
    const size_t hash = option.xml.find('#');
    for (const std::string& path : split(option.xml.substr(0, hash), "|")) {
      const bool has_inner = hash != std::string_view::npos;
      add_paths(prefix, has_inner ? path + "/" + std::string(option.xml.substr(hash + 1)) : path,
                known);
    }
  }
  for (const auto& setting : options.all_unsupported()) add_paths(prefix, setting.xml, known);
  for (const std::string_view paths : options.all_passed_over()) add_paths(prefix, paths, known);
}

void search(const Node& element, const std::string& prefix, Paths& known,
            std::vector<UnknownTag>& found) {
  for (const Node& child : element.children) {
    const std::string path = prefix + to_lower(child.name);
    // Kettle numbers some tags, as in argument0.
    const std::string stem = path.substr(0, path.find_last_not_of("0123456789") + 1);
    if (known.contains(path) || known.contains(stem)) continue;
    if (child.children.empty() && !trim(child.text).empty()) {
      found.push_back({path, child.line});
      known.insert(path);
    }
    search(child, path + "/", known, found);
  }
}

}  // namespace

std::vector<UnknownTag> unknown_tags(const Options& options, const Node& element) {
  Paths known;
  add_paths("", kCommonTags, known);
  add_declared(options, "", known);
  std::vector<UnknownTag> found;
  search(element, "", known, found);
  return found;
}

}  // namespace decant
