#include "server/editing/yaml_lines.h"

#include <algorithm>

#include "base/diagnostic.h"
#include "documents/yaml.h"
#include "server/editing/nodes.h"
#include "server/editing/yaml_spelling.h"

namespace decant::server {
namespace {

constexpr size_t kNowhere = std::string::npos;

size_t indent_of(const std::string& line) {
  return std::min(line.find_first_not_of(' '), line.size());
}

bool is_blank_or_comment(const std::string& line) {
  return trim(line).empty() || trim(line).starts_with('#');
}

void append(Lines& lines, const Lines& more) {
  lines.insert(lines.end(), more.begin(), more.end());
}

Lines part_of(const Lines& lines, size_t from, size_t to) {
  return {lines.begin() + from, lines.begin() + to};
}

std::optional<Node> try_reading(const Lines& lines) {
  try {
    return read_yaml_text(join(lines, "\n") + "\n", "");
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// Where a line's comment begins. A "#" may be part of a value, so this goes by whether the lines
/// mean the same without it.
size_t find_comment(const Lines& lines, size_t index) {
  const std::string& line = lines[index];
  for (size_t at = line.find('#'); at != kNowhere; at = line.find('#', at + 1)) {
    if (at > 0 && line[at - 1] != ' ' && line[at - 1] != '\t') continue;
    Lines cut = lines;
    cut[index].resize(at);
    const auto whole = try_reading(lines);
    const auto rest = try_reading(cut);
    if (!whole || (rest && same(*whole, *rest))) return at;
  }
  return kNowhere;
}

/// Spells a node anew. The comment on its first line stays there, and the others go above it.
Lines rewrite(const Node& node, const Lines& old, const YamlPlace& place) {
  Lines spelt = spell_yaml(node, place);
  Lines lines;
  for (size_t index = 0; index < old.size(); ++index) {
    const size_t at = find_comment(old, index);
    if (at == kNowhere) continue;
    if (index == 0 && at > indent_of(old[0])) {
      spelt.front() += old[0].substr(old[0].find_last_not_of(" \t", at - 1) + 1);
    } else {
      lines.push_back(std::string(place.indent, ' ') + old[index].substr(at));
    }
  }
  append(lines, spelt);
  return lines;
}

/// The lines of one map or list.
class Block {
 public:
  /// `first` is the number of the first of the lines in the file.
  Block(const Node& node, Lines lines, int first)
      : node_(node), lines_(std::move(lines)), first_(first) {}

  /// Whether each child starts a line of its own, outside any brackets.
  bool has_a_line_each() const {
    int previous = first_ - 1;
    for (size_t i = 0; i < node_.children.size(); ++i) {
      const int line = node_.children[i].line;
      if (line <= previous || start(i) >= lines_.size()) return false;
      const std::string_view text = trim(lines_[start(i)]);
      if (text.starts_with("- ") != is_list() || text.starts_with('{')) return false;
      if (indent_of(lines_[start(i)]) != indent()) return false;
      previous = line;
    }
    const auto opens_brackets = [](const std::string& line) {
      return line.find_first_of("[{") < line.find('#');
    };
    return !node_.children.empty() &&
           std::ranges::none_of(part_of(lines_, 0, start(0)), opens_brackets);
  }

  Lines revise(const Node& after, int depth) const {
    const size_t count = node_.children.size();
    const YamlPlace place{indent(), depth + 1, is_list()};
    std::vector<std::optional<size_t>> origins;
    std::vector<bool> is_kept(count);
    for (const Node& child : after.children) {
      const auto old = std::ranges::lower_bound(node_.children, child.line, {}, &Node::line);
      const size_t index = old - node_.children.begin();
      const bool matches = index < count && old->line == child.line && !is_kept[index];
      origins.push_back(matches ? std::optional(index) : std::nullopt);
      if (matches) is_kept[index] = true;
    }
    Lines lines = part_of(lines_, 0, start(0));
    size_t passed = 0;
    const auto keep_comments_of_removed = [&](size_t before) {
      for (; passed < before; ++passed) {
        const Lines lead = is_kept[passed] ? Lines() : lead_of(passed);
        if (!trim(join(lead, "")).empty()) append(lines, lead);
      }
    };
    for (size_t i = 0; i < origins.size(); ++i) {
      if (!origins[i]) {
        append(lines, spell_yaml(after.children[i], place));
        continue;
      }
      keep_comments_of_removed(*origins[i]);
      append(lines, lead_of(*origins[i]));
      append(lines, revise_child(*origins[i], after.children[i], place));
    }
    keep_comments_of_removed(count);
    append(lines, part_of(lines_, end(count - 1), lines_.size()));
    return lines;
  }

 private:
  bool is_list() const { return node_.kind == Node::Kind::List; }
  size_t indent() const { return indent_of(lines_[start(0)]); }
  size_t start(size_t child) const { return node_.children[child].line - first_; }

  /// Blank lines and comments after a child belong to the next, unless they are indented under it.
  size_t end(size_t child) const {
    size_t end = child + 1 < node_.children.size() ? start(child + 1) : lines_.size();
    const auto is_outside = [&](const std::string& line) {
      return trim(line).empty() || (is_blank_or_comment(line) && indent_of(line) <= indent());
    };
    while (end > start(child) + 1 && is_outside(lines_[end - 1])) --end;
    return end;
  }

  Lines lead_of(size_t child) const {
    return child == 0 ? Lines() : part_of(lines_, end(child - 1), start(child));
  }

  Lines revise_child(size_t index, const Node& after, const YamlPlace& place) const {
    const Node& before = node_.children[index];
    Lines own = part_of(lines_, start(index), end(index));
    if (before.name == after.name && same(before, after)) return own;
    const bool goes_deeper =
        before.name == after.name && before.kind == after.kind && !before.children.empty() &&
        !after.children.empty() &&
        (place.is_item ? before.kind == Node::Kind::Map : before.children[0].line > before.line);
    Lines inner = own;
    if (place.is_item) inner[0][place.indent] = ' ';
    const Block block(before, std::move(inner), before.line);
    if (!goes_deeper || !block.has_a_line_each()) return rewrite(after, own, place);
    Lines lines = block.revise(after, place.depth);
    if (place.is_item) (*std::ranges::find_if_not(lines, is_blank_or_comment))[place.indent] = '-';
    return lines;
  }

  const Node& node_;
  Lines lines_;
  int first_;
};

}  // namespace

std::string revise_yaml_text(const std::string& text, const Node& before, const Node& after) {
  if (same(before, after)) return text;
  const std::string line_end = text.find("\r\n") != kNowhere ? "\r\n" : "\n";
  Lines lines = split(replace_all(text, "\r\n", "\n"), "\n");
  if (lines.back().empty()) lines.pop_back();

  if (const Block block(before, lines, 1); block.has_a_line_each()) {
    lines = block.revise(after, 0);
  } else {
    // It is empty, or all in brackets.
    std::erase_if(lines, [](const std::string& line) { return !is_blank_or_comment(line); });
    for (const Node& child : after.children) append(lines, spell_yaml(child, {.depth = 1}));
  }
  const auto read_back = try_reading(lines);
  if (!read_back || !same(*read_back, after)) {
    throw Error("cannot_patch", "this change would alter other parts of the YAML file as well")
        .help("where the file shares a value by an anchor, change it in a text editor");
  }
  return join(lines, line_end) + line_end;
}

}  // namespace decant::server
