#include "steps/hbase/cell_filter.h"

#include "files/regex.h"
#include "values/decimal.h"

namespace decant::hbase {
namespace {

constexpr Choice kTests[] = {{Test::Equal, "=", "=|EQUAL"},
                             {Test::Unequal, "!=", "!=|NOT_EQUAL"},
                             {Test::Less, "<", "<|LESS_THAN"},
                             {Test::AtMost, "<=", "<=|LESS_THAN_OR_EQUAL"},
                             {Test::Greater, ">", ">|GREATER_THAN"},
                             {Test::AtLeast, ">=", ">=|GREATER_THAN_OR_EQUAL"},
                             {Test::Contains, "contains", "Substring"},
                             {Test::Matches, "matches", "Regular expression|REGEX"},
                             {Test::StartsWith, "starts_with", "Starts from|PREFIX"}};

bool holds(Test test, std::partial_ordering order) {
  switch (test) {
    case Test::Equal:
      return order == 0;
    case Test::Unequal:
      return order != 0;
    case Test::Less:
      return order < 0;
    case Test::AtMost:
      return order <= 0;
    case Test::Greater:
      return order > 0;
    default:
      return order >= 0;
  }
}

std::partial_ordering compare(const Column& left, const Column& right) {
  switch (left.type()) {
    case Type::Number:
      return left.number(0) <=> right.number(0);
    case Type::BigNumber:
      return compare_decimals(left.text(0), right.text(0)) <=> 0;
    case Type::Boolean:
      return left.boolean(0) <=> right.boolean(0);
    default:
      return left.integer(0) <=> right.integer(0);
  }
}

Column decoded(std::string_view bytes, const Encoding& encoding) {
  ColumnBuilder column(encoding.field_type(), 1);
  encoding.decode(bytes, column);
  return column.finish();
}

/// The bytes that a cell would have for a value which the user wrote.
std::string encoded(const std::string& text, const Encoding& encoding, const std::string& mask,
                    const Scope& scope) {
  const Type type = encoding.field_type();
  if (type == Type::Binary) return unescaped(text);
  if (type == Type::String || type == Type::Boolean) return text;
  Field field = make_field("", type, scope.conventions());
  if (!mask.empty()) field.format.mask = mask;
  const Value value = TextParser(field, scope.conventions()).parse(text);
  if (value.is_null()) throw Error("bad_value", "a filter or a key range lacks its value");
  Bytes bytes;
  const std::string problem = encoding.encode(Column::repeat(value, 1), 0, bytes);
  if (!problem.empty()) throw Error("bad_value", "{}", problem);
  return std::string(bytes.view());
}

/// Java's own, which Kettle reads a filter's constant by when it has no format.
std::string default_mask(Type type) {
  if (type == Type::Date) return "M/d/yy h:mm a";
  return is_numeric(type) ? "#,##0.###" : "";
}

}  // namespace

void declare_filter(FilterOptions& filter, Options& options) {
  options.text(filter.field, "field")
      .xml("alias")
      .injected("ALIAS")
      .required()
      .help("The key or a column of the mapping.");
  options.choice(filter.test, "test", kTests)
      .xml("comparison_opp")
      .injected("COMPARISON_TYPE")
      .help("How it compares. `contains` ignores letter case, and `matches` may match any part.");
  options.text(filter.value, "value")
      .xml("constant")
      .injected("COMPARISON_VALUE")
      .help("What it is compared with.");
  options.text(filter.format, "format").injected("FORMAT").help("That number's or date's mask.");
  options.flag(filter.is_signed, "signed")
      .xml("signed_comp")
      .injected("SIGNED_COMPARISON")
      .help("Without it integers compare as bytes, so that negative ones are the greatest.");
  options.passes_over("type");
}

std::optional<CellFilter> CellFilter::of(const FilterOptions& options, const Mapping& mapping,
                                         const Scope& scope) {
  CellFilter filter{mapping.column(scope.resolve(options.field))};
  const Encoding& encoding = filter.column.encoding;
  const Type type = encoding.field_type();
  const bool is_kettle = scope.conventions().kettle;
  const std::string value =
      scope.resolve(is_kettle ? Text(std::string(trim(options.value.raw))) : options.value);
  const bool is_bytes = type == Type::String || type == Type::Binary;
  Test test = options.test;
  // Kettle has no comparison for text. It takes a key's for a prefix, and drops a column's.
  if (is_kettle && is_bytes && test < Test::Contains) {
    if (!encoding.is_key) return std::nullopt;
    test = Test::StartsWith;
  }
  if (test == Test::StartsWith) {
    filter.prefix = value;
    filter.passes = [value](std::string_view bytes) { return bytes.starts_with(value); };
  } else if (test >= Test::Contains) {
    const bool contains = test == Test::Contains;
    const files::Regex regex(
        value,
        {.literal = contains, .ignore_case = contains, .unicode_case = contains, .dot_all = true});
    filter.passes = [regex](std::string_view bytes) {
      files::Regex::Groups groups;
      return regex.find(bytes, 0, groups);
    };
  } else {
    const std::string mask =
        options.format.empty() && is_kettle ? default_mask(type) : scope.resolve(options.format);
    const std::string constant = encoded(value, encoding, mask, scope);
    if (is_bytes || (type == Type::Integer && !options.is_signed)) {
      filter.passes = [=](std::string_view bytes) { return holds(test, bytes <=> constant); };
    } else {
      filter.passes = [=, wanted = decoded(constant, encoding)](std::string_view bytes) {
        return holds(test, compare(decoded(bytes, encoding), wanted));
      };
    }
  }
  return filter;
}

std::string key_bound(const std::string& text, const Encoding& key, const std::string& mask,
                      const Scope& scope) {
  if (text.empty()) return "";
  const std::vector<std::string> parts = split(text, "@");
  const bool has_mask = parts.size() == 2 && !is_stored_as_text(key.field_type());
  return has_mask ? encoded(parts[0], key, parts[1], scope) : encoded(text, key, mask, scope);
}

}  // namespace decant::hbase
