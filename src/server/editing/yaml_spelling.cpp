#include "server/editing/yaml_spelling.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "documents/yaml.h"

namespace decant::server {
namespace {

constexpr size_t kLineWidth = 100;
/// A step's options and what lies below them may go on one line.
constexpr int kShallowestFlow = 3;

std::string spell_scalar(const std::string& text, bool in_flow) {
  const bool is_odd = text.find('\n') != std::string::npos || text.starts_with("- ") ||
                      (in_flow && text.find_first_of(",[]{}?") != std::string::npos);
  return is_odd ? json_string(text) : std::string(trim(write_yaml_text(Node::scalar("", text))));
}

/// Nothing for a node that reads better on several lines.
std::optional<std::string> spell_flow(const Node& node) {
  if (node.kind == Node::Kind::Null) return "null";
  if (node.text.find('\n') != std::string::npos) return std::nullopt;
  if (node.kind == Node::Kind::Scalar) return spell_scalar(node.text, true);
  const bool is_map = node.kind == Node::Kind::Map;
  std::vector<std::string> parts;
  for (const Node& child : node.children) {
    const bool nests = !child.children.empty() && (!is_map || child.kind == Node::Kind::Map);
    const auto part = nests ? std::nullopt : spell_flow(child);
    if (!part) return std::nullopt;
    parts.push_back(is_map ? spell_scalar(child.name, true) + ": " + *part : *part);
  }
  return is_map ? "{" + join(parts, ", ") + "}" : "[" + join(parts, ", ") + "]";
}

/// Whether a `|` block gives back exactly this text.
bool fits_a_block(std::string_view text) {
  const auto is_odd = [](char byte) {
    return byte >= 0 && byte < ' ' && byte != '\n' && byte != '\t';
  };
  return text.find('\n') != std::string_view::npos && !text.ends_with("\n\n") &&
         !trim(text.substr(0, 1)).empty() && std::ranges::none_of(text, is_odd);
}

Lines spell_block_text(const std::string& head, std::string_view text, size_t indent) {
  Lines lines = {head + (text.ends_with('\n') ? " |" : " |-")};
  if (text.ends_with('\n')) text.remove_suffix(1);
  for (const std::string& line : split(text, "\n")) {
    lines.push_back(line.empty() ? line : std::string(indent, ' ') + line);
  }
  return lines;
}

}  // namespace

Lines spell_yaml(const Node& node, const YamlPlace& place) {
  const std::string head =
      std::string(place.indent, ' ') + (place.is_item ? "-" : spell_scalar(node.name, false) + ":");
  if (node.kind == Node::Kind::Null) return {place.is_item ? head + " null" : head};
  if (node.kind == Node::Kind::Scalar) {
    if (fits_a_block(node.text)) return spell_block_text(head, node.text, place.indent + 2);
    return {head + " " + spell_scalar(node.text, false)};
  }
  if (place.depth >= kShallowestFlow || node.children.empty()) {
    const auto flow = spell_flow(node);
    if (flow && (head.size() + flow->size() < kLineWidth || node.children.empty())) {
      return {head + " " + *flow};
    }
  }
  Lines lines;
  if (!place.is_item) lines.push_back(head);
  const YamlPlace inner{place.indent + 2, place.depth + 1, node.kind == Node::Kind::List};
  for (const Node& child : node.children) {
    std::ranges::move(spell_yaml(child, inner), std::back_inserter(lines));
  }
  if (place.is_item) lines.front()[place.indent] = '-';
  return lines;
}

}  // namespace decant::server
