#include "files/text/java_text.h"

#include "base/text.h"
#include "values/digits.h"

namespace decant::files {
namespace {

/// BigDecimal takes to an exponent below a millionth.
std::string decimal_as_java(std::string_view plain) {
  const std::string_view sign = plain.starts_with('-') ? "-" : "";
  const std::string_view size = plain.substr(sign.size());
  if (!size.starts_with("0.000000") || size == "0.000000") return std::string(plain);
  const size_t first = std::min(size.find_first_not_of("0."), size.size() - 1);
  const std::string_view rest = size.substr(first + 1);
  return message("{}{}{}{}E-{}", sign, size[first], rest.empty() ? "" : ".", rest, first - 1);
}

}  // namespace

Field field_as_java_prints(const Field& field) {
  Field plain{field.name, field.type};
  plain.format.locale = "en_US";
  if (field.type == Type::Date) plain.format.mask = "EEE MMM dd HH:mm:ss zzz yyyy";
  if (field.type == Type::Timestamp) plain.format.mask = "yyyy-MM-dd HH:mm:ss";
  return plain;
}

Column print_as_java(const Column& column, const TextPrinter& printer) {
  if (column.type() == Type::String) return column;
  ColumnBuilder texts(Type::String, column.size());
  Bytes& out = texts.characters();
  for (size_t row = 0; row < column.size(); ++row) {
    if (column.is_null(row)) {
      texts.append_null();
      continue;
    }
    if (column.type() == Type::Integer) {
      append_padded(column.integer(row), 1, out);
    } else if (column.type() == Type::Number) {
      out.append(java_text(column.number(row)));
    } else if (column.type() == Type::BigNumber) {
      out.append(decimal_as_java(column.text(row)));
    } else if (column.type() == Type::Boolean) {
      out.append(column.boolean(row) ? "true" : "false");
    } else {
      printer.print(column, row, out);
    }
    if (column.type() == Type::Timestamp) {
      out.append('.');
      append_padded(column.timestamp(row).nanos, 9, out);
      while (out.view().ends_with('0') && !out.view().ends_with(".0")) out.truncate(out.size() - 1);
    }
    texts.end_text();
  }
  return texts.finish();
}

}  // namespace decant::files
