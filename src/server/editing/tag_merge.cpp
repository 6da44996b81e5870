#include "server/editing/tag_merge.h"

#include <algorithm>

#include "options/members.h"
#include "server/editing/nodes.h"
#include "server/editing/option_values.h"

namespace decant::server {
namespace {

std::vector<Node> group_of(const Node& parent, const std::string& name) {
  std::vector<Node> group;
  for (const Node* child : parent.find_all(name)) group.push_back(*child);
  return group;
}

/// Such as <fields>, which is not written once its last <field> is gone, and may hold more.
bool wraps_a_list(const Node& node) {
  return !node.children.empty() && std::ranges::all_of(node.children, [&](const Node& child) {
    return child.name == node.children[0].name && !child.children.empty();
  });
}

void merge_group(const std::string& name, Nodes before, Nodes after, Tag& parent) {
  if (same(before, after)) return;
  std::vector<Tag> written = parent.group(name);
  const bool is_single = before.size() <= 1 && after.size() <= 1 && !written.empty();
  if (is_single && (!after.empty() || wraps_a_list(before[0]))) {
    merge(before.empty() ? Node() : before[0], after.empty() ? Node() : after[0], written[0]);
    return parent.replace_group(name, std::move(written));
  }
  // Where the file has another number of them, there is no telling which is which.
  const auto origins = align(written.size() == before.size() ? before : Nodes(), after);
  std::vector<Tag> tags;
  for (size_t i = 0; i < after.size(); ++i) {
    tags.push_back(origins[i] ? std::move(written[*origins[i]]) : parent.new_child(after[i]));
    if (origins[i]) merge(before[*origins[i]], after[i], tags.back());
  }
  parent.replace_group(name, std::move(tags));
}

Node values_in(const Node& element, const ElementType& type) {
  return values_of({.type = element.text_at("type"), .syntax = Syntax::Kettle, .settings = element},
                   type);
}

/// The key of an option that the tag does not give the value that it should; empty if none.
std::string misread_option(const ElementType& type, const Node& before, const Node& after,
                           const Node& after_tags, const Tag& tag) {
  const Node element = tag.read();
  Node plain = after_tags;
  plain.add_at("type", element.text_at("type"));
  const Node read = values_in(element, type);
  const Node wanted = values_in(plain, type);
  const AnyOptions fresh = type.make_options();
  const Options declared = type.options_of(fresh);
  for (const auto& option : declared.all()) {
    const std::string_view key = option->facts().key;
    const Node& value = member(read, key);
    const bool is_untouched =
        same(member(before, key), member(after, key)) && same(value, member(before, key));
    if (!is_untouched && !same(value, member(wanted, key))) return std::string(key);
  }
  return {};
}

void remove_path(std::string_view path, Tag& tag) {
  const size_t slash = path.rfind('/');
  Tag* parent = tag.find(slash == std::string_view::npos ? "" : path.substr(0, slash));
  if (parent != nullptr) parent->replace_group(path.substr(slash + 1), {});
}

/// An old spelling counts where the new tag is empty, so it would undo the clearing of a value.
bool remove_old_spellings(const Options& declared, Tag& tag) {
  for (const auto& each : declared.all()) {
    const Option::Facts& option = each->facts();
    const auto paths = split(option.xml.substr(0, option.xml.find('#')), "|");
    for (size_t i = 1; i < paths.size(); ++i) {
      if (!equals_ignoring_case(paths[i], paths[0])) remove_path(paths[i], tag);
    }
    if (option.kind != Option::Kind::List || paths.empty()) continue;
    const size_t slash = paths[0].rfind('/');
    Tag* parent = tag.find(slash == std::string::npos ? "" : paths[0].substr(0, slash));
    if (parent == nullptr) continue;
    for (Tag& item : parent->children) {
      if (!equals_ignoring_case(item.name, paths[0].substr(slash + 1))) continue;
      with_new_item(option,
                    [&](const Options& inner) { return remove_old_spellings(inner, item); });
    }
  }
  return true;
}

/// The same tags with texts that no file has, so that a merge from them writes every one.
Node all_different(Node tags) {
  if (tags.children.empty()) tags.text = "\x01";
  for (Node& child : tags.children) child = all_different(std::move(child));
  return tags;
}

}  // namespace

void merge(const Node& before, const Node& after, Tag& tag) {
  if (after.children.empty() && (before.children.empty() || !after.text.empty())) {
    if (before.text != after.text && (tag.children.empty() || !after.text.empty())) {
      tag.set_text(after.text);
    }
    return;
  }
  std::vector<std::string> names;
  for (const Node* parent : {&after, &before}) {
    for (const Node& child : parent->children) {
      const std::string name = to_lower(child.name);
      if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    }
  }
  for (const std::string& name : names) {
    merge_group(name, group_of(before, name), group_of(after, name), tag);
  }
}

void merge_options(const ElementType& type, const Node& before, const Node& after, Tag& tag) {
  const AnyOptions fresh = type.make_options();
  const Options declared = type.options_of(fresh);
  const Node values = in_long_form(declared, after);
  if (before.kind == Node::Kind::Null) return merge({}, kettle_tags(type, values), tag);
  if (same(before, values)) return;

  const Node tags = kettle_tags(type, values);
  merge(kettle_tags(type, before), tags, tag);
  if (misread_option(type, before, values, tags, tag).empty()) return;
  // An old file may lack tags that the change depends on, or spell them otherwise.
  remove_old_spellings(declared, tag);
  merge(all_different(tags), tags, tag);
  const std::string key = misread_option(type, before, values, tags, tag);
  if (key.empty()) return;
  throw Error("not_in_kettle", "the file's other tags would overrule this value of \"{}\"", key)
      .help("undo the change, or replace the step with a new one");
}

}  // namespace decant::server
