#pragma once

#include "values/conversion.h"

// How Kettle's HBase steps hold values in cells and row keys.

namespace decant::hbase {

/// The unsigned ones are only for keys.
enum class CellType {
  String,
  Integer,
  Long,
  Float,
  Double,
  BigNumber,
  Date,
  Boolean,
  Binary,
  Serializable,
  UnsignedInteger,
  UnsignedLong,
  UnsignedDate,
};

struct Encoding {
  CellType type = CellType::String;
  /// A signed key has its first bit flipped, so that negative ones sort first.
  bool is_key = false;
  /// If there are any, a String that is read must be one of them.
  std::vector<std::string> labels;

  /// Throws "unsupported_type" for Java's serialised objects.
  Type field_type() const;

  /// Appends a value of the field type that is not NULL. Returns why it cannot, or the empty text.
  std::string encode(const Column& values, size_t row, Bytes& out) const;
  /// Throws "bad_value".
  void decode(std::string_view bytes, ColumnBuilder& column) const;
};

/// Bytes that are written as in HBase's shell: "a\x00".
std::string unescaped(std::string_view text);

}  // namespace decant::hbase
