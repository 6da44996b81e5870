#include "script/cells.h"

#include "base/diagnostic.h"
#include "values/calendar.h"
#include "values/decimal.h"

namespace decant::script {
namespace {

constexpr int64_t kLargestExactNumber = int64_t{1} << 53;

constexpr std::pair<const char*, std::string Format::*> kFormatTexts[] = {
    {"mask", &Format::mask},         {"decimal", &Format::decimal}, {"grouping", &Format::grouping},
    {"currency", &Format::currency}, {"charset", &Format::charset}, {"locale", &Format::locale},
    {"zone", &Format::zone}};

/// QuickJS writes half a surrogate pair as three bytes that are not UTF-8. Java writes "?".
void append_text(std::string_view text, ColumnBuilder& column) {
  for (size_t at = text.find('\xED'); at != std::string_view::npos; at = text.find('\xED')) {
    const bool is_half = static_cast<unsigned char>(text[at + 1]) >= 0xA0;
    column.characters().append(text.substr(0, is_half ? at : at + 3));
    if (is_half) column.characters().append("?");
    text.remove_prefix(at + 3);
  }
  column.append_text(text);
}

}  // namespace

Js cell_of(Engine& engine, const Column& column, size_t row) {
  if (column.is_null(row)) return engine.null();
  switch (column.type()) {
    case Type::String:
    case Type::BigNumber:
      return engine.text(column.text(row));
    case Type::Integer:
    case Type::Date: {
      const int64_t integer = column.integer(row);
      const bool fits = integer >= -kLargestExactNumber && integer <= kLargestExactNumber;
      JSContext* context = engine.context();
      return engine.own(fits ? JS_NewInt64(context, integer) : JS_NewBigInt64(context, integer));
    }
    case Type::Number:
      return engine.number(column.number(row));
    case Type::Timestamp: {
      const Timestamp instant = column.timestamp(row);
      return engine.list({engine.number(static_cast<double>(instant.millis())),
                          engine.number(static_cast<double>(instant.nanos))});
    }
    case Type::Boolean:
      return engine.boolean(column.boolean(row));
    case Type::Binary:
      return engine.bytes(column.text(row));
  }
  return {};
}

void append_cell(Engine& engine, const Js& cell, ColumnBuilder& column) {
  if (cell.is_nothing()) return column.append_null();
  switch (column.type()) {
    case Type::String: {
      size_t size = 0;
      const char* characters = JS_ToCStringLen(engine.context(), &size, cell.get());
      if (characters == nullptr) engine.fail();
      append_text({characters, size}, column);
      return JS_FreeCString(engine.context(), characters);
    }
    case Type::BigNumber: {
      const std::string text = engine.to_text(cell);
      const std::optional<Decimal> number = Decimal::parse(text);
      if (!number) throw Error("bad_value", "{} is not a decimal number", quoted_value(text));
      return column.append_text(number->text());
    }
    case Type::Integer:
    case Type::Date:
      return column.append_integer(engine.to_integer(cell));
    case Type::Number:
      return column.append_number(engine.to_number(cell));
    case Type::Timestamp: {
      const std::vector<Js> parts = engine.to_list(cell);
      return column.append_timestamp(
          {floor_divide(engine.to_integer(parts.at(0)), 1000), engine.to_integer(parts.at(1))});
    }
    case Type::Boolean:
      return column.append_boolean(engine.to_boolean(cell));
    case Type::Binary:
      return column.append_text(engine.to_bytes(cell));
  }
}

bool is_cell(const Js& value, Type type, bool kettle) {
  switch (JS_VALUE_GET_TAG(value.get())) {
    case JS_TAG_NULL:
      return true;
    case JS_TAG_STRING:
    case JS_TAG_STRING_ROPE:
      return type == Type::String;
    case JS_TAG_INT:
      return type == Type::Integer || type == Type::Number || type == Type::String;
    case JS_TAG_FLOAT64:
      return type == Type::Number || (kettle && type == Type::String);
    case JS_TAG_BOOL:
      return type == Type::Boolean;
    default:
      return false;
  }
}

Js fields_of(Engine& engine, const Schema& schema) {
  std::vector<Js> fields;
  for (const Field& field : schema) {
    const Format& format = field.format;
    std::string key = message("{} {} {} {}", type_name(field.type), format.length, format.precision,
                              static_cast<int>(format.trim));
    const Js& described = fields.emplace_back(
        engine.object({{"name", engine.text(field.name)},
                       {"type", engine.text(type_name(field.type))},
                       {"length", engine.number(format.length)},
                       {"precision", engine.number(format.precision)},
                       {"trim", engine.number(static_cast<int>(format.trim))}}));
    for (const auto& [name, member] : kFormatTexts) {
      engine.set(described, name, engine.text(format.*member));
      key += "\n" + format.*member;
    }
    engine.set(described, "key", engine.text(key));
  }
  return engine.list(std::move(fields));
}

Field field_of(Engine& engine, const Js& described) {
  const auto text = [&](const char* name) { return engine.to_text(engine.get(described, name)); };
  const auto number = [&](const char* name) {
    return static_cast<int>(engine.to_integer(engine.get(described, name)));
  };
  Field field{text("name"), parse_type(text("type")).value_or(Type::String)};
  field.format = {.length = number("length"),
                  .precision = number("precision"),
                  .trim = static_cast<Trim>(number("trim"))};
  for (const auto& [name, member] : kFormatTexts) field.format.*member = text(name);
  return field;
}

Js table_of(Engine& engine, const Batch& batch) {
  const Batch values = batch.converted();
  std::vector<Js> rows;
  for (size_t row = 0; row < batch.rows(); ++row) {
    std::vector<Js> cells;
    for (const Column& column : values.stored()) cells.push_back(cell_of(engine, column, row));
    rows.push_back(engine.list(std::move(cells)));
  }
  return engine.object(
      {{"fields", fields_of(engine, *batch.schema())}, {"rows", engine.list(std::move(rows))}});
}

}  // namespace decant::script
