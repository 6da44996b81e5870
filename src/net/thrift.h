#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace decant::net::thrift {

/// As the binary protocol numbers them. `Bytes` is Thrift's string and its binary.
enum class Kind : uint8_t {
  Absent = 0,
  Bool = 2,
  Byte = 3,
  Double = 4,
  I16 = 6,
  I32 = 8,
  I64 = 10,
  Bytes = 11,
  Struct = 12,
  Map = 13,
  Set = 14,
  List = 15,
};

/// Fills all of a buffer, or throws.
using Input = std::function<void(char* into, size_t size)>;

/// Any Thrift value. A struct's members go by the numbers that the service's definition gives them:
///
///     Item::record().with(1, Item::bytes("t")).with(2, Item::i32(10))
///     reply[0][2].text()
///
/// A member that was not sent is absent: its number is 0, and its text and items are empty.
class Item {
 public:
  Item() = default;
  static Item boolean(bool value) { return {Kind::Bool, value ? 1 : 0}; }
  static Item byte(int8_t value) { return {Kind::Byte, value}; }
  static Item i16(int16_t value) { return {Kind::I16, value}; }
  /// Enums too.
  static Item i32(int32_t value) { return {Kind::I32, value}; }
  static Item i64(int64_t value) { return {Kind::I64, value}; }
  static Item bytes(std::string value);
  static Item list(Kind of, std::vector<Item> items);
  /// Keys and values take turns in `items`.
  static Item map(Kind keys, Kind values, std::vector<Item> items);
  /// A struct or a union, without members yet.
  static Item record() { return {Kind::Struct, 0}; }

  Item& add(int16_t id, Item member);
  Item with(int16_t id, Item member) && { return std::move(add(id, std::move(member))); }

  bool exists() const { return kind_ != Kind::Absent; }
  Kind kind() const { return kind_; }
  /// Its number in the struct that holds it.
  int16_t id() const { return id_; }
  /// Of a Bool or any integer.
  int64_t number() const { return number_; }
  double real() const;
  const std::string& text() const { return text_; }
  /// A list's or set's items, a struct's members, or a map's keys and values in turn.
  const std::vector<Item>& items() const { return items_; }
  const Item& operator[](int16_t id) const;
  /// The same member, without a copy.
  Item take(int16_t id) &&;

  /// Appends it in the binary protocol.
  void write(std::string& out) const;
  /// Throws "network" for what is not the binary protocol, or takes more than kLargestMessage.
  static Item read(Kind kind, const Input& input);

 private:
  class Decoder;
  Item(Kind kind, int64_t number) : kind_(kind), number_(number) {}

  Kind kind_ = Kind::Absent;
  Kind key_kind_ = Kind::Absent;
  Kind item_kind_ = Kind::Absent;
  int16_t id_ = 0;
  int64_t number_ = 0;
  std::string text_;
  std::vector<Item> items_;
};

constexpr size_t kLargestMessage = size_t{1} << 30;

}  // namespace decant::net::thrift
