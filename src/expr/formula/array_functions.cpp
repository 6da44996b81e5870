#include <algorithm>

#include "expr/formula/function.h"

namespace decant::expr::formula {
namespace {

Item part(const std::vector<Item>& items, int64_t start, int64_t count) {
  const auto at = [&](int64_t place) {
    return items.begin() + std::clamp<int64_t>(place, 0, std::ssize(items));
  };
  return Item::of_array({at(start), at(start + count)});
}

Item right(const Arguments& in) {
  const std::vector<Item> items = in.flat(0, 1);
  return part(items, std::ssize(items) - in.integer(1, 0, 1), in.integer(1, 0, 1));
}

Item contains(const Arguments& in) {
  const std::vector<Item> items = in.flat(0, 1);
  const auto is_there = [&](const Item& sought) {
    return std::ranges::any_of(items,
                               [&](const Item& item) { return in.rules.equal(item, sought); });
  };
  return Item::of_logical(std::ranges::all_of(in.flat(1), is_there));
}

struct Dialect {
  explicit Dialect(const Arguments& in)
      : separator(in.size() > 2 ? in.text(2) : ","), quote(in.size() > 3 ? in.text(3) : "\"") {
    if (in.size() < 2 || !in.logical(1)) quote.clear();
  }

  std::string separator;
  /// Empty without quoting.
  std::string quote;
};

Item csv_text(const Arguments& in) {
  const auto [separator, quote] = Dialect(in);
  std::vector<std::string> cells;
  for (const Item& item : in.flat(0, 1)) {
    const std::string text = in.rules.java_text(item);
    cells.push_back(quote.empty() ? text : quote + replace_all(text, quote, quote + quote) + quote);
  }
  return Item::of_text(join(cells, separator));
}

/// Without quoting, each character of the separator separates, and empty values are dropped.
Item csv_array(const Arguments& in) {
  const auto [separator, quote] = Dialect(in);
  std::vector<Item> cells = {Item::of_text("")};
  bool is_quoted = false;
  for (std::string_view rest = in.text(0); !rest.empty();) {
    size_t taken = 1;
    if (is_quoted && rest.starts_with(quote + quote)) {
      cells.back().text += quote;
      taken = 2 * quote.size();
    } else if (!quote.empty() && rest.starts_with(quote)) {
      is_quoted = !is_quoted;
      taken = quote.size();
    } else if (quote.empty() ? separator.find(rest[0]) != std::string::npos
                             : !is_quoted && !separator.empty() && rest.starts_with(separator)) {
      cells.push_back(Item::of_text(""));
      if (!quote.empty()) taken = separator.size();
    } else {
      cells.back().text += rest[0];
    }
    rest.remove_prefix(taken);
  }
  if (quote.empty()) std::erase_if(cells, [](const Item& cell) { return cell.text.empty(); });
  return Item::of_array(std::move(cells));
}

constexpr Function kFunctions[] = {
    {"ARRAYCONCATENATE", "A*", Type::String,
     [](const Arguments& in) { return Item::of_array(in.flat()); }},
    {"ARRAYLEFT", "A|N", Type::String,
     [](const Arguments& in) { return part(in.flat(0, 1), 0, in.integer(1, 0, 1)); }},
    {"ARRAYMID", "ANN", Type::String,
     [](const Arguments& in) {
       return part(in.flat(0, 1), in.integer(1, 1) - 1, in.integer(2, 0));
     }},
    {"ARRAYRIGHT", "A|N", Type::String, right},
    {"ARRAYCONTAINS", "A*", Type::Boolean, contains},
    {"CSVARRAY", "T|LTT", Type::String, csv_array},
    {"CSVTEXT", "A|LTT", Type::String, csv_text},
};

}  // namespace

std::span<const Function> array_functions() { return kFunctions; }

}  // namespace decant::expr::formula
