#include "expr/formula/function.h"

namespace decant::expr::formula {
namespace {

const Function& find_function(std::string_view name) {
  std::vector<std::string> names;
  for (const auto family :
       {logic_functions, text_functions, number_functions, date_functions, array_functions}) {
    for (const Function& function : family()) {
      if (equals_ignoring_case(function.name, name)) return function;
      names.emplace_back(function.name);
    }
  }
  throw Error("unknown_function", "formulas have no function {}", name)
      .help(did_you_mean(to_upper(name), names));
}

/// A letter for each of that many arguments.
std::string letters_for(const Function& function, size_t count) {
  std::string letters(function.signature);
  const bool repeats = letters.ends_with('*');
  if (repeats) letters.pop_back();
  const size_t least = std::min(letters.find('|'), letters.size());
  std::erase(letters, '|');
  if (count < least || (count > letters.size() && !repeats)) {
    throw Error("bad_formula", "{} takes {} {}, not {}", function.name,
                count < least ? "at least" : "at most",
                counted(count < least ? least : letters.size(), "argument"), count);
  }
  letters.resize(count, letters.empty() ? 'A' : letters.back());
  return letters;
}

void convert(Item& item, char letter, const Rules& rules) {
  if (letter == 'T' && item.kind != Item::Kind::Text) item = Item::of_text(rules.text(item));
  if (letter == 'N' && item.kind != Item::Kind::Exact) item = Item::of_number(rules.number(item));
  if (letter == 'L') item.integer = rules.logical(item) ? 1 : 0;
  if (letter == 'D') {
    const LocalTime time = rules.local_time(item);
    item.integer = time.millis;
    item.nanos = time.nanos;
  }
}

/// For a function that gives one of its arguments: the second one's type, widened so that it cuts
/// none of the others.
Type chosen_type(const Function& function, std::span<const Term> arguments, const Rules& rules) {
  Type type = arguments[1].type;
  if (rules.kettle()) return type;
  const bool first_is_value = function.signature.starts_with('A');
  for (const Term& value : arguments.subspan(first_is_value ? 0 : 1)) {
    const bool widens =
        is_numeric(type) ? is_numeric(value.type) : is_temporal(type) && is_temporal(value.type);
    if (widens) type = std::max(type, value.type);
  }
  return type;
}

struct Call {
  const Function* function;
  std::vector<Term> arguments;
  std::string letters;
  const Rules* rules;

  Item operator()(const Row& row) const {
    std::vector<Item> items;
    items.reserve(arguments.size());
    for (size_t i = 0; i < arguments.size(); ++i) {
      Item& item = items.emplace_back(arguments[i].evaluate(row));
      if (item.kind == Item::Kind::Missing) return {};
      convert(item, letters[i], *rules);
    }
    try {
      return function->call({items, *rules});
    } catch (Error& error) {
      throw error.note(message("in the function {}", function->name));
    }
  }
};

}  // namespace

int64_t Arguments::integer(size_t index, int64_t least, int64_t otherwise) const {
  if (index >= size()) return otherwise;
  const std::optional<int64_t> value = number(index).to_integer();
  if (value && *value >= least && *value <= INT32_MAX) return *value;
  throw Error("bad_value", "argument {} is {}, and must be from {} to {}", index + 1,
              number(index).text(), least, INT32_MAX);
}

Term call_of(std::string_view name, std::vector<Term> arguments, const Rules& rules) {
  const Function& function = find_function(name);
  std::string letters = letters_for(function, arguments.size());
  Type type = function.type ? *function.type : chosen_type(function, arguments, rules);
  const bool keeps_time = function.name == "DATETIMEVALUE" || function.name == "TIMEVALUE";
  if (keeps_time && arguments[0].type == Type::Timestamp) type = Type::Timestamp;
  if (function.call != nullptr)
    return {Call{&function, std::move(arguments), std::move(letters), &rules}, type};
  return {[choose = function.choose, arguments = std::move(arguments), &rules](const Row& row) {
            return choose(arguments, row, rules);
          },
          type, false, !function.type};
}

}  // namespace decant::expr::formula
