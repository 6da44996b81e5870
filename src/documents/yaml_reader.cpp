#include <algorithm>
#include <map>
#include <set>

#include "documents/error_settings.h"
#include "documents/logging.h"
#include "documents/step_links.h"
#include "documents/xml.h"
#include "documents/yaml_document.h"
#include "documents/yaml_outline.h"

namespace decant {
namespace {

std::optional<graph::Position> read_position(const YamlOutline& yaml, const Node& item) {
  const auto numbers = yaml.items(item, "at");
  if (numbers.empty()) return std::nullopt;
  if (numbers.size() != 2) throw yaml.error(numbers.front(), "\"at\" takes [x, y]");
  return graph::Position{yaml.number(numbers[0]), yaml.number(numbers[1])};
}

void read_common(const YamlOutline& yaml, const Node& root, graph::Document& document) {
  document.file = yaml.file();
  document.name = yaml.text(root, "name");
  if (document.name.empty()) document.name = file_stem(yaml.file());
  document.description = yaml.text(root, "description");
  document.shared_objects_file = yaml.text(root, "shared_objects");
  const std::string behaviour = yaml.text(root, "behaviour");
  document.kettle_behaviour = behaviour == "kettle";
  if (!behaviour.empty() && !document.kettle_behaviour) {
    throw yaml.error(*root.find("behaviour"), "the only other behaviour is \"kettle\"");
  }
  for (const Node& entry : yaml.entries(root, "parameters")) {
    if (entry.kind != Node::Kind::Map) {
      document.parameters.push_back({entry.name, yaml.text(entry)});
      continue;
    }
    yaml.allow_keys(entry, {"default", "description"});
    document.parameters.push_back(
        {entry.name, yaml.text(entry, "default"), yaml.text(entry, "description")});
  }
  for (const Node& entry : yaml.entries(root, "connections")) {
    document.connections.push_back(read_yaml_connection(entry, yaml.file()));
  }
  if (const Node* logging = root.find("logging")) {
    document.logging = read_yaml_logging(*logging, yaml.file());
  }
  for (const Node& item : yaml.items(root, "notes")) {
    yaml.allow_keys(item, {"text", "at"});
    document.notes.push_back(
        {yaml.text(item, "text"), read_position(yaml, item).value_or(graph::Position{})});
  }
}

/// The names of a file's steps or entries.
class Names {
 public:
  Names(const YamlOutline& yaml, std::string_view kind) : yaml_(yaml), kind_(kind) {}

  /// Reads what steps and entries share. Of the item's keys, the one not in `keys` is its type.
  void read(const Node& item, std::vector<std::string> keys, graph::Element& element) {
    keys.insert(keys.end(), {"name", "description", "at"});
    element.location = {yaml_.file(), item.line};
    if (item.kind == Node::Kind::Scalar) element.type = item.text;
    for (const Node& entry : item.children) {
      if (std::ranges::find(keys, entry.name) != keys.end()) continue;
      if (!element.type.empty()) {
        throw yaml_.error(entry, message("\"{}\" stands beside \"{}\"", entry.name, element.type))
            .help(did_you_mean(entry.name, keys))
            .help(message("indent it under \"{}:\" if it is one of its options", element.type));
      }
      element.type = entry.name;
      element.settings = entry;
    }
    if (element.type.empty()) throw yaml_.error(item, message("this {} has no type", kind_));
    if (element.type == "kettle_xml") {
      element.settings = parse_xml(yaml_.text(element.settings), yaml_.file());
      element.syntax = Syntax::Kettle;
      element.type = element.settings.text_at("type");
    }
    element.description = yaml_.text(item, "description");
    element.position = read_position(yaml_, item);
    element.name = yaml_.text(item, "name");
    if (element.name.empty()) {
      const int number = ++unnamed_[element.type];
      element.name = number == 1 ? element.type : message("{} {}", element.type, number);
    }
    if (kind_ == "step" && element.type == "sql" && !element.settings.find("connection")) {
      element.type = "query";
    }
    if (!known_.emplace(to_lower(element.name), element.name).second) {
      throw yaml_.error(item, message("another {} is named \"{}\"", kind_, element.name));
    }
  }

  bool has(std::string_view name) const { return known_.contains(to_lower(name)); }

  /// The name as its owner spells it.
  std::string lookup(const std::string& name, const Node& where) const {
    if (has(name)) return known_.at(to_lower(name));
    std::vector<std::string> all;
    all.reserve(known_.size());
    for (const auto& [key, each] : known_) all.push_back(each);
    throw yaml_.error(where, message("no {} is named \"{}\"", kind_, name))
        .help(did_you_mean(name, all))
        .help("the names are " + join(all, ", "));
  }
  std::string lookup(const Node& value) const { return lookup(yaml_.text(value), value); }

 private:
  const YamlOutline& yaml_;
  std::string_view kind_;
  std::map<std::string, std::string> known_;
  std::map<std::string, int> unnamed_;
};

graph::ErrorHandling read_error_handling(const YamlOutline& yaml, const Node& value) {
  if (value.kind != Node::Kind::Map) {
    return {
        .target = yaml.text(value), .description_field = "error", .fields_field = "error_fields"};
  }
  graph::ErrorHandling handling{.target = yaml.text(value, "to")};
  std::vector<std::string> keys = {"to"};
  for (const ErrorSetting& setting : kErrorSettings) {
    keys.emplace_back(setting.key);
    handling.*setting.member = yaml.text(value, setting.key);
  }
  yaml.allow_keys(value, keys);
  return handling;
}

void read_hops(const YamlOutline& yaml, std::span<const Node> items, const Names& names,
               graph::Transformation& transformation) {
  const auto& steps = transformation.steps;
  std::set<std::pair<std::string, std::string>> drawn;
  const auto add = [&](const std::string& from, const std::string& to, bool enabled = true) {
    if (drawn.emplace(from, to).second) transformation.hops.push_back({from, to, enabled});
  };
  // A Kettle file may name a step that is long gone, and converts as it is.
  const auto exists = [&](const std::string& name) {
    return !transformation.kettle_behaviour || names.has(name);
  };
  std::vector<Links> links;
  std::set<std::string> targets;
  for (size_t i = 0; i < steps.size(); ++i) {
    for (const Node& from : yaml.items(items[i], "disabled_from")) {
      add(names.lookup(from), steps[i].name, false);
    }
    links.push_back(links_of(steps[i]));
    for (const std::string& target : links[i].targets) targets.insert(to_lower(target));
  }
  for (size_t i = 0; i < steps.size(); ++i) {
    const std::string& name = steps[i].name;
    for (const Node& from : yaml.items(items[i], "from")) add(names.lookup(from), name);
    const bool follows = i > 0 && items[i].find("from") == nullptr && !links[i].is_source &&
                         !targets.contains(to_lower(name));
    if (follows) add(steps[i - 1].name, name);
    for (const std::string& info : links[i].infos) {
      if (exists(info)) add(names.lookup(info, items[i]), name);
    }
  }
  for (size_t i = 0; i < steps.size(); ++i) {
    for (const std::string& target : links[i].targets) {
      if (exists(target)) add(steps[i].name, names.lookup(target, items[i]));
    }
  }
}

graph::Transformation read_transformation(const YamlOutline& yaml, const Node& root) {
  graph::Transformation transformation;
  read_common(yaml, root, transformation);
  transformation.unique_connections = yaml.flag(root, "unique_connections");
  Names names(yaml, "step");
  const auto items = yaml.items(root, "steps");
  for (const Node& item : items) {
    graph::Step& step = transformation.steps.emplace_back();
    names.read(item, {"from", "disabled_from", "copies", "distribute", "on_error"}, step);
    if (item.find("copies") != nullptr) step.copies = yaml.text(item, "copies");
    step.distribute = yaml.flag(item, "distribute");
    if (const Node* value = item.find("on_error"))
      step.on_error = read_error_handling(yaml, *value);
  }
  read_hops(yaml, items, names, transformation);
  return transformation;
}

graph::Job read_job(const YamlOutline& yaml, const Node& root) {
  static const std::map<std::string, graph::Follow> follows = {
      {"on_success", graph::Follow::OnSuccess},
      {"on_failure", graph::Follow::OnFailure},
      {"always", graph::Follow::Always}};
  graph::Job job;
  read_common(yaml, root, job);
  Names names(yaml, "entry");
  const auto items = yaml.items(root, "entries");
  std::set<std::string> handlers;
  for (const Node& item : items) {
    graph::Entry& entry = job.entries.emplace_back();
    names.read(item, {"on_success", "on_failure", "always", "parallel"}, entry);
    entry.parallel = yaml.flag(item, "parallel");
    for (const Node& next : yaml.items(item, "on_failure"))
      handlers.insert(to_lower(yaml.text(next)));
  }
  for (size_t i = 0; i < items.size(); ++i) {
    const std::string& name = job.entries[i].name;
    const bool falls_through = i + 1 < items.size() && items[i].find("on_success") == nullptr &&
                               items[i].find("always") == nullptr &&
                               !handlers.contains(to_lower(job.entries[i + 1].name));
    if (falls_through) {
      const bool is_start = job.entries[i].type == "start";
      job.hops.push_back({name, 0, job.entries[i + 1].name, 0,
                          is_start ? graph::Follow::Always : graph::Follow::OnSuccess});
    }
    for (const Node& key : items[i].children) {
      if (!follows.contains(key.name)) continue;
      for (const Node& next : yaml.items(items[i], key.name)) {
        job.hops.push_back({name, 0, names.lookup(next), 0, follows.at(key.name)});
      }
    }
  }
  if (!job.entries.empty() && job.entries.front().type != "start") {
    graph::Entry start;
    start.name = names.has("START") ? "START of the job" : "START";
    start.type = "start";
    start.location = {yaml.file(), root.find("entries")->line};
    job.hops.push_back({start.name, 0, job.entries.front().name, 0, graph::Follow::Always});
    job.entries.insert(job.entries.begin(), std::move(start));
  }
  return job;
}

}  // namespace

graph::Connection read_yaml_connection(const Node& entry, const std::string& file) {
  const YamlOutline yaml(file);
  graph::Connection connection{.name = entry.name, .location = {file, entry.line}};
  if (entry.kind != Node::Kind::Map) {
    connection.url = yaml.text(entry);
    return connection;
  }
  std::vector<std::string> keys = {"type", "access", "attributes"};
  for (const auto& [key, member] : kConnectionKeys) {
    keys.emplace_back(key);
    connection.*member = yaml.text(entry, key);
  }
  yaml.allow_keys(entry, keys);
  connection.type = yaml.text(entry, "type");
  connection.access = yaml.text(entry, "access");
  for (const Node& attribute : yaml.entries(entry, "attributes")) {
    connection.attributes[attribute.name] = yaml.text(attribute);
  }
  return connection;
}

AnyDocument read_yaml_document(const Node& root, const std::string& file) {
  const YamlOutline yaml(file);
  yaml.check_version(root, true);
  if (root.find("copy") != nullptr) {
    throw Error("not_a_pipeline", "this file describes a copy, not a pipeline")
        .at({file})
        .help(message("`decant copy {}` runs it, and with --dry-run checks it", file));
  }
  std::vector<std::string> keys = {"decant",    "name",           "description",
                                   "behaviour", "parameters",     "connections",
                                   "notes",     "shared_objects", "logging"};
  if (root.find("entries") != nullptr) {
    keys.emplace_back("entries");
    yaml.allow_keys(root, keys);
    return read_job(yaml, root);
  }
  keys.insert(keys.end(), {"steps", "entries", "unique_connections"});
  yaml.allow_keys(root, keys);
  if (root.find("steps") == nullptr)
    throw yaml.error(root, "a pipeline needs \"steps\" or \"entries\"");
  return read_transformation(yaml, root);
}

}  // namespace decant
