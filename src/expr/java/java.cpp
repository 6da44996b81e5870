#include "expr/java/java.h"

#include "expr/java/parser.h"
#include "values/conversion.h"

namespace decant::expr {
namespace {

using java::Datum;
using java::Kind;

/// The class of each of Kettle's types, in their order.
constexpr Kind kKinds[] = {Kind::String, Kind::Long,      Kind::Double,  Kind::BigDecimal,
                           Kind::Date,   Kind::Timestamp, Kind::Boolean, Kind::Bytes};

Kind kind_of(Type type) { return kKinds[static_cast<size_t>(type)]; }

Type type_of(Kind kind) {
  if (kind >= Kind::Byte && kind <= Kind::Long) return Type::Integer;
  if (kind == Kind::Float) return Type::Number;
  for (size_t i = 0; i < std::size(kKinds); ++i) {
    if (kKinds[i] == kind) return static_cast<Type>(i);
  }
  return Type::String;
}

Datum datum_at(const Column& column, size_t row) {
  if (column.is_null(row)) return {};
  switch (column.type()) {
    case Type::Integer:
    case Type::Date:
      return Datum::of_integer(column.integer(row), kind_of(column.type()));
    case Type::Number:
      return Datum::of_double(column.number(row));
    case Type::BigNumber:
      return Datum::of_decimal(Decimal(column.text(row)));
    case Type::Timestamp:
      return {.kind = Kind::Timestamp,
              .integer = column.timestamp(row).millis(),
              .detail = static_cast<int32_t>(column.timestamp(row).nanos)};
    case Type::Boolean:
      return Datum::of_boolean(column.boolean(row));
    default:
      return Datum::of_text(std::string(column.text(row)), kind_of(column.type()));
  }
}

/// The column has the datum's own type, or is a Date.
void append_datum(const Datum& datum, const java::Machine& machine, ColumnBuilder& out) {
  switch (out.type()) {
    case Type::Integer:
    case Type::Date:
      return out.append_integer(datum.integer);
    case Type::Number:
      return out.append_number(datum.real);
    case Type::BigNumber:
      return out.append_text(datum.decimal->text());
    case Type::Timestamp:
      return out.append_timestamp({floor_divide(datum.integer, 1000), datum.detail});
    case Type::Boolean:
      return out.append_boolean(datum.integer != 0);
    default:
      return datum.kind == kind_of(out.type()) ? out.append_text(datum.text)
                                               : out.append_text(to_text(datum, machine));
  }
}

/// Kettle widens an int, and nothing else.
bool kettle_accepts(Kind kind, Type type) {
  return kind == kind_of(type) || (kind == Kind::Int && type == Type::Integer) ||
         (kind == Kind::Timestamp && type == Type::Date);
}

struct Evaluator {
  std::function<Datum(const Row&)> evaluate;
  std::shared_ptr<const java::Machine> machine;
  Conventions conventions;
  /// From the type that the compiler found, where that is not the column's.
  std::optional<Converter> converter;

  void operator()(const Row& row, ColumnBuilder& out) const {
    const Datum datum = evaluate(row);
    if (datum.is_null()) return out.append_null();
    if (kettle_accepts(datum.kind, out.type())) return append_datum(datum, *machine, out);
    if (conventions.kettle) {
      throw Error("bad_type", "the expression gives a {}, and the field has the type {}",
                  java::JavaType{datum.kind, true}.name(), type_name(out.type()))
          .help("change the type, or convert the value in the expression");
    }
    ColumnBuilder own(type_of(datum.kind), 1);
    append_datum(datum, *machine, own);
    const bool is_foreseen = converter && converter->from().type == own.type();
    const Converter to_column =
        is_foreseen ? *converter : Converter({.type = own.type()}, out.type(), conventions);
    out.append(to_column.convert(own.finish()), 0);
  }
};

java::Expression field_at(size_t place, const Field& field) {
  const Kind kind = kind_of(field.type);
  return {{kind, kind <= Kind::Double},
          [place](const Row& row) { return datum_at(row.columns[place], row.index); },
          quoted_value(field.name)};
}

}  // namespace

Program compile_java(std::string_view text, const Schema* fields, std::optional<Type> type,
                     const Conventions& conventions) {
  Program program;
  const auto machine = std::make_shared<const java::Machine>(
      Zone(conventions.zone), conventions.locale, conventions.charset);
  const auto field = [&](size_t index) {
    return field_at(place_among(program.inputs, index), (*fields)[index]);
  };
  const auto find_field = [&](std::string_view name) -> std::optional<java::Expression> {
    const std::optional<size_t> index = fields != nullptr ? fields->find(name) : std::nullopt;
    return index && (*fields)[*index].name == name ? std::optional(field(*index)) : std::nullopt;
  };
  const auto other_name = [&](std::string_view name) {
    return fields != nullptr ? field(fields->index(name)) : java::Expression{{Kind::Unknown}};
  };
  java::Expression expression =
      java::parse(text, {*machine, conventions.kettle, find_field, other_name});
  const Type own = type_of(expression.type.kind);
  program.type = type.value_or(own);
  Evaluator evaluator{std::move(expression.evaluate), machine, conventions};
  if (own != program.type && !conventions.kettle)
    evaluator.converter.emplace(Field{.type = own}, program.type, conventions);
  program.append = std::move(evaluator);
  return program;
}

}  // namespace decant::expr
