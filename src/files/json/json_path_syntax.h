#pragma once

#include <memory>
#include <string>

#include "files/json/json_tree.h"
#include "files/regex.h"

// A JSONPath as it was parsed.

namespace decant::files {

struct JsonFilter;

struct JsonPathStep {
  enum class Kind { Keys, Indexes, Slice, Wildcard, Scan, Filter, Length };

  Kind kind = Kind::Keys;
  std::vector<std::string> keys;
  std::vector<int64_t> indexes;
  std::optional<int64_t> from;
  std::optional<int64_t> to;
  std::shared_ptr<const JsonFilter> filter;
  /// Its filter has a path that starts with "$".
  bool needs_root = false;
};

struct JsonOperand {
  /// Without a literal, it is the path.
  std::shared_ptr<const JsonTree> literal;
  std::vector<JsonPathStep> path;
  bool from_root = false;
};

struct JsonFilter {
  enum class Test {
    And,
    Or,
    Not,
    Exists,
    Equal,
    NotEqual,
    LessOrEqual,
    GreaterOrEqual,
    Less,
    Greater,
    Matches,
    In,
    NotIn,
    Contains,
    All,
    Size,
    Empty
  };

  Test test = Test::Exists;
  /// Of And, Or and Not.
  std::vector<JsonFilter> parts;
  JsonOperand left;
  JsonOperand right;
  std::optional<Regex> pattern;
};

/// Throws "bad_path".
std::vector<JsonPathStep> parse_json_path(std::string_view text);

}  // namespace decant::files
