#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/bytes.h"

namespace decant::files {

constexpr int kDeepestJson = 500;

/// A Date comes only from YAML, and is text in JSON.
enum class JsonKind : uint8_t { Null, Boolean, Number, String, Date, Array, Object };

class JsonValue;

/// One JSON value in two blocks of memory, which the next value can use again.
class JsonTree {
 public:
  JsonValue root() const;
  void clear();

  // To build it, append a member's key to `characters` and call `end_key`. Then append a scalar's
  // text and call `end_scalar`, or put the children between `open` and `close`.
  Bytes& characters() { return characters_; }
  void end_key() { key_end_ = characters_.size(); }
  void end_scalar(JsonKind kind) { open(kind); }
  /// Throws "too_large" past the limit on what is held at once.
  size_t open(JsonKind kind);
  void close(size_t opened) { nodes_[opened].after = nodes_.size(); }
  /// The array or object that `open` returned, once it is closed.
  JsonValue at(size_t opened) const;

 private:
  friend class JsonValue;
  /// The three places are in `characters_`.
  struct Entry {
    uint32_t key;
    uint32_t text;
    uint32_t end;
    uint32_t after;  ///< The first entry that is not inside this one.
    JsonKind kind;
  };

  std::vector<Entry> nodes_;
  Bytes characters_;
  uint32_t used_ = 0;
  uint32_t key_end_ = 0;
};

/// A place in a tree, which must outlive it. A range over its items or members.
class JsonValue {
 public:
  JsonValue(const JsonTree& tree, uint32_t index) : tree_(&tree), index_(index) {}
  static JsonValue null();

  JsonKind kind() const { return entry().kind; }
  bool is(JsonKind kind) const { return entry().kind == kind; }
  bool is_scalar() const { return kind() < JsonKind::Array; }
  /// A string's characters, or a number or Boolean as it was written.
  std::string_view text() const { return characters(entry().text, entry().end); }
  /// Of a member.
  std::string_view key() const { return characters(entry().key, entry().text); }
  /// The last of that name, if this is an object.
  std::optional<JsonValue> member(std::string_view name) const;
  size_t size() const;

  JsonValue begin() const { return {*tree_, index_ + 1}; }
  JsonValue end() const { return {*tree_, entry().after}; }
  JsonValue operator*() const { return *this; }
  void operator++() { index_ = entry().after; }
  bool operator==(const JsonValue&) const = default;

 private:
  const JsonTree::Entry& entry() const { return tree_->nodes_[index_]; }
  std::string_view characters(uint32_t first, uint32_t end) const {
    return {tree_->characters_.data() + first, end - first};
  }

  const JsonTree* tree_;
  uint32_t index_;
};

/// Java's libraries escape "/" and some punctuation, and print a number as the type that held it.
enum class JsonStyle { Plain, Java };

void print_json_string(std::string_view text, JsonStyle style, Bytes& out);
/// On one line, without blanks.
void print_json(JsonValue value, JsonStyle style, Bytes& out);

}  // namespace decant::files
