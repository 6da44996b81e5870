#include "expr/java_text.h"

#include "values/conversion.h"
#include "values/digits.h"

namespace decant::expr {
namespace {

ToText printed(const Field& field, const Conventions& conventions) {
  return [printer = TextPrinter(field, conventions)](const Column& column) {
    return printer.print(column);
  };
}

template <typename Text>
Column texts_of(const Column& column, Text text) {
  ColumnBuilder out(Type::String, column.size());
  for (size_t row = 0; row < column.size(); ++row) {
    if (column.is_null(row)) {
      out.append_null();
    } else {
      out.append_text(text(row));
    }
  }
  return out.finish();
}

Column number_texts(const Column& column) {
  return texts_of(column, [&](size_t row) { return java_text(column.number(row)); });
}

ToText timestamp_texts(const Conventions& conventions) {
  const Field field{"", Type::Timestamp, {.mask = "yyyy-MM-dd HH:mm:ss.SSSSSSSSS"}};
  return [print = printed(field, conventions)](const Column& column) {
    const Column full = print(column);
    return texts_of(full, [&](size_t row) {
      const std::string_view text = full.text(row);
      return text.substr(0, std::max(text.find_last_not_of('0'), text.find('.') + 1) + 1);
    });
  };
}

}  // namespace

ToText compatible_text(const Field& field, const Conventions& conventions) {
  if (!conventions.kettle) return printed(field, conventions);
  if (field.type == Type::Number) return number_texts;
  if (field.type == Type::Integer) return printed({"", field.type, {.mask = "0"}}, conventions);
  if (field.type != Type::Date) return printed(field, conventions);
  return printed({"", field.type, {.mask = "yyyy/MM/dd HH:mm:ss.SSS"}}, conventions);
}

ToText object_text(const Field& field, const Conventions& conventions) {
  if (field.type == Type::String) return printed({}, conventions);
  if (!conventions.kettle) return printed(field, conventions);
  switch (field.type) {
    case Type::Number:
      return number_texts;
    case Type::Date:
      return printed({"", Type::Date, {.mask = "EEE MMM dd HH:mm:ss zzz yyyy", .locale = "en_US"}},
                     conventions);
    case Type::Timestamp:
      return timestamp_texts(conventions);
    case Type::Binary:
      return printed(field, conventions);
    default:
      return printed({"", field.type}, {.kettle = false});
  }
}

}  // namespace decant::expr
