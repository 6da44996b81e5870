#include "files/table/stored_type.h"

#include "files/charset.h"
#include "values/unicode.h"

namespace decant::files {

Type StoredType::type() const {
  switch (kind) {
    case Kind::Boolean:
      return Type::Boolean;
    case Kind::Integer:
      return Type::Integer;
    case Kind::Unsigned:
    case Kind::Decimal:
      return Type::BigNumber;
    case Kind::Double:
      return Type::Number;
    case Kind::Date:
      return Type::Date;
    case Kind::Timestamp:
    case Kind::Instant:
      return Type::Timestamp;
    case Kind::Binary:
      return Type::Binary;
    case Kind::Text:
      break;
  }
  return Type::String;
}

Refusal refusal_by_row(std::string column, uint64_t rows_before) {
  return [column = std::move(column), rows_before](size_t row, const std::string& problem) {
    return Error("bad_value", "row {}, column \"{}\": {}", rows_before + row + 1, column, problem)
        .field(column);
  };
}

void check_utf8(const Column& texts, const Refusal& refuse) {
  if (is_ascii(texts.all_text())) return;
  for (size_t row = 0; row < texts.size(); ++row) {
    if (is_utf8(texts.text(row))) continue;
    throw refuse(row, quoted_value(with_bad_bytes_shown(texts.text(row))) + " is not UTF-8 text");
  }
}

}  // namespace decant::files
