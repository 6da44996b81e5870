#include "expr/formula/formula.h"

#include "expr/formula/parser.h"
#include "values/conversion.h"
#include "values/exact_numbers.h"

namespace decant::expr {
namespace {

using formula::Item;
using formula::Number;
using formula::Rules;
using Kind = Item::Kind;

Item item_at(const Column& column, size_t row) {
  if (column.is_null(row)) return {};
  switch (column.type()) {
    case Type::String:
      return Item::of_text(std::string(column.text(row)));
    case Type::Integer:
      return Item::of_integer(column.integer(row));
    case Type::Number:
      return {.kind = Kind::Real, .real = column.number(row)};
    case Type::BigNumber: {
      const std::optional<Number> number = Number::parse(column.text(row));
      return Item::of_number(number ? *number : Number(Decimal(column.text(row))));
    }
    case Type::Date:
      return Item::of_time(column.integer(row), Kind::DateTime);
    case Type::Timestamp:
      return Item::of_instant(column.timestamp(row));
    case Type::Boolean:
      return Item::of_logical(column.boolean(row));
    default:
      return {.kind = Kind::Bytes, .text = std::string(column.text(row))};
  }
}

formula::Term field_term(size_t place, Type type, bool untyped) {
  const auto evaluate = [place, untyped](const Row& row) {
    Item item = item_at(row.columns[place], row.index);
    item.untyped = untyped;
    return item;
  };
  return {evaluate, type, true};
}

void refuse_rounding(const Item& item) {
  if (item.kind != Kind::Exact || item.number.scale() != 0) return;
  if (const auto whole = item.number.to_integer())
    require_exact_number(*whole, "",
                         "set the formula's `type` to decimal, or to number if it may be rounded");
}

/// Puts results into a column of one type, as Kettle converts a field that has no format.
class Results {
 public:
  Results(Type type, std::shared_ptr<const Rules> rules) : type_(type), rules_(std::move(rules)) {
    const Conventions& conventions = rules_->conventions();
    for (const Type from : {Type::String, Type::BigNumber, Type::Date, Type::Timestamp,
                            Type::Boolean, Type::Binary}) {
      try {
        converters_[static_cast<size_t>(from)].emplace(make_field("", from, conventions), type,
                                                       conventions);
      } catch (const Error&) {
        continue;  // It is a fault only once such a result comes.
      }
    }
  }

  void append(const Item& item, ColumnBuilder& out) const {
    if (item.is_absent()) return out.append_null();
    if (item.is_number()) return append_number(item, out);
    if (item.is_time()) {
      const bool is_fine = type_ == Type::Timestamp ||
                           (type_ == Type::String && item.nanos != 0 && !rules_->kettle());
      return append_value(is_fine ? Value::of_timestamp(item.instant())
                                  : Value::of_integer(item.integer, Type::Date),
                          out);
    }
    if (item.kind == Kind::Bytes) return append_value(Value::of_text(item.text, Type::Binary), out);
    if (type_ == Type::String)
      return out.append_text(item.kind == Kind::Text ? item.text : rules_->java_text(item));
    append_value(item.kind == Kind::Logical ? Value::of_boolean(item.integer != 0)
                                            : Value::of_text(rules_->text(item)),
                 out);
  }

 private:
  void append_number(const Item& item, ColumnBuilder& out) const {
    // Kettle takes the count of days for milliseconds.
    if (is_temporal(type_) && !rules_->kettle())
      return append(rules_->time_at(rules_->local_time(item), Kind::DateTime), out);
    const Number number = rules_->number(item).tuned();
    if (type_ == Type::Number) return out.append_number(number.to_double());
    if (const auto whole = type_ == Type::Integer ? number.to_integer() : std::nullopt)
      return out.append_integer(*whole);
    append_value(Value::of_text(number.decimal().text(), Type::BigNumber), out);
  }

  void append_value(const Value& value, ColumnBuilder& out) const {
    if (value.type() == type_) return out.append(value);
    const std::optional<Converter>& converter = converters_[static_cast<size_t>(value.type())];
    if (converter) return out.append(converter->convert(value));
    throw Error("bad_conversion", "the formula gives a {}, which cannot be converted to {}",
                type_name(value.type()), type_name(type_));
  }

  Type type_;
  std::shared_ptr<const Rules> rules_;
  std::array<std::optional<Converter>, 8> converters_;
};

}  // namespace

Program compile_formula(std::string_view text, const Schema* fields, std::optional<Type> type,
                        const Conventions& conventions) {
  Program program;
  const auto rules = std::make_shared<Rules>(conventions);
  formula::Term term = formula::parse(text, *rules, [&](const std::string& name) {
    if (fields == nullptr) return formula::Term();
    const size_t index = fields->index(name);
    if ((*fields)[index].type == Type::Timestamp) rules->count_nanoseconds();
    return field_term(place_among(program.inputs, index), (*fields)[index].type,
                      conventions.kettle);
  });
  program.type = type.value_or(term.type);
  const bool may_round = !type && term.chooses && term.type == Type::Number;
  program.append = [term = std::move(term), may_round, results = Results(program.type, rules)](
                       const Row& row, ColumnBuilder& out) {
    const Item item = term.evaluate(row);
    if (may_round) refuse_rounding(item);
    results.append(item, out);
  };
  return program;
}

}  // namespace decant::expr
