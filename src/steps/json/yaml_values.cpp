#include "steps/json/yaml_values.h"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include <set>

#include "files/regex.h"
#include "values/conversion.h"
#include "values/iso_8601.h"

namespace decant {
namespace {

using files::JsonKind;
using files::JsonValue;
using files::Regex;

/// Beyond a million values, aliases may give ten for each byte of the text.
constexpr size_t kMostGrowth = 10;
constexpr size_t kFreeBytes = size_t{16} << 20;
constexpr size_t kBytesPerValue = 16;
/// SnakeYAML breaks a line that has passed this column.
constexpr size_t kWidth = 80;

struct Scalar {
  JsonKind kind;
  std::string text;
};

Scalar old_style_scalar(const std::string& text) {
  static const Regex yes("yes|Yes|YES|on|On|ON");
  static const Regex no("no|No|NO|off|Off|OFF");
  static const Regex other_base("0[0-7]{1,20}|0x[0-9a-fA-F]{1,15}");
  static const Regex number(R"([-+]?(0|[1-9][\d_]*|\d[\d_]*\.[\d_]*([eE][-+]?\d+)?|\.\d+))");
  if (yes.matches(text) || no.matches(text)) {
    return {JsonKind::Boolean, yes.matches(text) ? "true" : "false"};
  }
  if (other_base.matches(text)) {
    return {JsonKind::Number, std::to_string(std::stoll(text, nullptr, 0))};
  }
  if (number.matches(text)) {
    return {JsonKind::Number, replace_all(text.substr(text[0] == '+' ? 1 : 0), "_", "")};
  }
  const auto time = parse_iso_8601(text, Zone());
  return time ? Scalar{JsonKind::Date, to_iso_8601(*time)} : Scalar{JsonKind::String, text};
}

/// Of a scalar without quotes.
Scalar plain_scalar(const std::string& text, bool kettle) {
  static const Regex boolean("true|True|TRUE|false|False|FALSE");
  static const Regex number(R"(-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?)");
  if (boolean.matches(text)) return {JsonKind::Boolean, to_lower(text)};
  if (number.matches(text)) return {JsonKind::Number, text};
  return kettle ? old_style_scalar(text) : Scalar{JsonKind::String, text};
}

class TreeMaker {
 public:
  TreeMaker(bool kettle, size_t source_bytes)
      : kettle_(kettle), room_(kFreeBytes + kMostGrowth * kBytesPerValue * source_bytes) {}

  JsonValue make(const YAML::Node& document) {
    tree_.clear();
    add(document, 0);
    return tree_.root();
  }

 private:
  void spend(const YAML::Node& node, int depth) {
    const size_t cost = kBytesPerValue + (node.IsScalar() ? node.Scalar().size() : 0);
    if (depth > files::kDeepestJson || cost > room_) {
      throw Error("too_large", "the YAML nests too deep, or its aliases make it too large");
    }
    room_ -= cost;
  }

  void add(const YAML::Node& node, int depth) {
    spend(node, depth);
    if (node.IsNull()) return tree_.end_scalar(JsonKind::Null);
    if (node.IsScalar()) {
      const Scalar scalar = node.Tag() == "!" || node.Tag().ends_with(":str")
                                ? Scalar{JsonKind::String, node.Scalar()}
                                : plain_scalar(node.Scalar(), kettle_);
      tree_.characters().append(scalar.text);
      return tree_.end_scalar(scalar.kind);
    }
    const size_t opened = tree_.open(node.IsMap() ? JsonKind::Object : JsonKind::Array);
    std::set<std::string> keys;
    if (node.IsMap()) {
      add_members(node, keys, false, depth + 1);
    } else {
      for (const YAML::Node& item : node) add(item, depth + 1);
    }
    tree_.close(opened);
  }

  /// A map's own keys overrule those that "<<" merges into it.
  void add_members(const YAML::Node& map, std::set<std::string>& keys, bool is_merged, int depth) {
    spend(map, depth);
    if (map.IsSequence()) {
      for (const YAML::Node& each : map) add_members(each, keys, true, depth + 1);
      return;
    }
    for (const auto& member : map) {
      spend(member.first, depth);
      const std::string key = member.first.IsNull() ? "null" : member.first.as<std::string>();
      if (key == "<<") continue;
      const bool is_new = keys.insert(key).second;
      if (!is_new && is_merged) continue;
      if (!is_new && !kettle_) {
        throw Error("bad_yaml", "the key {} comes twice", quoted_value(key))
            .at({.line = member.first.Mark().line + 1});
      }
      tree_.characters().append(key);
      tree_.end_key();
      add(member.second, depth);
    }
    if (const YAML::Node merged = map["<<"]) add_members(merged, keys, true, depth + 1);
  }

  bool kettle_;
  size_t room_;
  files::JsonTree tree_;
};

std::string json_text(JsonValue value) {
  Bytes text;
  print_json(value, files::JsonStyle::Java, text);
  return std::string(text.view());
}

/// As SnakeYAML dumps a value: a collection of scalars in brackets, and any other as a block.
class Dump {
 public:
  std::string of(JsonValue value) {
    add(value, 0);
    return text_ + "\n";
  }

 private:
  static std::string scalar(std::string_view text) {
    static const Regex plain(R"([^-?:,\[\]{}#&*!|>'"%@`\s]([^:,?#\[\]{}\n]*[^:,?#\[\]{}\s])?)");
    std::string own(text);
    if (plain.matches(text) && plain_scalar(own, true).kind == JsonKind::String && own != "null") {
      return own;
    }
    if (text.find('\n') != std::string_view::npos) return json_string(text);
    return "'" + replace_all(text, "'", "''") + "'";
  }

  static bool is_flat(JsonValue value) {
    for (const JsonValue child : value) {
      if (!child.is_scalar()) return false;
    }
    return true;
  }

  void new_line(size_t indent) { text_.append("\n").append(indent, ' '); }

  void add_flat(JsonValue value, size_t indent) {
    const bool is_map = value.is(JsonKind::Object);
    text_ += is_map ? '{' : '[';
    for (const JsonValue child : value) {
      if (child != value.begin()) {
        text_ += ',';
        text_.size() - (text_.rfind('\n') + 1) > kWidth ? new_line(std::max<size_t>(indent, 2))
                                                        : text_.push_back(' ');
      }
      if (is_map) text_ += scalar(child.key()) + ": ";
      add(child, indent);
    }
    text_ += is_map ? '}' : ']';
  }

  void add(JsonValue value, size_t indent) {
    if (value.is_scalar()) {
      text_ += value.is(JsonKind::String) ? scalar(value.text())
               : value.is(JsonKind::Date) ? std::string(value.text())
                                          : json_text(value);
      return;
    }
    if (is_flat(value)) return add_flat(value, indent);
    for (const JsonValue child : value) {
      if (child != value.begin()) new_line(indent);
      const bool is_item = value.is(JsonKind::Array);
      text_ += is_item ? "-" : scalar(child.key()) + ":";
      const bool is_below = !is_item && !is_flat(child);
      const size_t inner = is_below && child.is(JsonKind::Array) ? indent : indent + 2;
      is_below ? new_line(inner) : text_.push_back(' ');
      add(child, inner);
    }
  }

  std::string text_;
};

/// Java's `toString`, or Kettle's own form for maps.
std::string java_string(JsonValue value, bool in_list, const Conventions& conventions) {
  if (value.is(JsonKind::String)) return std::string(value.text());
  if (value.is(JsonKind::Date)) {
    const Field date{.type = Type::Date,
                     .format = {.mask = "EEE MMM dd HH:mm:ss zzz yyyy", .locale = "en_US"}};
    const Timestamp time = parse_iso_8601(value.text(), Zone()).value_or(Timestamp());
    return TextPrinter(date, conventions).print(Value::of_integer(time.millis(), Type::Date));
  }
  if (value.is_scalar()) return json_text(value);
  const bool is_map = value.is(JsonKind::Object);
  in_list = in_list || !is_map;
  std::vector<std::string> parts;
  for (const JsonValue child : value) {
    const std::string_view between = in_list ? "=" : ":  ";
    parts.push_back(message("{}{}{}", child.key(), is_map ? between : "",
                            java_string(child, in_list, conventions)));
  }
  const std::string all = join(parts, in_list ? ", " : ",");
  return is_map ? "{" + all + "}" : "[" + all + "]";
}

}  // namespace

void for_each_yaml_document(const std::string& text, bool kettle,
                            const std::function<void(JsonValue, int64_t)>& visit) {
  try {
    TreeMaker maker(kettle, text.size());
    for (const YAML::Node& document : YAML::LoadAll(text)) {
      if (!document.IsNull()) visit(maker.make(document), document.Mark().line + 1);
    }
  } catch (const YAML::DeepRecursion& error) {
    throw Error("too_large", "YAML nests {} deep or more", error.depth())
        .at({.line = error.mark.line + 1});
  } catch (const YAML::Exception& error) {
    throw Error("bad_yaml", "this is not YAML: {}", error.msg).at({.line = error.mark.line + 1});
  }
}

std::string kettle_yaml_text(JsonValue value, const Conventions& conventions) {
  return value.is(JsonKind::Array) ? Dump().of(value) : java_string(value, false, conventions);
}

}  // namespace decant
