#include <algorithm>
#include <set>
#include <utility>

#include "documents/error_settings.h"
#include "documents/yaml_outline.h"
#include "server/editing/drawing.h"
#include "server/editing/option_values.h"
#include "server/editing/patch.h"
#include "server/editing/renames.h"
#include "server/editing/yaml_hops.h"
#include "server/editing/yaml_lines.h"

namespace decant::server {
namespace {

/// The keys that say in YAML what an item of a drawing says. Those at their defaults are left out.
using KeysOf = Node (*)(const Node&);

void add_text(Node& keys, std::string_view key, const std::string& text) {
  if (!text.empty()) keys.add(Node::scalar(std::string(key), text));
}

void add_position(const Node& item, Node& keys) {
  if (!has(item, "x")) return;
  Node& at = keys.add(Node::list("at"));
  for (const char* axis : {"x", "y"}) at.add(named("", member(item, axis)));
}

/// Makes in a map the changes that lead from the keys `before` to `after`.
void merge_keys(const Node& before, const Node& after, Node& map) {
  for (const Node& old : before.children) {
    if (!has(after, old.name)) erase(map, old.name);
  }
  for (const Node& value : after.children) {
    const Node& old = member(before, value.name);
    if (same(old, value)) continue;
    Node revised = member(map, value.name);
    const bool is_map = revised.kind == Node::Kind::Map && value.kind == Node::Kind::Map;
    if (is_map) merge_keys(old, value, revised);
    put(map, is_map ? revised : value);
  }
}

Node heading_keys(const Node& drawing) {
  Node keys = Node::map();
  add_text(keys, "name", text_of(drawing, "name"));
  add_text(keys, "description", text_of(drawing, "description"));
  if (is_true(drawing, "uniqueConnections")) add_text(keys, "unique_connections", "true");
  return keys;
}

Node parameter_keys(const Node& parameter) {
  Node keys = record({{"default", text_of(parameter, "default")}});
  add_text(keys, "description", text_of(parameter, "description"));
  return keys;
}

Node connection_keys(const Node& drawn) {
  const graph::Connection connection = connection_from(drawn);
  Node keys = Node::map();
  add_text(keys, "type", connection.type);
  add_text(keys, "access", connection.access);
  for (const auto& [key, part] : kConnectionKeys) add_text(keys, key, (connection.*part).raw);
  Node attributes = Node::map("attributes");
  for (const auto& [code, value] : connection.attributes) add_text(attributes, code, value.raw);
  if (!attributes.children.empty()) keys.add(std::move(attributes));
  return keys;
}

Node note_keys(const Node& note) {
  Node keys = record({{"text", text_of(note, "text")}});
  add_position(note, keys);
  return keys;
}

Node element_keys(const Node& element) {
  Node keys = Node::map();
  add_text(keys, "description", text_of(element, "description"));
  if (text_of(element, "copies") != "1") add_text(keys, "copies", text_of(element, "copies"));
  for (const char* flag : {"distribute", "parallel"}) {
    if (is_true(element, flag)) add_text(keys, flag, "true");
  }
  if (const Node& handling = member(element, "onError"); handling.kind != Node::Kind::Null) {
    Node& settings = keys.add(named("on_error", record({{"to", text_of(handling, "to")}})));
    for (const ErrorSetting& setting : kErrorSettings) {
      add_text(settings, setting.key, text_of(handling, setting.key));
    }
  }
  add_position(element, keys);
  return keys;
}

/// `parameters` or `connections`: names, each with a map or with the value of `short_key` alone.
void revise_named(const std::string& part, KeysOf keys_of, const char* short_key,
                  const Node& before, const Node& after, Node& root) {
  Node entries = Node::map(part);
  for (const Node& item : items_of(after, part)) {
    const Node& old = original_of(item, items_of(before, part));
    Node entry = origin_of(item) ? member(root, part).children[*origin_of(item)] : Node();
    const Node keys = keys_of(item);
    if (entry.kind == Node::Kind::Map) {
      merge_keys(keys_of(old), keys, entry);
    } else if (!origin_of(item) || !same(keys_of(old), keys)) {
      const int line = entry.line;
      entry = keys.children.size() == 1 && has(keys, short_key) ? keys.children[0] : keys;
      entry.line = line;
    }
    const std::string& name = text_of(item, "name");
    if (has(entries, name)) throw Error("bad_name", "two {} are named \"{}\"", part, name);
    entries.add(named(name, std::move(entry)));
  }
  if (same(member(root, part).children, entries.children)) return;
  entries.children.empty() ? erase(root, part) : put(root, std::move(entries));
}

void revise_notes(const Node& before, const Node& after, Node& root) {
  Node notes = Node::list("notes");
  bool is_changed = items_of(before, "notes").size() != items_of(after, "notes").size();
  for (const Node& note : items_of(after, "notes")) {
    const Node& old = original_of(note, items_of(before, "notes"));
    Node item = origin_of(note) ? items_of(root, "notes")[*origin_of(note)] : Node::map();
    const Node old_keys = origin_of(note) ? note_keys(old) : Node();
    is_changed |= !same(old_keys, note_keys(note));
    merge_keys(old_keys, note_keys(note), item);
    notes.add(named("", std::move(item)));
  }
  if (is_changed) notes.children.empty() ? erase(root, "notes") : put(root, std::move(notes));
}

/// Writes the items of `steps` or `entries`, without their hops.
class ElementWriter {
 public:
  ElementWriter(const Node& before, Nodes written) : before_(before), written_(written) {}

  /// A job that does not begin with `start` is drawn with one, which has no item.
  size_t implied_starts() const { return items_of(before_, "elements").size() - written_.size(); }

  Node write(const Node& element) {
    const auto origin = origin_of(element);
    const bool has_item = origin && *origin >= implied_starts();
    const Node old = has_item ? original_of(element, items_of(before_, "elements")) : Node();
    const Node written = has_item ? named("", written_[*origin - implied_starts()]) : Node::map();
    std::string type = text_of(element, "type");
    // A step `sql` without a connection is read as a query.
    if (type == "query" && (has(written, "sql") || written.text == "sql")) type = "sql";

    Node item = written;
    if (item.kind == Node::Kind::Scalar) item.add(named(std::exchange(item.text, ""), Node()));
    if (const ElementType* known = type_in(before_, element)) {
      const AnyOptions fresh = known->make_options();
      Node values = member(element, "options");
      const bool is_sql_step = known->name == "sql" && text_of(before_, "kind") != "job";
      if (is_sql_step && !has(values, "connection")) values.add_at("connection");
      put(item, named(type, revise_yaml(known->options_of(fresh), member(item, type), values)));
    } else if (!has_item) {
      throw Error("bad_request", "decant has no type \"{}\"", type).step(text_of(element, "name"));
    }
    merge_keys(element_keys(old), element_keys(element), item);
    write_name(text_of(element, "name"), type, item);
    if (has_item && !used_.insert(*origin).second) item.line = 0;
    const bool is_bare = item.children.size() == 1 && item.children[0].kind == Node::Kind::Null;
    return is_bare && written.kind == Node::Kind::Scalar ? written : item;
  }

 private:
  /// An item without a name is called by its type, and numbered from the second on.
  void write_name(const std::string& name, const std::string& type, Node& item) {
    if (has(item, "name")) return put(item, Node::scalar("name", name));
    const int number = unnamed_[type] + 1;
    if (name == (number == 1 ? type : message("{} {}", type, number))) {
      unnamed_[type] = number;
    } else {
      item.children.insert(item.children.begin(), Node::scalar("name", name));
    }
  }

  const Node& before_;
  Nodes written_;
  std::map<std::string, int> unnamed_;
  std::set<size_t> used_;
};

/// Whether the start of a job still says no more than that the first item runs first.
bool start_is_implied(const Node& start, const Node& first, const Node& after) {
  std::vector<std::string> next;
  for (const Node& hop : items_of(after, "hops")) {
    if (text_of(hop, "to") == text_of(start, "id")) return false;
    if (text_of(hop, "from") != text_of(start, "id")) continue;
    next.push_back(text_of(hop, "follow") + text_of(hop, "to"));
  }
  return next == std::vector{"always" + text_of(first, "id")} &&
         text_of(start, "name") == "START" && member(start, "options").children.empty() &&
         element_keys(start).children.empty();
}

void revise_elements(const Node& before, const Node& after, const std::string& path, Node& root) {
  const std::string key = text_of(before, "kind") == "job" ? "entries" : "steps";
  const Node written = member(root, key);
  ElementWriter writer(before, as_items(written));
  std::vector<const Node*> elements;
  for (const Node& element : items_of(after, "elements")) elements.push_back(&element);
  std::ranges::stable_partition(elements, [](const Node* each) { return is_true(*each, "start"); });
  if (writer.implied_starts() > 0 && elements.size() > 1 && is_true(*elements[0], "start") &&
      start_is_implied(*elements[0], *elements[1], after)) {
    elements.erase(elements.begin());
  }
  Node items = Node::list(key);
  std::vector<std::string> ids;
  for (const Node* element : elements) {
    items.add(writer.write(*element));
    ids.push_back(text_of(*element, "id"));
  }
  put(root, std::move(items));
  revise_yaml_hops(before, after, ids, path, root);
  // It may have been written as its only item, or left empty.
  const Nodes revised = items_of(root, key);
  const auto is_same = [](const Node& left, const Node& right) { return same(left, right); };
  if (std::ranges::equal(revised, as_items(written), is_same)) put(root, written);
}

}  // namespace

std::string patch_yaml(const Source& source, const Node& before, const Node& after) {
  Node root = source.tree();
  follow_yaml_renames(before, after, root);
  merge_keys(heading_keys(before), heading_keys(after), root);
  revise_named("parameters", parameter_keys, "default", before, after, root);
  revise_named("connections", connection_keys, "url", before, after, root);
  if (text_of(before, "kind") != "project") {
    revise_notes(before, after, root);
    revise_elements(before, after, source.path(), root);
    // What is new goes above the steps.
    const auto steps = std::ranges::find_if(root.children, [](const Node& part) {
      return part.name == "steps" || part.name == "entries";
    });
    std::stable_partition(steps, root.children.end(),
                          [](const Node& part) { return part.line == 0; });
  }
  return revise_yaml_text(source.text(), source.tree(), root);
}

}  // namespace decant::server
