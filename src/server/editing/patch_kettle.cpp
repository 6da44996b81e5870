#include <algorithm>
#include <set>

#include "documents/error_settings.h"
#include "documents/kettle_connection.h"
#include "server/editing/drawing.h"
#include "server/editing/patch.h"
#include "server/editing/renames.h"
#include "server/editing/tag_merge.h"

namespace decant::server {
namespace {

/// Gets an item's original, which is Null for a new one, and the item.
using Revise = std::function<void(const Node&, const Node&, Tag&)>;
using TagsOf = std::function<Node(const Node&)>;

std::string flag(bool value) { return value ? "Y" : "N"; }

Revise by_merging(const TagsOf& old_tags, const TagsOf& new_tags) {
  return [=](const Node& before, const Node& after, Tag& tag) {
    merge(before.kind == Node::Kind::Null ? Node() : old_tags(before), new_tags(after), tag);
  };
}

/// Revises, removes and adds the tags of one kind. One that the drawing never showed stays.
void sync(Tag& root, std::string_view parent, const std::string& name, Nodes before, Nodes after,
          const Revise& revise) {
  if (before.empty() && after.empty()) return;
  Tag& holder = root.reach(parent);
  const std::vector<Tag> written = holder.group(name);
  std::vector<std::optional<Tag>> kept(written.begin(), written.end());
  for (const Node& item : before) kept.at(*origin_of(item)).reset();
  std::vector<Tag> added;
  for (const Node& item : after) {
    const Node& original = original_of(item, before);
    const auto origin = origin_of(item);
    const Tag fresh = holder.new_child(Node::map(name));
    Tag tag = origin ? written[*origin] : fresh;
    revise(original, item, tag);
    if (origin && !kept[*origin]) {
      kept[*origin] = std::move(tag);
    } else {
      tag.lead = fresh.lead;  // a pasted copy takes no comments along
      added.push_back(std::move(tag));
    }
  }
  std::vector<Tag> tags;
  for (std::optional<Tag>& tag : kept) {
    if (tag) tags.push_back(std::move(*tag));
  }
  std::ranges::move(added, std::back_inserter(tags));
  holder.replace_group(name, std::move(tags));
}

Node info_tags(const Node& drawing) {
  Node tags = record(
      {{"name", text_of(drawing, "name")}, {"description", text_of(drawing, "description")}});
  tags.add_at("unique_connections", flag(is_true(drawing, "uniqueConnections")));
  return tags;
}

Node parameter_tags(const Node& parameter) {
  return record({{"name", text_of(parameter, "name")},
                 {"default_value", text_of(parameter, "default")},
                 {"description", text_of(parameter, "description")}});
}

Node note_tags(const Node& note) {
  // Spoon grows a note to fit its text.
  return record({{"note", text_of(note, "text")},
                 {"xloc", text_of(note, "x")},
                 {"yloc", text_of(note, "y")},
                 {"width", "100"},
                 {"heigth", "25"}});
}

void revise_attribute(const std::string& code, const std::string& value, Tag& connection) {
  Tag& holder = connection.reach("attributes");
  std::vector<Tag> tags = holder.group("attribute");
  const auto found =
      std::ranges::find(tags, code, [](Tag& tag) { return tag.read().text_at("code"); });
  if (found == tags.end()) {
    tags.push_back(
        holder.new_child(named("attribute", record({{"code", code}, {"attribute", value}}))));
  } else if (value.empty()) {
    tags.erase(found);
  } else {
    found->reach("attribute").set_text(value);
  }
  holder.replace_group("attribute", std::move(tags));
}

void revise_connection(const Node& before, const Node& after, Tag& tag) {
  Node old_tags =
      before.kind == Node::Kind::Null ? Node() : write_kettle_connection(connection_from(before));
  Node new_tags = write_kettle_connection(connection_from(after));
  auto old_attributes = read_kettle_connection(old_tags, "").attributes;
  auto attributes = read_kettle_connection(new_tags, "").attributes;
  // Kettle keeps the port twice, and goes by this one.
  if (old_tags.text_at("port") != new_tags.text_at("port") && attributes.contains("PORT_NUMBER")) {
    attributes["PORT_NUMBER"] = new_tags.text_at("port");
  }
  erase(old_tags, "attributes");
  erase(new_tags, "attributes");
  merge(old_tags, new_tags, tag);
  for (const auto& [code, value] : old_attributes) attributes.emplace(code, "");
  for (const auto& [code, value] : attributes) {
    if (value.raw != old_attributes[code].raw) revise_attribute(code, value.raw, tag);
  }
}

Node step_tags(const Node& step) {
  Node tags = record(
      {{"distribute", flag(is_true(step, "distribute"))}, {"copies", text_of(step, "copies")}});
  if (has(step, "x")) {
    tags.add_at("GUI/xloc", text_of(step, "x"));
    tags.add_at("GUI/yloc", text_of(step, "y"));
    tags.add_at("GUI/draw", flag(is_true(step, "drawn")));
  }
  return tags;
}

Node entry_tags(const Node& entry) {
  return record({{"parallel", flag(is_true(entry, "parallel"))},
                 {"draw", "Y"},
                 {"nr", text_of(entry, "number")},
                 {"xloc", text_of(entry, "x")},
                 {"yloc", text_of(entry, "y")}});
}

void revise_element(const Node& drawing, const Node& before, const Node& after, Tag& tag) {
  const ElementType* type = type_in(drawing, after);
  const bool is_new = before.kind == Node::Kind::Null;
  try {
    if (is_new && (type == nullptr || type->kettle.empty())) {
      throw Error("not_in_kettle", "Kettle has nothing like \"{}\"", text_of(after, "type"));
    }
    const TagsOf heading = [&](const Node& element) {
      Node tags = record({{"name", text_of(element, "name")}});
      if (is_new) tags.add_at("type", split(type->kettle, "|").front());
      tags.add_at("description", text_of(element, "description"));
      return tags;
    };
    by_merging(heading, heading)(before, after, tag);
    if (type != nullptr) {
      merge_options(*type, member(before, "options"), member(after, "options"), tag);
    }
    const TagsOf placing = text_of(drawing, "kind") == "job" ? entry_tags : step_tags;
    by_merging(placing, placing)(before, after, tag);
  } catch (Error& error) {
    error.step(text_of(after, "name"));
    throw;
  }
}

TagsOf hop_tags_in(const Node& drawing) {
  std::map<std::string, const Node*> elements;
  for (const Node& each : items_of(drawing, "elements")) elements[text_of(each, "id")] = &each;
  return [elements, is_job = text_of(drawing, "kind") == "job"](const Node& hop) {
    const Node& from = *elements.at(text_of(hop, "from"));
    const Node& to = *elements.at(text_of(hop, "to"));
    Node tags = record({{"from", text_of(from, "name")}, {"to", text_of(to, "name")}});
    if (is_job) tags.add_at("from_nr", text_of(from, "number"));
    if (is_job) tags.add_at("to_nr", text_of(to, "number"));
    tags.add_at("enabled", flag(is_true(hop, "enabled")));
    if (is_job) tags.add_at("evaluation", flag(text_of(hop, "follow") != "on_failure"));
    if (is_job) tags.add_at("unconditional", flag(text_of(hop, "follow") == "always"));
    return tags;
  };
}

Node error_tags(const Node& step) {
  Node tags = record({{"source_step", text_of(step, "name")}});
  const Node& handling = member(step, "onError");
  if (handling.kind == Node::Kind::Null) {
    tags.add_at("is_enabled", "N");
    return tags;
  }
  tags.add_at("target_step", text_of(handling, "to"));
  tags.add_at("is_enabled", "Y");
  for (const ErrorSetting& setting : kErrorSettings) {
    tags.add_at(setting.tag, text_of(handling, setting.key));
  }
  return tags;
}

/// Kettle keeps error handling apart from its step, and finds it by the step's name.
void revise_error_handling(Nodes before, Nodes after, Tag& root) {
  const auto handles_errors = [](const Node& step) {
    return member(step, "onError").kind != Node::Kind::Null;
  };
  if (root.find("step_error_handling") == nullptr && std::ranges::none_of(after, handles_errors)) {
    return;
  }
  Tag& holder = root.reach("step_error_handling");
  std::vector<Tag> tags;
  std::set<const Node*> revised;
  for (Tag& tag : holder.group("error")) {
    const std::string name = to_lower(tag.read().text_at("source_step"));
    const auto old = std::ranges::find(
        before, name, [](const Node& step) { return to_lower(text_of(step, "name")); });
    if (old != before.end()) {
      const auto step = std::ranges::find(after, origin_of(*old), origin_of);
      if (step == after.end()) continue;
      merge(error_tags(*old), error_tags(*step), tag);
      revised.insert(&*step);
    }
    tags.push_back(std::move(tag));
  }
  for (const Node& step : after) {
    if (!handles_errors(step) || revised.contains(&step)) continue;
    tags.push_back(holder.new_child(named("error", error_tags(step))));
  }
  holder.replace_group("error", std::move(tags));
}

}  // namespace

std::string patch_kettle(const Source& source, const Node& before, const Node& after) {
  Tag file = Tag::parse(source.text());
  Tag& root = file.children.front();
  const bool is_job = text_of(before, "kind") == "job";
  const auto sync_part = [&](Tag& parent, std::string_view holder, const std::string& name,
                             std::string_view part, const Revise& revise) {
    sync(parent, holder, name, items_of(before, part), items_of(after, part), revise);
  };
  follow_kettle_renames(before, after, root);
  Tag& info = is_job || root.find("info") == nullptr ? root : *root.find("info");
  merge(info_tags(before), info_tags(after), info);
  sync_part(info, "parameters", "parameter", "parameters",
            by_merging(parameter_tags, parameter_tags));
  sync_part(root, "notepads", "notepad", "notes", by_merging(note_tags, note_tags));
  sync_part(root, "", "connection", "connections", revise_connection);
  sync_part(root, is_job ? "hops" : "order", "hop", "hops",
            by_merging(hop_tags_in(before), hop_tags_in(after)));
  sync_part(
      root, is_job ? "entries" : "", is_job ? "entry" : "step", "elements",
      [&](const Node& old, const Node& now, Tag& tag) { revise_element(before, old, now, tag); });
  if (!is_job) {
    revise_error_handling(items_of(before, "elements"), items_of(after, "elements"), root);
  }
  return file.text();
}

}  // namespace decant::server
