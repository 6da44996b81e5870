#include "expr/predicate.h"

#include <algorithm>
#include <set>

#include "expr/java_text.h"
#include "files/regex.h"
#include "values/comparison.h"
#include "values/conversion.h"

namespace decant::expr {
namespace {

using Test = Condition::Test;
using Join = Condition::Join;
using Verdicts = std::vector<uint8_t>;
/// The right column has a row for each of the left one's, or one row for them all.
using Check = std::function<Verdicts(const Column& left, const Column& right)>;

/// Calls `holds` with the numbers of a left row and of its right row.
template <typename Holds>
Verdicts each_pair(const Column& left, const Column& right, Holds holds) {
  Verdicts verdicts(left.size());
  const size_t stride = right.size() == 1 ? 0 : 1;
  for (size_t row = 0; row < verdicts.size(); ++row) verdicts[row] = holds(row, row * stride);
  return verdicts;
}

bool is_comparison(Test test) { return test <= Test::GreaterOrEqual; }

Check null_check(bool wanted, const Conventions& conventions) {
  return [=](const Column& left, const Column& right) {
    return each_pair(left, right, [&](size_t row, size_t /*other*/) {
      return counts_as_null(left, row, conventions) == wanted;
    });
  };
}

Check comparison_check(Test test, Field left, const Field& right, const Conventions& conventions) {
  // Kettle would find the text "900" greater than 3000.
  if (!conventions.kettle && left.type == Type::String && right.type != Type::String) {
    const Converter converter(left, is_numeric(right.type) ? Type::BigNumber : right.type,
                              conventions);
    left.type = is_numeric(right.type) ? Type::BigNumber : right.type;
    return [converter, check = comparison_check(test, left, right, conventions)](
               const Column& one, const Column& two) { return check(converter.convert(one), two); };
  }
  // Kettle compares as an earlier sort did, which may have ignored letter case.
  if (!conventions.kettle) left.ordering = {};
  left.ordering.descending = false;
  const bool below = test == Test::Less || test == Test::LessOrEqual;
  const bool above = test == Test::Greater || test == Test::GreaterOrEqual;
  const std::array<bool, 3> accepted = {
      below || test == Test::NotEqual,
      test == Test::Equal || test == Test::LessOrEqual || test == Test::GreaterOrEqual,
      above || test == Test::NotEqual};
  // To Kettle NULL is less than nothing, though everything is greater than NULL.
  const bool needs_left = below || (above && !conventions.kettle);
  const bool needs_right = needs_left && !conventions.kettle;
  return [=, comparer = Comparer(left, right, conventions)](const Column& one, const Column& two) {
    const std::vector<int8_t> order = comparer.compare(one, two);
    return each_pair(one, two, [&](size_t row, size_t other) {
      return accepted[order[row] + 1] && !(needs_left && counts_as_null(one, row, conventions)) &&
             !(needs_right && two.is_null(other));
    });
  };
}

/// Kettle's LIKE is a regular expression with two more wildcards. Otherwise it is SQL's.
std::string like_as_regex(std::string_view pattern, bool kettle) {
  if (kettle) return replace_all(replace_all(pattern, "%", ".*"), "?", ".");
  std::string regex = "(?s)";
  for (const char byte : pattern) {
    if (byte == '%' || byte == '_') {
      regex += byte == '%' ? ".*" : ".";
    } else {
      if (std::ispunct(static_cast<unsigned char>(byte)) != 0) regex += '\\';
      regex += byte;
    }
  }
  return regex;
}

Check pattern_check(Test test, const std::optional<std::string>& known,
                    const Conventions& conventions) {
  const auto compile = [test, kettle = conventions.kettle](std::string_view pattern) {
    return files::Regex(test == Test::Like ? like_as_regex(pattern, kettle) : pattern);
  };
  const auto compiled = known ? std::optional(compile(*known)) : std::nullopt;
  return [=](const Column& texts, const Column& patterns) {
    std::optional<files::Regex> regex = compiled;
    std::string_view source = known ? std::string_view(*known) : "";
    return each_pair(texts, patterns, [&](size_t row, size_t other) {
      if (counts_as_null(texts, row, conventions) || patterns.is_null(other)) return false;
      if (!regex || patterns.text(other) != source) {
        source = patterns.text(other);
        regex = compile(source);
      }
      return regex->matches(texts.text(row));
    });
  };
}

Check substring_check(Test test, bool kettle) {
  return [=](const Column& texts, const Column& parts) {
    return each_pair(texts, parts, [&](size_t row, size_t other) {
      if (texts.is_null(row) || parts.is_null(other)) return false;
      const std::string_view text = texts.text(row);
      const std::string_view part = parts.text(other);
      if (test == Test::Contains) return text.find(part) != std::string_view::npos;
      if (test == Test::StartsWith) return text.starts_with(part);
      if (test == Test::EndsWith) return text.ends_with(part) && !(kettle && text.empty());
      const std::vector<std::string> items = split_kettle_list(part);
      return std::ranges::find(items, text) != items.end();
    });
  };
}

Check text_check(Test test, const Field& left, const Field& right,
                 const std::optional<std::string>& known, const Conventions& conventions) {
  const Check check = test == Test::Matches || test == Test::Like
                          ? pattern_check(test, known, conventions)
                          : substring_check(test, conventions.kettle);
  return [check, left_text = compatible_text(left, conventions),
          right_text = compatible_text(right, conventions)](const Column& one, const Column& two) {
    return check(left_text(one), right_text(two));
  };
}

/// Kettle looks the field's text up in the list, so to it the Number 1 is not in "1;2".
Check list_check(const Field& left, const std::vector<Constant>& items,
                 const Conventions& conventions) {
  const bool all_texts = std::ranges::all_of(items, [&](const Constant& item) {
    return item.text && item.type == left.type &&
           (item.type == Type::String || (item.type == Type::Integer && left.format.mask.empty()));
  });
  if (conventions.kettle || all_texts) {
    std::set<std::string, std::less<>> texts;
    for (const Constant& item : items) {
      const ToText to_text = compatible_text(item.field(conventions), conventions);
      if (item.text) texts.emplace(to_text(Column::repeat(item.value(conventions), 1)).text(0));
    }
    return [texts, to_text = compatible_text(left, conventions)](const Column& values,
                                                                 const Column& unused) {
      const Column column = to_text(values);
      return each_pair(column, unused, [&](size_t row, size_t /*other*/) {
        return !column.is_null(row) && texts.contains(column.text(row));
      });
    };
  }
  std::vector<std::pair<Check, Column>> equalities;
  equalities.reserve(items.size());
  for (const Constant& item : items) {
    equalities.emplace_back(
        comparison_check(Test::Equal, left, item.field(conventions), conventions),
        Column::repeat(item.value(conventions), 1));
  }
  return [equalities](const Column& values, const Column& /*unused*/) {
    Verdicts any(values.size());
    for (const auto& [check, item] : equalities) {
      std::ranges::transform(any, check(values, item), any.begin(), std::bit_or());
    }
    return any;
  };
}

/// Converts a lazy field in those rows alone.
Column values_at(const Batch& batch, size_t index, const Rows& rows) {
  return Batch(share(Schema({batch.field(index)})), {batch.stored()[index].take(rows)}, rows.size())
      .column(0);
}

}  // namespace

struct Predicate::Part {
  Part(const Condition& condition, const Schema& fields, const Conventions& conventions,
       const Variables& variables);
  void bind_right_side(const Condition& condition, const Schema& fields,
                       const Conventions& conventions, const Variables& variables);

  /// The verdict on a row that is not `wanted` means nothing.
  Verdicts test(const Batch& batch, const Verdicts& wanted) const;
  Verdicts test_parts(const Batch& batch, const Verdicts& wanted) const;
  Verdicts test_values(const Batch& batch, const Verdicts& wanted) const;

  Join join;
  bool negated;
  std::vector<Part> parts;
  Check check;  ///< Null for what is always true.
  size_t left = 0;
  std::optional<size_t> right;
  Column constant;
  /// Then it must see only the wanted rows. Otherwise it is quicker to test them all.
  bool may_fail = false;
};

Predicate::Part::Part(const Condition& condition, const Schema& fields,
                      const Conventions& conventions, const Variables& variables)
    : join(condition.join), negated(condition.negated) {
  for (const Condition& part : condition.parts) {
    parts.emplace_back(part, fields, conventions, variables);
  }
  if (!parts.empty() || condition.test == Test::True) return;
  left = fields.index(condition.left);
  may_fail = fields[left].lazy && fields[left].type != Type::String;
  if (!condition.has_right_side()) {
    check = null_check(condition.test == Test::IsNull, conventions);
    return;
  }
  try {
    bind_right_side(condition, fields, conventions, variables);
  } catch (Error& error) {
    throw error.note("in the condition " + to_text(condition));
  }
}

void Predicate::Part::bind_right_side(const Condition& condition, const Schema& fields,
                                      const Conventions& conventions, const Variables& variables) {
  const Field& field = fields[left];
  std::vector<Constant> constants = condition.constants;
  for (Constant& each : constants) {
    if (each.text && !conventions.kettle) each.text = variables.resolve(*each.text);
    if (!each.text) each.type = field.type;
    may_fail = may_fail || (field.type == Type::String && each.type != Type::String);
  }
  Field other;
  std::optional<std::string> known_text;
  if (!condition.right.empty()) {
    right = fields.index(condition.right);
    other = fields[*right];
    may_fail = may_fail || other.lazy || other.type != field.type;
  } else if (condition.test == Test::In) {
    check = list_check(field, constants, conventions);
    return;
  } else {
    other = constants.front().field(conventions);
    constant = Column::repeat(constants.front().value(conventions), 1);
    if (other.type == Type::String) known_text = constants.front().text;
  }
  if (!is_comparison(condition.test)) {
    check = text_check(condition.test, field, other, known_text, conventions);
    may_fail = may_fail || condition.test == Test::Matches || condition.test == Test::Like;
    return;
  }
  check = comparison_check(condition.test, field, other, conventions);
  // Finds a constant that does not suit the field now, where Kettle waits for a row to reach it.
  if (!right && !conventions.kettle &&
      !(known_text && known_text->find("${") != std::string::npos)) {
    check(Column::nulls(field.type, 1), constant);
  }
}

Verdicts Predicate::Part::test(const Batch& batch, const Verdicts& wanted) const {
  Verdicts verdicts = parts.empty() ? test_values(batch, wanted) : test_parts(batch, wanted);
  if (negated) {
    for (uint8_t& verdict : verdicts) verdict ^= 1;
  }
  return verdicts;
}

Verdicts Predicate::Part::test_parts(const Batch& batch, const Verdicts& wanted) const {
  Verdicts verdicts = parts.front().test(batch, wanted);
  Verdicts open = wanted;
  for (const Part& part : std::span(parts).subspan(1)) {
    const uint8_t decided = part.join == Join::Or ? 1 : 0;
    for (size_t row = 0; row < open.size(); ++row) {
      open[row] = wanted[row] & (part.join == Join::Xor ? 1 : verdicts[row] ^ decided);
    }
    const Verdicts next = part.test(batch, open);
    if (part.join == Join::And) {
      std::ranges::transform(verdicts, next, verdicts.begin(), std::bit_and());
    } else if (part.join == Join::Or) {
      std::ranges::transform(verdicts, next, verdicts.begin(), std::bit_or());
    } else {
      std::ranges::transform(verdicts, next, verdicts.begin(), std::bit_xor());
    }
  }
  return verdicts;
}

Verdicts Predicate::Part::test_values(const Batch& batch, const Verdicts& wanted) const {
  Verdicts verdicts(batch.rows(), 1);
  if (!check || std::ranges::find(wanted, 1) == wanted.end()) return verdicts;
  if (!may_fail || std::ranges::find(wanted, 0) == wanted.end()) {
    return check(batch.column(left), right ? batch.column(*right) : constant);
  }
  Rows rows;
  for (size_t row = 0; row < wanted.size(); ++row) {
    if (wanted[row] != 0) rows.push_back(row);
  }
  const Verdicts some =
      check(values_at(batch, left, rows), right ? values_at(batch, *right, rows) : constant);
  for (size_t i = 0; i < rows.size(); ++i) verdicts[rows[i]] = some[i];
  return verdicts;
}

Predicate::Predicate(const Condition& condition, const Schema& fields,
                     const Conventions& conventions, const Variables& variables)
    : root_(std::make_shared<const Part>(condition, fields, conventions, variables)) {}

std::vector<uint8_t> Predicate::test(const Batch& batch) const {
  return root_->test(batch, Verdicts(batch.rows(), 1));
}

}  // namespace decant::expr
