#include "files/json/json_tree.h"

#include <algorithm>
#include <charconv>

#include "base/diagnostic.h"
#include "values/digits.h"
#include "values/unicode.h"

namespace decant::files {
namespace {

constexpr size_t kLargestTree = size_t{2} << 30;
/// json-smart keeps a longer number as a BigDecimal.
constexpr size_t kLongestDouble = 18;

void print_java_number(std::string_view text, Bytes& out) {
  if (text.find_first_of(".eE") == std::string_view::npos) {
    const auto whole = read_short_integer(text);
    return whole ? out.append(std::to_string(*whole)) : out.append(text);
  }
  double value = 0;
  const bool fits = text.size() <= kLongestDouble &&
                    std::from_chars(text.begin(), text.end(), value).ec == std::errc();
  out.append(fits ? java_text(value) : std::string(text));
}

}  // namespace

JsonValue JsonTree::root() const { return {*this, 0}; }
JsonValue JsonTree::at(size_t opened) const { return {*this, static_cast<uint32_t>(opened)}; }

void JsonTree::clear() {
  nodes_.clear();
  characters_.clear();
  used_ = key_end_ = 0;
}

size_t JsonTree::open(JsonKind kind) {
  if (characters_.size() + nodes_.size() * sizeof(Entry) > kLargestTree) {
    throw Error("too_large", "one value takes more than 2 GB of memory")
        .help("name the array that holds the rows in \"records\", so that they are read in turn");
  }
  const auto end = static_cast<uint32_t>(characters_.size());
  nodes_.push_back({used_, key_end_, end, static_cast<uint32_t>(nodes_.size() + 1), kind});
  used_ = key_end_ = end;
  return nodes_.size() - 1;
}

JsonValue JsonValue::null() {
  static const JsonTree tree = [] {
    JsonTree one;
    one.end_scalar(JsonKind::Null);
    return one;
  }();
  return tree.root();
}

std::optional<JsonValue> JsonValue::member(std::string_view name) const {
  std::optional<JsonValue> found;
  if (!is(JsonKind::Object)) return found;
  for (const JsonValue child : *this) {
    if (child.key() == name) found = child;
  }
  return found;
}

size_t JsonValue::size() const {
  size_t count = 0;
  for (JsonValue child = begin(); child != end(); ++child) ++count;
  return count;
}

void print_json_string(std::string_view text, JsonStyle style, Bytes& out) {
  constexpr std::string_view kNamed = "\"\\\b\f\n\r\t/";
  constexpr std::string_view kNames = "\"\\bfnrt/";
  const bool java = style == JsonStyle::Java;
  const auto is_doubtful = [java](unsigned char byte) {
    return byte < ' ' || byte == '"' || byte == '\\' || (java && (byte == '/' || byte >= 0x7F));
  };
  out.append('"');
  while (true) {
    size_t length = std::ranges::find_if(text, is_doubtful) - text.begin();
    out.append(text.substr(0, length));
    text.remove_prefix(std::exchange(length, 0));
    if (text.empty()) break;
    const auto code = static_cast<uint32_t>(next_character(text, length));
    if (const size_t named = kNamed.find(text.front()); named != std::string_view::npos) {
      out.append('\\');
      out.append(kNames[named]);
    } else if (code <= 0x9F || (code >= 0x2000 && code <= 0x20FF)) {
      out.append(message("\\u{:04X}", code));
    } else {
      out.append(text.substr(0, length));
    }
    text.remove_prefix(length);
  }
  out.append('"');
}

void print_json(JsonValue value, JsonStyle style, Bytes& out) {
  if (value.is(JsonKind::Null)) return out.append("null");
  if (value.is(JsonKind::String) || value.is(JsonKind::Date)) {
    return print_json_string(value.text(), style, out);
  }
  if (value.is(JsonKind::Number) && style == JsonStyle::Java) {
    return print_java_number(value.text(), out);
  }
  if (value.is_scalar()) return out.append(value.text());
  const bool is_object = value.is(JsonKind::Object);
  out.append(is_object ? '{' : '[');
  for (const JsonValue child : value) {
    if (child != value.begin()) out.append(',');
    if (is_object) {
      print_json_string(child.key(), style, out);
      out.append(':');
    }
    print_json(child, style, out);
  }
  out.append(is_object ? '}' : ']');
}

}  // namespace decant::files
