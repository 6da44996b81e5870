#include "documents/yaml.h"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>

#include "base/diagnostic.h"
#include "base/file_text.h"

namespace decant {
namespace {

constexpr int kDeepest = 200;
// Aliases can make a small file stand for a huge tree.
constexpr size_t kMostValues = 5'000'000;
constexpr size_t kLineWidth = 80;

Error too_large(const std::string& path, int64_t line) {
  return Error("limit", "YAML may nest {} deep and hold {} values", kDeepest,
               with_commas(kMostValues))
      .at({path, line});
}

class TreeReader {
 public:
  explicit TreeReader(const std::string& path) : path_(path) {}

  Node read(const YAML::Node& value, int depth) {
    Node node{.line = value.Mark().line + 1};
    if (depth > kDeepest || ++values_ > kMostValues) throw too_large(path_, node.line);
    if (value.IsScalar() && value.Tag() != "tag:yaml.org,2002:null") {
      node.kind = Node::Kind::Scalar;
      node.text = value.Scalar();
    } else if (value.IsSequence()) {
      node.kind = Node::Kind::List;
      for (const YAML::Node& item : value) node.add(read(item, depth + 1));
    } else if (value.IsMap()) {
      node.kind = Node::Kind::Map;
      read_entries(value, depth, node);
    }
    return node;
  }

 private:
  void read_entries(const YAML::Node& map, int depth, Node& node) {
    std::set<std::string> keys;
    for (const auto& entry : map) {
      Node& child = node.add(read(entry.second, depth + 1));
      child.name = entry.first.IsNull() ? "null" : entry.first.Scalar();
      child.line = entry.first.Mark().line + 1;
      if (!keys.insert(child.name).second) {
        throw Error("bad_yaml", "the key \"{}\" is given twice", child.name)
            .at({path_, child.line});
      }
    }
  }

  const std::string& path_;
  size_t values_ = 0;
};

/// Its length on one line; more than a line's when it should not go on one.
size_t flat_width(const Node& node) {
  if (node.text.find('\n') != std::string::npos) return kLineWidth;
  size_t width = node.name.size() + node.text.size() + 3;
  for (const Node& child : node.children) {
    const bool nests_a_map = child.kind == Node::Kind::Map && !child.children.empty();
    width += nests_a_map ? kLineWidth : flat_width(child);
  }
  return width;
}

/// Whether a `|` block gives back exactly this text.
bool fits_a_block(std::string_view text) {
  const auto is_odd = [](char byte) { return byte >= 0 && byte < ' ' && byte != '\n'; };
  return text.ends_with('\n') && !text.ends_with("\n\n") && !text.starts_with(' ') &&
         !text.starts_with('\n') && std::ranges::none_of(text, is_odd);
}

void write_value(const Node& node, int depth, YAML::Emitter& out) {
  if (node.kind == Node::Kind::Null) {
    out << YAML::Null;
  } else if (node.kind == Node::Kind::Scalar) {
    if (fits_a_block(node.text)) out << YAML::Literal;
    out << node.text;
  } else {
    const bool is_map = node.kind == Node::Kind::Map;
    if ((depth > 2 && flat_width(node) < kLineWidth) || node.children.empty()) out << YAML::Flow;
    out << (is_map ? YAML::BeginMap : YAML::BeginSeq);
    for (const Node& child : node.children) {
      if (is_map) out << YAML::Key << child.name << YAML::Value;
      write_value(child, depth + 1, out);
    }
    out << (is_map ? YAML::EndMap : YAML::EndSeq);
  }
}

}  // namespace

Node read_yaml_file(const std::string& path) {
  return read_yaml_text(read_text_file(path, "UTF-8"), path);
}

Node read_yaml_text(const std::string& text, const std::string& path) {
  try {
    const std::vector<YAML::Node> documents = YAML::LoadAll(text);
    if (documents.size() > 1) {
      throw Error("bad_yaml", "a second YAML document starts here")
          .at({path, documents[1].Mark().line + 1})
          .help("keep one pipeline in a file");
    }
    return documents.empty() ? Node{} : TreeReader(path).read(documents.front(), 0);
  } catch (const YAML::DeepRecursion& problem) {
    throw too_large(path, problem.mark.line + 1);
  } catch (const YAML::Exception& problem) {
    throw Error("bad_yaml", "this is not valid YAML: {}", problem.msg)
        .at({path, problem.mark.line + 1})
        .help("put a value in quotes if it holds \": \", or holds ${...} inside [ ] or { }");
  }
}

std::string write_yaml_text(const Node& root) {
  YAML::Emitter out;
  out.SetNullFormat(YAML::LowerNull);
  write_value(root, 0, out);
  const std::string text(out.c_str(), out.size());
  return text.ends_with('\n') ? text : text + "\n";
}

}  // namespace decant
