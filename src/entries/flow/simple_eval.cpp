#include <algorithm>
#include <cstdlib>

#include "entries/order_test.h"
#include "files/regex.h"
#include "sdk/entry.h"
#include "values/conversion.h"
#include "values/date_pattern.h"

namespace decant {
namespace {

enum class Subject { Field, Variable };
enum class Kind { String, Number, Date, Boolean };
enum class TextTest {
  Equal,
  Different,
  Contains,
  NotContains,
  Starts,
  NotStarts,
  Ends,
  NotEnds,
  Matches,
  In,
  NotIn
};
enum class Truth { True, False };

constexpr Choice kSubjects[] = {{Subject::Field, "field", "field"},
                                {Subject::Variable, "variable", "variable"}};
constexpr Choice kKinds[] = {
    {Kind::String, "string", "string"},
    {Kind::Number, "number", "number"},
    {Kind::Date, "date", "datetime"},
    {Kind::Boolean, "boolean", "boolean"},
};
constexpr Choice kTextTests[] = {
    {TextTest::Equal, "equal", "equal"},
    {TextTest::Different, "different", "different"},
    {TextTest::Contains, "contains", "contains"},
    {TextTest::NotContains, "not_contains", "notcontains"},
    {TextTest::Starts, "starts_with", "startswith"},
    {TextTest::NotStarts, "not_starts_with", "notstatwith"},
    {TextTest::Ends, "ends_with", "endswith"},
    {TextTest::NotEnds, "not_ends_with", "notendwith"},
    {TextTest::Matches, "matches", "regexp"},
    {TextTest::In, "in", "inlist"},
    {TextTest::NotIn, "not_in", "notinlist"},
};
constexpr Choice kTruths[] = {{Truth::True, "true", "true"}, {Truth::False, "false", "false"}};

struct TestOptions {
  Subject subject = Subject::Variable;
  Text variable;
  Text field;
  bool is_set = false;
  Kind kind = Kind::String;
  TextTest text_test = TextTest::Equal;
  OrderTest order_test = OrderTest::Equal;
  Truth truth = Truth::True;
  Text value;
  Text min;
  Text max;
  Text mask;
};

void declare(TestOptions& test, Options& options) {
  options.text(test.variable, "variable").xml("variablename").help("The variable to test.");
  options.text(test.field, "field")
      .xml("fieldname")
      .help("With `of: field`, a field of the first result row.");
  options.choice(test.subject, "of", kSubjects)
      .xml("valuetype")
      .absent("field")
      .forgiving()
      .help("What is tested.");
  options.flag(test.is_set, "is_set")
      .xml("successwhenvarset")
      .help("Tests only whether the variable is set.");
  options.choice(test.kind, "type", kKinds)
      .xml("fieldtype")
      .forgiving()
      .help("How the texts are read.");
  options.choice(test.text_test, "text_is", kTextTests)
      .xml("successcondition")
      .forgiving()
      .help("The test of a string.");
  options.choice(test.order_test, "is", kOrderTests)
      .xml("successnumbercondition")
      .forgiving()
      .help("The test of a number or date.");
  options.choice(test.truth, "boolean_is", kTruths)
      .xml("successbooleancondition")
      .forgiving()
      .help("The test of a boolean.");
  options.text(test.value, "value")
      .xml("comparevalue")
      .help("What it is compared with. A list has commas.");
  options.text(test.min, "min").xml("minvalue").help("The lower end for `between`, included.");
  options.text(test.max, "max").xml("maxvalue").help("The upper end, included.");
  options.text(test.mask, "format").xml("mask").help("The pattern of the dates.");
}

/// Kettle takes NAME, ${NAME} and %%NAME%% alike.
std::string bare_name(std::string_view written) {
  written = trim(written);
  if (written.starts_with("${") || written.starts_with("%%")) written.remove_prefix(2);
  if (written.ends_with('}')) written.remove_suffix(1);
  if (written.ends_with("%%")) written.remove_suffix(2);
  return std::string(written);
}

std::string tested_text(const TestOptions& options, const Scope& scope, const Result& result) {
  if (options.subject == Subject::Variable) {
    const std::string& written = options.variable.raw;
    const bool is_bare =
        written.find_first_of("}]") == std::string::npos && written.find("%%") == std::string::npos;
    return scope.resolve(is_bare ? "${" + written + "}" : written);
  }
  if (result.rows.empty()) {
    throw Error("no_rows", "there is no result row to test")
        .help("let the transformation before it copy rows to the result");
  }
  const Batch& rows = result.rows.front();
  const size_t index = rows.schema()->index(scope.resolve(options.field));
  return TextPrinter(rows.field(index), scope.conventions()).print(rows.value(0, index));
}

bool passes_as_text(TextTest test, const std::string& text, const std::string& other) {
  const auto is_listed = [&] {
    return std::ranges::any_of(split(other, ","), [&](auto& item) { return trim(item) == text; });
  };
  switch (test) {
    case TextTest::Equal:
      return text == other;
    case TextTest::Different:
      return text != other;
    case TextTest::Contains:
      return text.find(other) != std::string::npos;
    case TextTest::NotContains:
      return text.find(other) == std::string::npos;
    case TextTest::Starts:
      return text.starts_with(other);
    case TextTest::NotStarts:
      return !text.starts_with(other);
    case TextTest::Ends:
      return text.ends_with(other);
    case TextTest::NotEnds:
      return !text.ends_with(other);
    case TextTest::Matches:
      return files::Regex(other).matches(text);
    case TextTest::In:
      return is_listed();
    case TextTest::NotIn:
      return !is_listed();
  }
  return false;
}

/// A number, or a date in milliseconds.
double magnitude(const TestOptions& options, const Scope& scope, const std::string& text) {
  const Conventions& conventions = scope.conventions();
  if (options.kind == Kind::Date) {
    Field date{.type = Type::Date,
               .format = {.mask = scope.resolve(options.mask), .lenient_date = conventions.kettle}};
    if (date.format.mask.empty() && conventions.kettle) date.format.mask = "M/d/yy h:mm a";
    const Value value = TextParser(date, conventions).parse(trim(text));
    if (!value.is_null()) return static_cast<double>(value.integer());
  } else {
    const std::string digits(trim(text));
    char* end = nullptr;
    const double number = std::strtod(digits.c_str(), &end);
    if (!digits.empty() && *end == '\0') return number;
  }
  throw Error("bad_value", "{} is not a {}", quoted_value(text),
              options.kind == Kind::Date ? "date" : "number");
}

bool passes_in_order(const TestOptions& options, const Scope& scope, const std::string& text) {
  const auto of = [&](const Text& other) {
    return magnitude(options, scope, scope.resolve(other));
  };
  const double value = magnitude(options, scope, text);
  const auto is_listed = [&] {
    return std::ranges::any_of(split(scope.resolve(options.value), ","), [&](auto& item) {
      return magnitude(options, scope, item) == value;
    });
  };
  if (options.order_test == OrderTest::In) return is_listed();
  if (options.order_test == OrderTest::NotIn) return !is_listed();
  if (options.order_test != OrderTest::Between) {
    return compares(value, options.order_test, of(options.value));
  }
  if (of(options.min) >= of(options.max)) {
    throw Error("bad_option", "the lower end, {}, is not below the upper one, {}",
                scope.resolve(options.min), scope.resolve(options.max));
  }
  return value >= of(options.min) && value <= of(options.max);
}

bool passes(const TestOptions& options, const Scope& scope, const Result& result) {
  if (options.subject == Subject::Variable) {
    if (options.variable.empty()) throw Error("missing_option", "no variable is named");
    const bool is_set = scope.variables().get(bare_name(options.variable.raw)).has_value();
    if (options.is_set) return is_set;
    // A variable that is not set equals the empty text, though it is "different" from it too.
    const bool against_nothing = options.kind == Kind::String &&
                                 options.text_test == TextTest::Equal &&
                                 scope.resolve(options.value).empty();
    if (against_nothing && !is_set) return true;
  }
  const std::string text = tested_text(options, scope, result);
  if (options.kind == Kind::String) {
    return passes_as_text(options.text_test, text, scope.resolve(options.value));
  }
  if (options.kind != Kind::Boolean) return passes_in_order(options, scope, text);
  const Value flag = TextParser({.type = Type::Boolean}, scope.conventions()).parse(text);
  if (flag.is_null()) throw Error("bad_value", "the empty text is neither true nor false");
  return flag.boolean() == (options.truth == Truth::True);
}

void run(const TestOptions& options, EntryContext& context, Result& result) {
  const bool text_test_unused =
      options.kind != Kind::String && options.text_test != TextTest::Equal;
  const bool order_test_unused =
      options.kind == Kind::String && options.order_test != OrderTest::Equal;
  if (!context.conventions().kettle && (text_test_unused || order_test_unused)) {
    throw Error("bad_option", "this test does not go with this type")
        .help("`is` needs `type: number` or `type: date`, and `text_is` a string");
  }
  result.success = passes(options, context, result);
}

void describe(EntrySpec<TestOptions>& entry) {
  entry.name = "test";
  entry.kettle = "SIMPLE_EVAL";
  entry.family = "Jobs";
  entry.summary = "Succeeds if a variable, or a field of the first result row, passes a test.";
  entry.example =
      "- test: {variable: NEW_ROWS, type: number, is: greater, value: 0}\n  on_failure: nothing to "
      "do";
  entry.implement(declare, run);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
