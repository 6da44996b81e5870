#include "net/thrift.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/diagnostic.h"

namespace decant::net::thrift {
namespace {

constexpr int kDeepest = 64;

/// The bytes of a number, or 0 for any other kind.
size_t width_of(Kind kind) {
  switch (kind) {
    case Kind::Bool:
    case Kind::Byte:
      return 1;
    case Kind::I16:
      return 2;
    case Kind::I32:
      return 4;
    case Kind::I64:
    case Kind::Double:
      return 8;
    default:
      return 0;
  }
}

void write_number(int64_t number, size_t width, std::string& out) {
  while (width-- > 0) out += static_cast<char>(number >> (8 * width));
}

Error not_thrift() { return {"network", "the server's answer is not in Thrift's binary protocol"}; }

}  // namespace

class Item::Decoder {
 public:
  explicit Decoder(const Input& input) : input_(input) {}

  Item item(Kind kind, int depth) {
    if (depth > kDeepest) throw not_thrift();
    Item item(kind, 0);
    if (const size_t width = width_of(kind); width != 0) {
      item.number_ = number(width);
    } else if (kind == Kind::Bytes) {
      item.text_.resize(count());
      input_(item.text_.data(), item.text_.size());
    } else if (kind == Kind::Struct) {
      read_members(item, depth + 1);
    } else if (kind == Kind::List || kind == Kind::Set || kind == Kind::Map) {
      read_items(item, depth + 1);
    } else {
      throw not_thrift();
    }
    return item;
  }

 private:
  int64_t number(size_t width) {
    std::array<char, 8> bytes{};
    spend(width);
    input_(bytes.data(), width);
    uint64_t bits = 0;
    for (const char byte : bytes) bits = bits << 8 | static_cast<uint8_t>(byte);
    return static_cast<int64_t>(bits) >> (64 - 8 * width);
  }
  Kind next_kind() { return static_cast<Kind>(number(1)); }

  size_t count() {
    const int64_t size = number(4);
    if (size < 0) throw not_thrift();
    spend(static_cast<size_t>(size));
    return static_cast<size_t>(size);
  }

  void spend(size_t bytes) {
    if (bytes > left_) throw Error("network", "the server's answer is larger than 1 GB");
    left_ -= bytes;
  }

  void read_members(Item& record, int depth) {
    for (Kind kind = next_kind(); kind != Kind::Absent; kind = next_kind()) {
      const auto id = static_cast<int16_t>(number(2));
      record.add(id, item(kind, depth));
    }
  }

  void read_items(Item& list, int depth) {
    constexpr size_t kMostOnTrust = 65'536;
    if (list.kind_ == Kind::Map) list.key_kind_ = next_kind();
    list.item_kind_ = next_kind();
    const size_t size = count();
    list.items_.reserve(std::min(size, kMostOnTrust));
    for (size_t i = 0; i < size; ++i) {
      if (list.kind_ == Kind::Map) list.items_.push_back(item(list.key_kind_, depth));
      list.items_.push_back(item(list.item_kind_, depth));
    }
  }

  const Input& input_;
  size_t left_ = kLargestMessage;
};

Item Item::bytes(std::string value) {
  Item item(Kind::Bytes, 0);
  item.text_ = std::move(value);
  return item;
}

Item Item::list(Kind of, std::vector<Item> items) {
  Item item(Kind::List, 0);
  item.item_kind_ = of;
  item.items_ = std::move(items);
  return item;
}

Item Item::map(Kind keys, Kind values, std::vector<Item> items) {
  Item item = list(values, std::move(items));
  item.kind_ = Kind::Map;
  item.key_kind_ = keys;
  return item;
}

Item& Item::add(int16_t id, Item member) {
  member.id_ = id;
  items_.push_back(std::move(member));
  return *this;
}

double Item::real() const { return std::bit_cast<double>(number_); }

const Item& Item::operator[](int16_t id) const {
  static const Item absent;
  if (kind_ != Kind::Struct) return absent;
  const auto found = std::ranges::find(items_, id, &Item::id_);
  return found == items_.end() ? absent : *found;
}

Item Item::take(int16_t id) && {
  const auto found = std::ranges::find(items_, id, &Item::id_);
  return kind_ == Kind::Struct && found != items_.end() ? std::move(*found) : Item();
}

void Item::write(std::string& out) const {
  if (const size_t width = width_of(kind_); width != 0) {
    write_number(number_, width, out);
  } else if (kind_ == Kind::Bytes) {
    write_number(std::ssize(text_), 4, out);
    out += text_;
  } else if (kind_ == Kind::Struct) {
    for (const Item& member : items_) {
      if (!member.exists()) continue;
      out += static_cast<char>(member.kind_);
      write_number(member.id_, 2, out);
      member.write(out);
    }
    out += static_cast<char>(Kind::Absent);
  } else {
    if (kind_ == Kind::Map) out += static_cast<char>(key_kind_);
    out += static_cast<char>(item_kind_);
    write_number(std::ssize(items_) / (kind_ == Kind::Map ? 2 : 1), 4, out);
    for (const Item& item : items_) item.write(out);
  }
}

Item Item::read(Kind kind, const Input& input) { return Decoder(input).item(kind, 0); }

}  // namespace decant::net::thrift
