#pragma once

#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/diagnostic.h"

namespace decant {

/// Turns plain data into bytes for another process of the same program, or back. Nothing is ever
/// stored in this form. One function serves both ways: `void transfer(Wire& wire, Pair& pair) {
/// wire(pair.left, pair.right); }`. A number takes 8 bytes, and a text or list follows its length.
class Wire {
 public:
  /// Writes.
  Wire() = default;
  /// Reads. The bytes must outlive it.
  explicit Wire(std::string_view bytes) : unread_(bytes), reads_(true) {}

  template <typename... Values>
  void operator()(Values&... values) {
    (transfer(*this, values), ...);
  }

  bool reads() const { return reads_; }
  std::string& written() { return written_; }
  std::string_view unread() const { return unread_; }

  void put(int64_t number) { written_.append(reinterpret_cast<char*>(&number), sizeof(number)); }
  void put(std::string_view text) {
    put(std::ssize(text));
    written_ += text;
  }
  int64_t take_number() {
    int64_t number = 0;
    std::memcpy(&number, take(sizeof(number)).data(), sizeof(number));
    return number;
  }
  std::string_view take_text() { return take(take_number()); }

 private:
  std::string_view take(size_t count) {
    if (count > unread_.size()) throw Error("cluster", "a message between processes is cut short");
    const std::string_view taken = unread_.substr(0, count);
    unread_.remove_prefix(count);
    return taken;
  }

  std::string written_;
  std::string_view unread_;
  bool reads_ = false;
};

template <typename Number>
  requires std::is_integral_v<Number> || std::is_enum_v<Number>
void transfer(Wire& wire, Number& number) {
  if (!wire.reads()) return wire.put(static_cast<int64_t>(number));
  number = static_cast<Number>(wire.take_number());
}

inline void transfer(Wire& wire, std::string& text) {
  if (!wire.reads()) return wire.put(text);
  text = wire.take_text();
}

template <typename Item>
void transfer(Wire& wire, std::vector<Item>& items) {
  size_t count = items.size();
  wire(count);
  items.resize(count);
  for (Item& item : items) wire(item);
}

template <typename Item>
void transfer(Wire& wire, std::optional<Item>& item) {
  bool is_there = item.has_value();
  wire(is_there);
  if (is_there) wire(item ? *item : item.emplace());
}

template <typename First, typename Second>
void transfer(Wire& wire, std::pair<First, Second>& pair) {
  wire(pair.first, pair.second);
}

template <typename Key, typename Item, typename Order>
void transfer(Wire& wire, std::map<Key, Item, Order>& map) {
  std::vector<std::pair<Key, Item>> pairs(map.begin(), map.end());
  wire(pairs);
  if (wire.reads()) map = {pairs.begin(), pairs.end()};
}

inline void transfer(Wire& wire, Location& location) { wire(location.file, location.line); }

inline void transfer(Wire& wire, Diagnostic& error) {
  wire(error.severity, error.code, error.message, error.location, error.field, error.step,
       error.help, error.notes);
}

template <typename Data>
std::string to_wire(Data data) {
  Wire wire;
  wire(data);
  return std::move(wire.written());
}

template <typename Data>
Data from_wire(std::string_view bytes) {
  Data data{};
  Wire wire(bytes);
  wire(data);
  return data;
}

}  // namespace decant
