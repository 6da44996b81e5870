#pragma once

#include <span>

#include "files/byte_source.h"
#include "files/table/raw_rows.h"

namespace decant::files {

/// Reads UTF-8 text with one object on each line that is not blank. Errors have a line and no file.
///
/// There is a column for each key that has come so far, NULL where it is absent. A number keeps its
/// digits, and an array or object its JSON text. "NaN" and the infinities do not count as strings.
void read_json_lines(ByteSource& text, const RawReceiver& deliver);

/// Prints rows as one object a line.
class JsonLinesWriter {
 public:
  /// The values of a numeric or Boolean field are written bare, unless JSON has no word for them.
  explicit JsonLinesWriter(std::span<const Field> fields);

  /// Takes a column of UTF-8 text for each field.
  void print(std::span<const Column> texts, size_t rows, Bytes& out) const;

 private:
  /// With its quotes, the colon, and the comma before it.
  std::vector<std::string> keys_;
  std::vector<Type> types_;
};

}  // namespace decant::files
