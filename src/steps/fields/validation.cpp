#include "steps/fields/validation.h"

#include <algorithm>

#include "files/regex.h"
#include "spill/key_table.h"
#include "steps/files/text_options.h"
#include "steps/flow/row_printer.h"
#include "values/comparison.h"
#include "values/digits.h"
#include "values/unicode.h"

namespace decant {
namespace {

/// A field's values in one batch.
struct Sample {
  Column values;
  Column texts;
  /// Among the allowed values, where there are any.
  Rows places;
};

/// A test of values that are not NULL. Its words follow "we found that".
struct Test {
  int code = 0;
  std::function<bool(const Sample&, size_t row)> fails;
  std::function<std::string(std::string_view text)> words;
};

/// A set of values, which are looked for in the type that Kettle compares them in.
struct AllowedValues {
  AllowedValues(const Field& tested, const Field& given, const Conventions& conventions)
      : key{tested.name, common_type(tested.type, given.type, conventions), {}, tested.ordering},
        from_tested(tested, key.type, conventions),
        from_given(given, key.type, conventions),
        encoder({&key, 1}, conventions) {}

  Column keys(const Converter& converter, const Column& values) const {
    const Column converted = converter.convert(values);
    return encoder.encode({&converted, 1}, values.size());
  }

  Field key;
  Converter from_tested;
  Converter from_given;
  KeyEncoder encoder;
  KeyTable table;
};

}  // namespace

struct Validation::Plan {
  Plan(const ValidateOptions::Rule& options, const BindContext& context)
      : rule(options),
        conventions(context.conventions()),
        index(context.input()->index(rule.field)),
        field((*context.input())[index]),
        constants(make_field(rule.field, type_or(rule.type, field.type), conventions)),
        printer(field, conventions),
        code(context.resolve(rule.code)),
        description(context.resolve(rule.message)) {
    constants.format.mask = rule.format.mask;
    constants.format.decimal = rule.format.decimal;
    constants.format.grouping = rule.format.grouping;
  }

  Value constant(const std::string& text) const {
    return TextParser(constants, conventions).parse(text);
  }

  void add_length(int number, int64_t limit, int sign) {
    if (limit < 0) return;
    const auto fails = [=](const Sample& sample, size_t row) {
      return (static_cast<int64_t>(java_length(sample.texts.text(row))) - limit) * sign > 0;
    };
    tests.push_back({number, fails, [=](std::string_view text) {
                       return message("value [{}] has a {} ({}) string length than allowed ({}).",
                                      text, sign < 0 ? "shorter" : "longer", java_length(text),
                                      limit);
                     }});
  }

  void add_bound(int number, const std::string& written, int sign) {
    if (written.empty()) return;
    const Column bound = Column::repeat(constant(written), 1);
    Field ascending = field;
    ascending.ordering.descending = false;
    const auto fails = [=, comparer = Comparer(ascending, constants, conventions)](
                           const Sample& sample, size_t row) {
      return comparer.compare(sample.values, row, bound, 0) * sign > 0;
    };
    tests.push_back({number, fails,
                     [sign, shown = TextPrinter(constants, conventions).print(bound.value(0))](
                         std::string_view text) {
                       return message("value [{}] is {} [{}]", text,
                                      sign < 0 ? "lower than the specified minimum"
                                               : "higher than the specified maximum",
                                      shown);
                     }});
  }

  void add_list() {
    const auto fails = [](const Sample& sample, size_t row) {
      return sample.places.empty() || sample.places[row] == kNoRow;
    };
    tests.push_back({7, fails, [](std::string_view text) {
                       return message("value [{}] is not in the list of allowed values.", text);
                     }});
  }

  void add_digits() {
    const auto fails = [](const Sample& sample, size_t row) {
      return !std::ranges::all_of(sample.texts.text(row), is_digit);
    };
    tests.push_back({8, fails, [type = kettle_type(field)](std::string_view text) {
                       return message("value [{}] contains non-numeric information : [{}]", type,
                                      text);
                     }});
  }

  void add_affix(int number, const std::string& affix, bool at_start, bool wanted,
                 std::string_view verb) {
    if (affix.empty()) return;
    const auto fails = [=](const Sample& sample, size_t row) {
      const std::string_view text = sample.texts.text(row);
      return (at_start ? text.starts_with(affix) : text.ends_with(affix)) != wanted;
    };
    tests.push_back({number, fails, [=](std::string_view text) {
                       return message("string value [{}] is {} with string [{}]", text, verb,
                                      affix);
                     }});
  }

  void add_pattern(int number, const std::string& pattern, bool wanted) {
    if (pattern.empty()) return;
    const auto fails = [wanted, regex = files::Regex(pattern)](const Sample& sample, size_t row) {
      return regex.matches(sample.texts.text(row)) != wanted;
    };
    // Kettle has the same words for both.
    tests.push_back(
        {number, fails, [pattern, denies = wanted || conventions.kettle](std::string_view text) {
           return message("value [{}] is {}matching regular expression [{}]", text,
                          denies ? "not " : "", pattern);
         }});
  }

  Rejection fault(size_t row, int number, const std::string& words) const {
    return {row,
            description.empty()
                ? message("During validation of field '{}' we found that {}", rule.field, words)
                : description,
            rule.field, code.empty() ? message("KVD{:03}", number) : code};
  }

  ValidateOptions::Rule rule;
  Conventions conventions;
  size_t index;
  Field field;
  Field constants;
  TextPrinter printer;
  std::string code;
  std::string description;
  std::vector<Test> tests;
  std::optional<AllowedValues> allowed;
};

Validation::Validation(const ValidateOptions::Rule& rule, const BindContext& context)
    : plan_(std::make_shared<Plan>(rule, context)) {
  Plan& plan = *plan_;
  plan.add_length(3, context.resolve_integer(rule.min_length, -1, "the fewest characters"), -1);
  plan.add_length(2, context.resolve_integer(rule.max_length, -1, "the most characters"), 1);
  plan.add_bound(5, context.resolve(rule.min), -1);
  plan.add_bound(6, context.resolve(rule.max), 1);
  if (!rule.allowed.empty() || !rule.allowed_step.empty()) plan.add_list();
  if (rule.only_digits && !is_numeric(plan.field.type)) plan.add_digits();
  plan.add_affix(9, context.resolve(rule.starts_with), true, true, "not starting");
  plan.add_affix(10, context.resolve(rule.ends_with), false, true, "not ending");
  plan.add_affix(11, context.resolve(rule.not_starts_with), true, false,
                 plan.conventions.kettle ? "starts" : "starting");
  plan.add_affix(12, context.resolve(rule.not_ends_with), false, false, "ending");
  plan.add_pattern(13, context.resolve(rule.matches), true);
  plan.add_pattern(14, context.resolve(rule.not_matches), false);
  if (rule.allowed.empty() || !rule.allowed_step.empty()) return;
  ColumnBuilder values(plan.constants.type);
  for (const std::string& text : rule.allowed) values.append(plan.constant(context.resolve(text)));
  allow(plan.constants, values.finish());
}

void Validation::allow(const Field& field, const Column& values) {
  std::optional<AllowedValues>& allowed = plan_->allowed;
  if (!allowed) allowed.emplace(plan_->field, field, plan_->conventions);
  allowed->table.insert(allowed->keys(allowed->from_given, values));
}

void Validation::test(const Batch& batch, bool all, std::vector<bool>& failed,
                      Rejections& faults) const {
  const Plan& plan = *plan_;
  const ValidateOptions::Rule& rule = plan.rule;
  Sample sample{batch.column(plan.index)};
  sample.texts = plan.printer.print(sample.values);
  if (const auto& allowed = plan.allowed)
    sample.places = allowed->table.find(allowed->keys(allowed->from_tested, sample.values));
  std::optional<RowPrinter> whole_rows;
  for (size_t row = 0; row < batch.rows(); ++row) {
    const auto is_open = [&] { return all || !failed[row]; };
    const auto fail = [&](int number, const std::string& words) {
      faults.push_back(plan.fault(row, number, words));
      failed[row] = true;
    };
    const bool is_null = counts_as_null(sample.values, row, plan.conventions);
    if (is_open() && rule.required && is_null) {
      if (!whole_rows) whole_rows.emplace(batch, plan.conventions);
      fail(1, message("its value is null in row <{}> when this is not allowed.",
                      whole_rows->row(row)));
    }
    if (is_open() && rule.only_null && !is_null) {
      if (!whole_rows) whole_rows.emplace(batch, plan.conventions);
      fail(15, message("value [{}] is not null while only null values are allowed",
                       whole_rows->row(row)));
    }
    if (is_open() && rule.check_type && plan.constants.type != plan.field.type) {
      fail(4, message("its data type [{}] is different from the expected [{}].",
                      kettle_type(plan.field), kettle_type(plan.constants)));
    }
    for (const Test& test : plan.tests) {
      if (!is_null && is_open() && test.fails(sample, row))
        fail(test.code, test.words(sample.texts.text(row)));
    }
  }
}

}  // namespace decant
