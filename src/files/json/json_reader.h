#pragma once

#include <functional>
#include <span>

#include "base/diagnostic.h"
#include "files/byte_source.h"
#include "files/json/json_tree.h"

namespace decant::files {

/// Lenient is what Kettle's parser takes: single or no quotes, spare commas, repeated keys, line
/// breaks in strings, and leading zeros.
enum class JsonSyntax { Strict, Lenient };

/// Reads JSON values that follow one another in UTF-8 text. Errors have a line and no file.
class JsonReader {
 public:
  explicit JsonReader(JsonSyntax syntax) : lenient_(syntax == JsonSyntax::Lenient) {}

  /// The source must last until the next call.
  void start(ByteSource& text);
  /// Whether another value follows.
  bool has_value();
  /// It lasts until the next is read.
  JsonValue read_value();

  /// What `read_items` makes of an object where it looks for an array.
  enum class Objects { Whole, Members };
  /// Reads the next value, and visits each item of the array that the keys lead to, with only that
  /// item in memory. False if they lead nowhere.
  bool read_items(std::span<const std::string> keys, Objects objects,
                  const std::function<void(JsonValue)>& visit);
  /// Where the value that was last returned or visited starts.
  int64_t value_line() const { return value_line_; }

 private:
  static constexpr int kEnd = -1;

  int peek() { return next_ < end_ || refill() ? static_cast<unsigned char>(*next_) : kEnd; }
  bool refill();
  int skip_blanks();
  Error fault(std::string_view what) const;
  Error unexpected(std::string_view expected);

  /// Calls `child` at each item, or after each key, which is then in the tree's characters.
  template <typename Child>
  void for_children(Child child);
  void parse_value();
  void skip_value();
  void parse_key();
  void parse_string();
  void parse_escape();
  char32_t parse_hex(int digits);
  std::string_view parse_word(std::string_view stops);
  JsonKind kind_of_word(std::string_view word) const;
  void check_keys(JsonValue object);

  bool lenient_;
  ByteSource* source_ = nullptr;
  Bytes block_;
  const char* next_ = nullptr;
  const char* end_ = nullptr;
  int64_t line_ = 1;
  int64_t value_line_ = 0;
  int depth_ = 0;
  JsonTree tree_;
  std::vector<std::string_view> keys_;
};

}  // namespace decant::files
