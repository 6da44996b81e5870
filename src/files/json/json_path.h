#pragma once

#include <memory>
#include <string>

#include "files/json/json_tree.h"

namespace decant::files {

struct JsonPathStep;

/// A JSONPath in the dialect of Jayway 2.1, which Kettle uses. Copies are cheap, and any thread may
/// use it.
class JsonPath {
 public:
  /// Throws "bad_path". Without "$" in front, it starts with a key.
  explicit JsonPath(std::string_view text);
  /// The member with that key, whatever characters it has.
  static JsonPath of_key(std::string key);

  /// What `select` found. It owns the objects that a path such as `['a','b']` puts together.
  struct Matches {
    std::vector<JsonValue> values;
    std::vector<std::unique_ptr<JsonTree>> made;

    void clear() {
      values.clear();
      made.clear();
    }
  };
  /// Appends the matches. With `missing_is_null`, an object that lacks the last key gives a null.
  void select(JsonValue root, bool missing_is_null, Matches& matches) const;

  /// A path of the form `$.a.b[*]...`, cut after the wildcard, or one of keys alone.
  struct Split;
  /// Nothing for other paths, and for those whose filters look at the whole document.
  std::optional<Split> split() const;

 private:
  explicit JsonPath(std::vector<JsonPathStep> steps);

  std::shared_ptr<const std::vector<JsonPathStep>> steps_;
};

struct JsonPath::Split {
  std::vector<std::string> keys;
  /// For each item; nothing where there is no wildcard.
  std::optional<JsonPath> rest;
};

}  // namespace decant::files
