#include <algorithm>

#include "expr/function.h"
#include "options/field_options.h"
#include "sdk/whole_number.h"
#include "steps/fields/edits.h"
#include "values/unicode.h"

namespace decant {
namespace {

constexpr int64_t kLongestPadding = 10'000'000;

// Some versions of Kettle save the words that their form showed, in the user's language.

enum class Case { None, Lower, Upper };
constexpr Choice kCases[] = {{Case::None, "none", "none"},
                             {Case::Lower, "lower", "lower|minuscule|minuscolo|小文字|소문자"},
                             {Case::Upper, "upper", "upper|majuscule|maiuscolo|大文字|대문자"}};

constexpr Choice kTrims[] = {{Trim::None, "none", "none"},
                             {Trim::Left, "left", "left|gauche|sinistro|左|왼쪽"},
                             {Trim::Right, "right", "right|droite|destro|右|오른쪽"},
                             {Trim::Both, "both", "both|les deux|entrambi|両方|양쪽"}};

enum class Side { None, Left, Right };
constexpr Choice kSides[] = {{Side::None, "none", "none"},
                             {Side::Left, "left", "left|gauche|sinistro|左|왼쪽"},
                             {Side::Right, "right", "right|droite|destro|右|오른쪽"}};

/// The YAML words of these are the names of the functions that do the work.
enum class Escape { None, Xml, Cdata, FromXml, Sql, Html, FromHtml };
constexpr Choice kEscapes[] = {
    {Escape::None, "none", "none"},
    {Escape::Xml, "escape_xml", "escapexml|Escape XML"},
    {Escape::Cdata, "cdata", "cdata|Use CDATA"},
    {Escape::FromXml, "unescape_xml", "unescapexml|Unescape XML"},
    {Escape::Sql, "escape_sql", "escapesql|Escape SQL"},
    {Escape::Html, "escape_html", "escapehtml|Escape HTML"},
    {Escape::FromHtml, "unescape_html", "unescapehtml|Unescape HTML"},
};

enum class DigitRule { None, Keep, Remove };
constexpr Choice kDigitRules[] = {
    {DigitRule::None, "none", "none"},
    {DigitRule::Keep, "only", "digits_only|only|uniquement|solo"},
    {DigitRule::Remove, "remove", "remove_digits|remove|enlever|rimuovi|제거"}};

enum class Unwanted { None, Cr, Lf, CrLf, Tab, Space };
constexpr std::string_view kUnwantedBytes[] = {"", "\r", "\n", "\r\n", "\t", " "};
constexpr Choice kUnwanted[] = {
    {Unwanted::None, "none", "none"},
    {Unwanted::Cr, "cr", "cr|carriage return (CR)"},
    {Unwanted::Lf, "lf", "lf|line feed (LF)"},
    {Unwanted::CrLf, "crlf", "crlf|carriage return  & line feed"},
    {Unwanted::Tab, "tabs", "tab|horizontal tab"},
    {Unwanted::Space, "spaces", "espace|space"},
};

struct Rule {
  std::string field;
  Text as;
  Trim trim = Trim::None;
  Case letter_case = Case::None;
  Side pad = Side::None;
  Text pad_with = " ";
  Text pad_to;
  bool capitalize = false;
  Escape escape = Escape::None;
  DigitRule digits = DigitRule::None;
  Unwanted remove = Unwanted::None;
};

struct CleanTextOptions {
  std::vector<Rule> rules;
};

void declare_rule(Rule& rule, Options& options) {
  options.input_field(rule.field, "field")
      .xml("in_stream_name")
      .injected("FIELD_IN_STREAM")
      .required()
      .help("The String to work on.");
  options.text(rule.as, "as")
      .xml("out_stream_name")
      .injected("FIELD_OUT_STREAM")
      .help("A new field for the result. By default, the field itself changes.");
  options.choice(rule.trim, "trim", kTrims)
      .xml("trim_type")
      .forgiving()
      .injected("TRIM_TYPE")
      .help("The sides from which blanks are removed.");
  options.choice(rule.letter_case, "case", kCases)
      .xml("lower_upper")
      .forgiving()
      .injected("LOWER_UPPER")
      .help("The letter case that it gets.");
  options.choice(rule.pad, "pad", kSides)
      .xml("padding_type")
      .forgiving()
      .injected("PADDING_TYPE")
      .help("The side that is padded.");
  options.text(rule.pad_with, "pad_with")
      .xml("pad_char")
      .injected("PADDING_CHAR")
      .help("The text to pad with.");
  options.text(rule.pad_to, "pad_to")
      .xml("pad_len")
      .injected("PADDING_LENGTH")
      .help("The length to pad to.");
  options.flag(rule.capitalize, "capitalize")
      .xml("init_cap")
      .injected("INIT_CAP")
      .help("Starts each word with a capital, and makes its other letters small.");
  options.choice(rule.escape, "escape", kEscapes)
      .xml("mask_xml")
      .forgiving()
      .injected("ESCAPE")
      .help("How its special characters are written or read.");
  options.choice(rule.digits, "digits", kDigitRules)
      .forgiving()
      .injected("DIGITS")
      .help("Keeps only the digits, or removes them.");
  options.choice(rule.remove, "remove", kUnwanted)
      .xml("remove_special_characters")
      .forgiving()
      .injected("REMOVE_SPECIAL_CHARACTERS")
      .help("Characters to remove wherever they are.");
  // Left by steps that were made from a "Replace in string".
  options.passes_over(
      "use_regex|replace_string|replace_by_string|replace_field_by_string|whole_word|case_"
      "sensitive");
}

void declare(CleanTextOptions& values, Options& options) {
  options.list(values.rules, "fields", declare_rule)
      .xml("fields/field")
      .help(
          "The fields. Each gets its changes in the order of the options here, and an empty string "
          "gets none.");
}

using Change = std::function<Column(const Column&)>;

Change by_function(std::string_view name, const Scope& scope) {
  const Field text[] = {{}};
  const expr::Function& function =
      *std::ranges::find(expr::functions(), name, &expr::Function::name);
  const expr::Kernel kernel =
      function.bind({text, Type::String, scope.conventions(), scope.variables()});
  return [kernel](const Column& texts) {
    const Column changed = kernel.run({&texts, 1});
    ColumnBuilder out(Type::String, texts.size());
    for (size_t row = 0; row < texts.size(); ++row)
      out.append(texts.text(row).empty() ? texts : changed, row);
    return out.finish();
  };
}

Change trimming(Trim trim) {
  return [trim](const Column& texts) {
    return with_texts_changed(texts, [trim](std::string_view text, ColumnBuilder& out) {
      out.append_text(trimmed(text, trim));
    });
  };
}

/// A filler of several characters lines up with the text, so it is cut at the far side.
Change padding(Side side, const std::u16string& filler, size_t length) {
  std::u16string fill;
  while (fill.size() < length) fill += filler;
  return [side, fill, length](const Column& texts) {
    return with_texts_changed(texts, [&](std::string_view text, ColumnBuilder& out) {
      const size_t missing = length - std::min(length, java_length(text));
      const std::string pad = to_utf8(std::u16string_view(fill).substr(
          side == Side::Left ? fill.size() - missing : 0, missing));
      out.characters().append(side == Side::Left ? pad : text);
      out.append_text(side == Side::Left ? text : pad);
    });
  };
}

Change removing(std::string_view unwanted) {
  return [unwanted](const Column& texts) {
    return with_texts_changed(texts, [unwanted](std::string_view text, ColumnBuilder& out) {
      for (const char byte : text) {
        if (byte != unwanted.front() && byte != unwanted.back()) out.characters().append(byte);
      }
      out.end_text();
    });
  };
}

int padded_length(const Rule& rule, const Scope& scope) {
  if (rule.pad == Side::None) {
    if (rule.pad_to.empty() || scope.conventions().kettle) return 0;
    throw Error("bad_option", "\"pad_to\" needs \"pad\"")
        .field(rule.field)
        .help("add `pad: left` or `pad: right`");
  }
  const int64_t length = whole_number(rule.pad_to, 0, "the length to pad to", scope);
  if (length > kLongestPadding) {
    throw Error("bad_option", "a text cannot be padded to more than {}",
                counted(kLongestPadding, "character"));
  }
  return static_cast<int>(std::max<int64_t>(length, 0));
}

std::vector<Change> changes_of(const Rule& rule, int length, const Scope& scope) {
  std::vector<Change> changes;
  if (rule.trim != Trim::None) changes.push_back(trimming(rule.trim));
  if (rule.letter_case != Case::None)
    changes.push_back(by_function(rule.letter_case == Case::Lower ? "lower" : "upper", scope));
  const std::u16string filler = to_utf16(scope.resolve(rule.pad_with));
  if (length > 0 && !filler.empty()) changes.push_back(padding(rule.pad, filler, length));
  if (rule.capitalize) changes.push_back(by_function("capitalize", scope));
  if (rule.escape != Escape::None)
    changes.push_back(by_function(kEscapes[static_cast<int>(rule.escape)].yaml, scope));
  if (rule.digits != DigitRule::None)
    changes.push_back(
        by_function(rule.digits == DigitRule::Keep ? "keep_digits" : "remove_digits", scope));
  if (rule.remove != Unwanted::None)
    changes.push_back(removing(kUnwantedBytes[static_cast<int>(rule.remove)]));
  return changes;
}

Bound bind(const CleanTextOptions& options, BindContext& context) {
  const bool kettle = context.conventions().kettle;
  Edits edits(context);
  for (const Rule& rule : options.rules) {
    const TextSource source = edits.string(rule.field);
    const size_t target = edits.add_or_overwrite(context.resolve(rule.as), source, 100);
    const int length = padded_length(rule, context);
    if (Field field = edits.fields()[target];
        kettle && target == source.index && rule.pad != Side::None) {
      field.format.length = std::max(field.format.length, length);
      edits.overwrite(target, field);
    }
    edits.then([=, changes = changes_of(rule, length, context)](Draft& draft) {
      // Of two rules for one field, Kettle's second does not see what the first did.
      Column texts = kettle ? source.original(draft) : source.current(draft);
      for (const Change& change : changes) texts = change(texts);
      draft.set(target, texts);
    });
  }
  return edits.finish("StringOperations001");
}

void describe(StepSpec<CleanTextOptions>& step) {
  step.name = "clean_text";
  step.kettle = "StringOperations";
  step.family = "Fields";
  step.summary = "Trims, pads, escapes or changes the case of Strings.";
  step.example =
      "- clean_text:\n    - {field: email, trim: both, case: lower}\n"
      "    - {field: zip, pad: left, pad_with: '0', pad_to: 5}";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
