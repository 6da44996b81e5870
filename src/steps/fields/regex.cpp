#include "files/regex.h"

#include "steps/fields/text_part.h"
#include "values/comparison.h"
#include "values/unicode.h"

namespace decant {
namespace {

struct RegexOptions {
  std::string field;
  Text pattern;
  Text as;
  std::vector<TextPartOptions> groups;
  bool captures = true;
  bool overwrite = false;
  bool variables = true;
  bool canonical = false;
  files::RegexFlags flags;
};

void declare(RegexOptions& values, Options& options) {
  options.input_field(values.field, "field").xml("matcher").required().help("The field to test.");
  options.text(values.pattern, "pattern")
      .xml("script")
      .role(Role::LongText)
      .required()
      .help("A Java regular expression, which the whole value must match.");
  options.text(values.as, "as")
      .xml("resultfieldname")
      .help("A new Boolean that says whether it does.");
  options.list(values.groups, "groups", declare_text_part)
      .xml("fields/field")
      .help("A new field for each group of the pattern.");
  options.flag(values.captures, "capture")
      .xml("allowcapturegroups")
      .help("Without it, `groups` does not apply.");
  options.flag(values.overwrite, "overwrite")
      .xml("replacefields")
      .help(
          "A field of the same name is set in place, and keeps its value where its group has "
          "none.");
  options.flag(values.variables, "variables")
      .xml("usevar")
      .help("Resolves variables in the pattern.");
  options.flag(values.flags.ignore_case, "ignore_case")
      .xml("caseinsensitive")
      .help("Takes capitals for small letters, in ASCII.");
  options.flag(values.flags.unicode_case, "unicode_case")
      .xml("unicode")
      .help("`ignore_case` covers all letters.");
  options.flag(values.flags.comments, "comments")
      .xml("comment")
      .help("Blanks in the pattern do not count, and # starts a comment.");
  options.flag(values.flags.dot_all, "dot_all").xml("dotall").help("A dot matches a line end too.");
  options.flag(values.flags.multiline, "multiline").help("^ and $ match at each line.");
  options.flag(values.flags.unix_lines, "unix_lines")
      .xml("unix")
      .help("Only a line feed ends a line.");
  options.flag(values.canonical, "canonical")
      .xml("canoneq")
      .help(
          "Java's canonical equivalence. It changes nothing for a pattern in ASCII, and others are "
          "refused.");
}

struct Group {
  size_t number = 0;
  TextPartReader reader;
  size_t target = 0;
  /// What the field held, where it is overwritten.
  std::optional<TextSource> before;
};

struct Matcher {
  TextSource source;
  files::Regex pattern;
  Conventions conventions;
  std::optional<size_t> verdict;
  std::vector<Group> groups;

  bool matches(const Column& texts, size_t row, files::Regex::Groups& found, Draft& draft) const {
    try {
      return groups.empty() ? pattern.matches(texts.text(row))
                            : pattern.matches(texts.text(row), found);
    } catch (const Error& error) {
      draft.reject(row, error, source.name);
      return false;
    }
  }

  void operator()(Draft& draft) const {
    const Column texts = source.original(draft);
    ColumnBuilder verdicts(Type::Boolean, texts.size());
    std::vector<ColumnBuilder> columns;
    std::vector<Column> before;
    for (const Group& group : groups) {
      columns.emplace_back(group.reader.field().type, texts.size());
      before.push_back(group.before ? group.before->original(draft)
                                    : Column::nulls(Type::String, texts.size()));
    }
    files::Regex::Groups found;
    for (size_t row = 0; row < texts.size(); ++row) {
      const bool is_null = counts_as_null(texts, row, conventions);
      const bool matched = !is_null && matches(texts, row, found, draft);
      verdicts.append_boolean(matched);
      for (size_t i = 0; i < groups.size(); ++i) {
        std::optional<std::string_view> text = matched ? found[groups[i].number] : std::nullopt;
        if (!text && !before[i].is_null(row)) text = before[i].text(row);
        // Kettle gives no default where there was nothing to match.
        if (is_null && !text && conventions.kettle) {
          columns[i].append_null();
        } else {
          groups[i].reader.append(text, columns[i], draft);
        }
      }
    }
    for (size_t i = 0; i < groups.size(); ++i) draft.set(groups[i].target, columns[i].finish());
    if (verdict) draft.set(*verdict, verdicts.finish());
  }
};

files::Regex pattern_of(const RegexOptions& options, const Scope& scope) {
  const std::string pattern =
      options.variables ? scope.resolve(options.pattern) : options.pattern.raw;
  if (options.canonical && !is_ascii(pattern)) {
    throw Error(
        "unsupported_option",
        "decant does not support canonical equivalence (<canoneq>) for a pattern beyond ASCII");
  }
  return files::Regex(pattern, options.flags);
}

Bound bind(const RegexOptions& options, BindContext& context) {
  const Schema& input = *context.input();
  const files::Regex pattern = pattern_of(options, context);
  const size_t listed = options.captures ? options.groups.size() : 0;
  if (listed > 0 && listed != pattern.group_count()) {
    throw Error("bad_option", "the pattern has {}, and the step has {} for them",
                counted(pattern.group_count(), "group"), counted(listed, "field"))
        .help("write (?:...) for a group that needs no field");
  }
  if (listed == 0 && options.as.empty() && !context.conventions().kettle) {
    throw Error("missing_option", "the step adds no field").help("set \"as\" or \"groups\"");
  }
  Edits edits(context);
  Matcher matcher{edits.text(options.field), pattern, context.conventions()};
  const auto place = [&](const Field& field) {
    const auto existing = options.overwrite ? edits.fields().find(field.name) : std::nullopt;
    return existing ? edits.overwrite(*existing, field) : edits.add(field);
  };
  if (!options.as.empty())
    matcher.verdict =
        place(make_field(context.resolve(options.as), Type::Boolean, context.conventions()));
  for (size_t i = 0; i < listed; ++i) {
    const std::string& name = options.groups[i].name;
    if (name.empty()) continue;
    Group group{i + 1, TextPartReader(options.groups[i], context)};
    if (options.overwrite && input.find(name)) group.before = edits.text(name);
    group.target = place(group.reader.field());
    matcher.groups.push_back(std::move(group));
  }
  edits.then(std::move(matcher));
  return edits.finish("REGEX001");
}

std::vector<Call> check(const RegexOptions& options, const Scope& scope) {
  pattern_of(options, scope);
  return {};
}

void describe(StepSpec<RegexOptions>& step) {
  step.name = "regex";
  step.kettle = "RegexEval";
  step.family = "Fields";
  step.summary = "Tests a field against a regular expression, and makes fields of its groups.";
  step.example =
      "- regex:\n    field: code\n    pattern: '([A-Z]+)-(\\d+)'\n    groups: [series, {name: "
      "number, type: integer}]";
  step.row_wise = true;
  step.checked_by(check);
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
