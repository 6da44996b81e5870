#include "files/regex.h"
#include "steps/fields/edits.h"

namespace decant {
namespace {

struct Rule {
  std::string field;
  Text find;
  Text with;
  std::string with_field;
  bool with_nothing = false;
  Text as;
  bool regex = false;
  bool whole_word = false;
  bool case_sensitive = true;
  bool unicode = true;
};

struct ReplaceOptions {
  std::vector<Rule> rules;
};

void declare_rule(Rule& rule, Options& options) {
  options.input_field(rule.field, "field")
      .xml("in_stream_name")
      .injected("FIELD_IN_STREAM")
      .required()
      .help("The String to search.");
  options.text(rule.find, "find")
      .xml("replace_string")
      .injected("REPLACE_STRING")
      .required()
      .help("What to look for.");
  options.text(rule.with, "with")
      .xml("replace_by_string")
      .injected("REPLACE_BY")
      .help(
          "What to put there. With `regex`, and always with Kettle's behaviour, $1 stands for a "
          "group and a backslash quotes.");
  options.input_field(rule.with_field, "with_field")
      .xml("replace_field_by_string")
      .injected("REPLACE_WITH_FIELD")
      .help(
          "A field that says what to put there. Where it is NULL, a value that matches as a whole "
          "becomes NULL.");
  options.flag(rule.with_nothing, "remove")
      .xml("set_empty_string")
      .injected("EMPTY_STRING")
      .help("Puts nothing there, whatever those two say.");
  options.text(rule.as, "as")
      .xml("out_stream_name")
      .injected("FIELD_OUT_STREAM")
      .help("A new field for the result. By default, the field itself changes.");
  options.flag(rule.regex, "regex")
      .xml("use_regex")
      .injected("USE_REGEX")
      .help("`find` is a Java regular expression.");
  options.flag(rule.whole_word, "whole_word")
      .injected("REPLACE_WHOLE_WORD")
      .help("Finds whole words only.");
  options.flag(rule.case_sensitive, "case_sensitive")
      .injected("CASE_SENSITIVE")
      .help("Tells capitals from small letters.");
  options.flag(rule.unicode, "unicode")
      .xml("is_unicode")
      .injected("IS_UNICODE")
      .help("Letter case, \\w and \\d cover more than ASCII.");
}

void declare(ReplaceOptions& values, Options& options) {
  options.list(values.rules, "fields", declare_rule)
      .xml("fields/field")
      .help("The replacements, in order.");
}

files::Regex pattern_of(const Rule& rule, const Scope& scope) {
  std::string pattern = scope.resolve(rule.find);
  if (pattern.empty() && !scope.conventions().kettle) {
    throw Error("missing_option", "\"find\" is empty").field(rule.field);
  }
  // Kettle does not group it, so in `cat|dog` each word gets only one boundary.
  if (rule.whole_word && rule.regex && !scope.conventions().kettle) pattern = "(?:" + pattern + ")";
  if (rule.whole_word) pattern = "\\b" + (rule.regex ? pattern : "\\Q" + pattern + "\\E") + "\\b";
  return files::Regex(pattern, {.literal = !rule.regex && !rule.whole_word,
                                .ignore_case = !rule.case_sensitive,
                                .unicode_classes = rule.unicode});
}

struct Replacer {
  TextSource source;
  files::Regex pattern;
  std::string replacement;
  std::optional<TextSource> replacement_field;
  bool is_plain = false;  ///< The replacement names no groups.
  size_t target = 0;

  void append(std::string_view text, std::string_view with, ColumnBuilder& out) const {
    if (is_plain && with.find_first_of("\\$") != std::string::npos) {
      pattern.replace(text, files::Regex::quote_replacement(with), out.characters());
    } else {
      pattern.replace(text, with, out.characters());
    }
    out.end_text();
  }

  void operator()(Draft& draft) const {
    const Column texts = source.current(draft);
    const Column with = replacement_field ? replacement_field->current(draft) : Column();
    ColumnBuilder out(Type::String, texts.size());
    out.characters().room(texts.all_text().size());
    for (size_t row = 0; row < texts.size(); ++row) {
      const size_t start = out.characters().size();
      try {
        if (!texts.is_null(row) && !with.is_null(row)) {
          append(texts.text(row), replacement_field ? with.text(row) : replacement, out);
        } else if (texts.is_null(row) || pattern.matches(texts.text(row))) {
          out.append_null();
        } else {
          out.append(texts, row);
        }
      } catch (const Error& error) {
        draft.reject(row, error, source.name);
        out.characters().truncate(start);
        out.append_null();
      }
    }
    draft.set(target, out.finish());
  }
};

Bound bind(const ReplaceOptions& options, BindContext& context) {
  Edits edits(context);
  for (const Rule& rule : options.rules) {
    Replacer replacer{edits.string(rule.field), pattern_of(rule, context)};
    if (!rule.with_nothing) {
      replacer.replacement = context.resolve(rule.with);
      if (!rule.with_field.empty()) replacer.replacement_field = edits.text(rule.with_field);
    }
    replacer.is_plain = !rule.regex && !context.conventions().kettle;
    replacer.target = edits.add_or_overwrite(context.resolve(rule.as), replacer.source);
    edits.then(std::move(replacer));
  }
  return edits.finish("ReplaceString001");
}

std::vector<Call> check(const ReplaceOptions& options, const Scope& scope) {
  for (const Rule& rule : options.rules) pattern_of(rule, scope);
  return {};
}

void describe(StepSpec<ReplaceOptions>& step) {
  step.name = "replace";
  step.kettle = "ReplaceString";
  step.family = "Fields";
  step.summary = "Replaces a text, or what a regular expression matches, within Strings.";
  step.example =
      "- replace:\n    - {field: street, find: Str., with: Street}\n"
      "    - {field: phone, find: '\\D', regex: true, as: digits}";
  step.row_wise = true;
  step.checked_by(check);
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
