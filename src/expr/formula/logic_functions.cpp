#include "expr/formula/function.h"

namespace decant::expr::formula {
namespace {

using Kind = Item::Kind;
using Terms = std::span<const Term>;

/// Nothing where it fails.
std::optional<Item> attempt(const Term& term, const Row& row) {
  try {
    return term.evaluate(row);
  } catch (const Error&) {
    return std::nullopt;
  }
}

Item if_then(Terms terms, const Row& row, const Rules& rules) {
  Item condition = terms[0].evaluate(row);
  if (condition.kind == Kind::Missing) return condition;
  if (rules.logical(condition)) return terms[1].evaluate(row);
  Item otherwise = terms.size() > 2 ? terms[2].evaluate(row) : Item{Kind::Omitted};
  if (otherwise.kind == Kind::Omitted) return Item::of_logical(false);
  return otherwise;
}

Item if_missing(Terms terms, const Row& row, const Rules& /*rules*/) {
  Item item = terms[0].evaluate(row);
  if (item.is_absent()) return terms[1].evaluate(row);
  return item;
}

/// AND ends at the first false, and OR at the first true.
template <bool kDecisive>
Item until(Terms terms, const Row& row, const Rules& rules) {
  for (const Term& term : terms) {
    Item item = term.evaluate(row);
    if (item.kind == Kind::Missing) return item;
    if (rules.logical(item) == kDecisive) return Item::of_logical(kDecisive);
  }
  return Item::of_logical(!kDecisive);
}

Item either(const Arguments& in) {
  bool odd = false;
  for (size_t i = 0; i < in.size(); ++i) odd = odd != in.logical(i);
  return Item::of_logical(odd);
}

Item choose(Terms terms, const Row& row, const Rules& rules) {
  Item place = terms[0].evaluate(row);
  if (place.kind == Kind::Missing) return place;
  const int64_t index = rules.number(place).to_integer().value_or(0);
  if (index < 1 || index >= std::ssize(terms))
    throw Error("bad_value", "CHOOSE has no value number {}", rules.text(place));
  return terms[index].evaluate(row);
}

Item is_among(Terms terms, const Row& row, const Rules& rules) {
  const Item sought = terms[0].evaluate(row);
  for (const Term& term : terms.subspan(1)) {
    const Item item = term.evaluate(row);
    if (sought.is_absent() || item.is_absent()) return {};
    if (rules.equal(sought, item)) return Item::of_logical(true);
  }
  return Item::of_logical(false);
}

/// A test that a failing argument does not make fail.
template <bool (*kTest)(const std::optional<Item>&)>
Item is(Terms terms, const Row& row, const Rules& /*rules*/) {
  return Item::of_logical(kTest(attempt(terms[0], row)));
}
bool missing(const std::optional<Item>& item) { return item && item->is_absent(); }
bool failure(const std::optional<Item>& item) { return !item; }
bool failure_or_missing(const std::optional<Item>& item) {
  return !item || item->kind == Kind::Missing;
}
bool text(const std::optional<Item>& item) { return item && item->kind == Kind::Text; }
bool no_text(const std::optional<Item>& item) { return !text(item); }

Item is_field(Terms terms, const Row& row, const Rules& /*rules*/) {
  return terms[0].evaluate(row).kind == Kind::Missing ? Item()
                                                      : Item::of_logical(terms[0].is_field);
}

Item count_numbers(Terms terms, const Row& row, const Rules& rules) {
  int64_t count = 0;
  for (const Term& term : terms) {
    const Item item = attempt(term, row).value_or(Item());
    if (!item.items) {
      count += rules.try_number(item) ? 1 : 0;
      continue;
    }
    for (const Item& each : *item.items) count += each.is_number() ? 1 : 0;
  }
  return Item::of_integer(count);
}

/// LibFormula counts a NULL field too, as it does any failure.
Item count_values(Terms terms, const Row& row, const Rules& rules) {
  int64_t count = 0;
  for (const Term& term : terms) {
    const Item item = attempt(term, row).value_or(Item::of_text(""));
    if (item.kind == Kind::Omitted || (item.kind == Kind::Missing && !rules.kettle())) continue;
    count += item.items ? std::ssize(*item.items) : 1;
  }
  return Item::of_integer(count);
}

Item count_blanks(Terms terms, const Row& row, const Rules& rules) {
  if (terms[0].evaluate(row).kind != Kind::Missing) return Item::of_integer(0);
  return rules.kettle() ? Item() : Item::of_integer(1);
}

Item fail(const Arguments& in) { throw Error("bad_value", "{}", in.text(0)); }

constexpr Function kFunctions[] = {
    {"IF", "LA|A", std::nullopt, nullptr, if_then},
    {"IFNA", "AA", std::nullopt, nullptr, if_missing},
    {"CHOOSE", "NA*", std::nullopt, nullptr, choose},
    {"AND", "L*", Type::Boolean, nullptr, until<false>},
    {"OR", "L*", Type::Boolean, nullptr, until<true>},
    {"XOR", "L*", Type::Boolean, either},
    {"NOT", "L", Type::Boolean,
     [](const Arguments& in) { return Item::of_logical(!in.logical(0)); }},
    {"TRUE", "", Type::Boolean, [](const Arguments&) { return Item::of_logical(true); }},
    {"FALSE", "", Type::Boolean, [](const Arguments&) { return Item::of_logical(false); }},
    {"EQUALS", "AA", Type::Boolean, nullptr, is_among},
    {"IN", "AA*", Type::Boolean, nullptr, is_among},
    {"ISBLANK", "A", Type::Boolean, nullptr, is<missing>},
    {"ISNA", "A", Type::Boolean, nullptr, is<missing>},
    {"ISERR", "A", Type::Boolean, nullptr, is<failure>},
    {"ISERROR", "A", Type::Boolean, nullptr, is<failure_or_missing>},
    {"ISTEXT", "A", Type::Boolean, nullptr, is<text>},
    {"ISNONTEXT", "A", Type::Boolean, nullptr, is<no_text>},
    {"ISREF", "A", Type::Boolean, nullptr, is_field},
    {"ISNUMBER", "A", Type::Boolean,
     [](const Arguments& in) { return Item::of_logical(in.items[0].is_number()); }},
    {"ISLOGICAL", "A", Type::Boolean,
     [](const Arguments& in) { return Item::of_logical(in.items[0].kind == Kind::Logical); }},
    {"COUNT", "A*", Type::Integer, nullptr, count_numbers},
    {"COUNTA", "A*", Type::Integer, nullptr, count_values},
    {"COUNTBLANK", "A", Type::Integer, nullptr, count_blanks},
    {"NA", "", Type::String, [](const Arguments&) { return Item(); }},
    {"NULL", "", Type::String, [](const Arguments&) { return Item(); }},
    {"ERROR", "T|N", Type::String, fail},
};

}  // namespace

std::span<const Function> logic_functions() { return kFunctions; }

}  // namespace decant::expr::formula
