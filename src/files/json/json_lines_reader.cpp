#include <simdjson.h>

#include <unordered_map>

#include "base/number_text.h"
#include "files/json/json_lines.h"
#include "files/json/json_tree.h"
#include "files/table/number_spelling.h"
#include "files/text/text_blocks.h"

namespace decant::files {
namespace {

namespace json = simdjson::ondemand;

constexpr size_t kMostKeys = 10'000;

char first_byte(json::value& value) {
  const std::string_view token = value.raw_json_token();
  return token.empty() ? ' ' : token.front();
}

/// A number's own digits, or a word.
std::string_view bare_token(json::value& value) {
  const std::string_view token = trim(value.raw_json_token());
  if (token == "null" || token == "true" || token == "false" || is_nan_or_infinity(token))
    return token;
  const auto number = NumberSpelling::of(token, '.');
  if (number && !number->grouped) return token;
  throw Error("bad_json", "{} is not a JSON value", quoted_value(token));
}

/// The parser checks only what it is asked for.
void check_whole(json::value value, int depth) {
  if (depth > kDeepestJson) throw Error("too_large", "a value nests deeper than {}", kDeepestJson);
  switch (first_byte(value)) {
    case '{':
      for (json::field field : value.get_object()) check_whole(field.value(), depth + 1);
      break;
    case '[':
      for (json::value item : value.get_array()) check_whole(item, depth + 1);
      break;
    case '"':
      std::ignore = value.get_raw_json_string().value();
      break;
    default:
      bare_token(value);
  }
}

/// Gathers lines into columns. Each text is followed by the padding that the parser needs.
class Gatherer {
 public:
  bool is_full() const { return rows_.lines.size() * columns_.size() >= kMostCells; }
  bool empty() const { return rows_.lines.empty(); }

  void add(std::string_view text, int64_t line) {
    if (!text.starts_with('{')) {
      throw Error("bad_json", "{} is not a JSON object", quoted_value(text))
          .help("JSON Lines has one whole object on each line, and no array around them");
    }
    json::document document = parser_.iterate(text.data(), text.size(), capacity_of(text));
    size_t guess = 0;
    for (json::field field : document.get_object()) {
      const size_t index = index_of(field.unescaped_key().value(), guess);
      if (columns_[index].size() > rows_.lines.size()) {
        throw Error("bad_json", "the key {} comes twice", quoted_value(rows_.names[index]));
      }
      append(field.value(), index);
      guess = index + 1;
    }
    if (!document.at_end()) throw Error("bad_json", "text follows the object on this line");
    rows_.lines.push_back(line);
    for (ColumnBuilder& column : columns_) {
      if (column.size() < rows_.lines.size()) column.append_null();
    }
  }

  RawRows finish() {
    for (ColumnBuilder& column : columns_) rows_.texts.push_back(column.finish());
    RawRows next{rows_.names, {}, std::vector<bool>(columns_.size())};
    return std::exchange(rows_, std::move(next));
  }

 private:
  static size_t capacity_of(std::string_view text) {
    return text.size() + simdjson::SIMDJSON_PADDING;
  }

  size_t index_of(std::string_view key, size_t guess) {
    if (guess < columns_.size() && rows_.names[guess] == key) return guess;
    const auto [found, is_new] = indexes_.try_emplace(std::string(key), columns_.size());
    if (!is_new) return found->second;
    if (columns_.size() == kMostKeys) {
      throw Error("too_large", "the objects have more than {}", counted(kMostKeys, "key"));
    }
    rows_.names.emplace_back(key);
    rows_.has_strings.push_back(false);
    ColumnBuilder& column = columns_.emplace_back(Type::String);
    while (column.size() < rows_.lines.size()) column.append_null();
    return found->second;
  }

  void append(json::value value, size_t index) {
    ColumnBuilder& column = columns_[index];
    const char first = first_byte(value);
    if (first == '"') {
      const std::string_view text = value.get_string().value();
      if (!is_nan_or_infinity(text)) rows_.has_strings[index] = true;
      column.append_text(text);
    } else if (first == '{' || first == '[') {
      const std::string_view text = trim(value.raw_json().value());
      json::document nested = nested_parser_.iterate(text.data(), text.size(), capacity_of(text));
      check_whole(nested.get_value().value(), 1);
      column.append_text(text);
    } else if (const std::string_view token = bare_token(value); token != "null") {
      column.append_text(token);
    } else {
      column.append_null();
    }
  }

  json::parser parser_;
  json::parser nested_parser_;
  std::unordered_map<std::string, size_t> indexes_;
  std::vector<ColumnBuilder> columns_;
  RawRows rows_;
};

void add_line(std::string_view text, int64_t line, Gatherer& gatherer) {
  try {
    gatherer.add(text, line);
  } catch (const simdjson::simdjson_error& error) {
    throw Error("bad_json", "this line is not a JSON object: {}", error.what())
        .at({.line = line})
        .help("JSON Lines is UTF-8, with one whole object on each line");
  } catch (Error& error) {
    error.at({.line = line});
    throw;
  }
}

}  // namespace

void read_json_lines(ByteSource& text, const RawReceiver& deliver) {
  TextBlocks blocks(text, kBlockBytes);
  Gatherer gatherer;
  int64_t line = 1;
  while (!blocks.has_ended()) {
    Bytes block = blocks.next();
    if (blocks.is_too_long()) throw record_too_long(line);
    std::memset(block.room(simdjson::SIMDJSON_PADDING), ' ', simdjson::SIMDJSON_PADDING);
    for (std::string_view rest = block.view(); !rest.empty(); ++line) {
      const size_t end = std::min(rest.find('\n'), rest.size());
      if (const auto object = trim(rest.substr(0, end)); !object.empty()) {
        add_line(object, line, gatherer);
      }
      rest.remove_prefix(std::min(end + 1, rest.size()));
      if (gatherer.is_full()) deliver(gatherer.finish());
    }
    if (!gatherer.empty()) deliver(gatherer.finish());
  }
}

}  // namespace decant::files
