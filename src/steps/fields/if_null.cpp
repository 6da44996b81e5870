#include <algorithm>

#include "options/field_options.h"
#include "steps/fields/replacement.h"
#include "values/comparison.h"

namespace decant {
namespace {

struct FieldRule {
  std::string name;
  ReplacementOptions with;
};

struct TypeRule {
  TypeOrNone type = TypeOrNone::String;
  ReplacementOptions with;
};

struct IfNullOptions {
  std::vector<FieldRule> fields;
  std::vector<TypeRule> types;
  ReplacementOptions all;
  std::string apply_to;

  std::string implied() const {
    if (!fields.empty()) return "fields";
    return types.empty() ? "all" : "types";
  }
  std::string chosen() const { return apply_to.empty() ? implied() : apply_to; }
};

constexpr std::string_view kMaskHelp =
    "The pattern that the value is read by. By default, the field's.";
constexpr std::string_view kEmptyHelp = "The empty string in place of the value.";

void declare_field(FieldRule& rule, Options& options) {
  options.input_field(rule.name, "name").injected("FIELD_NAME").required().help("The field.");
  options.text(rule.with.value, "value").injected("REPLACE_VALUE").help("What its NULLs become.");
  options.text(rule.with.mask, "format").xml("mask").injected("REPLACE_MASK").help(kMaskHelp);
  options.flag(rule.with.empty_string, "empty_string")
      .xml("set_empty_string")
      .injected("SET_EMPTY_STRING")
      .help(kEmptyHelp);
}

void declare_type(TypeRule& rule, Options& options) {
  options.choice(rule.type, "type", kTypeOrNoneChoices)
      .xml("name")
      .absent("None")
      .injected("TYPE_NAME")
      .required()
      .help("The type.");
  options.text(rule.with.value, "value")
      .injected("TYPE_REPLACE_VALUE")
      .help("What its NULLs become.");
  options.text(rule.with.mask, "format").xml("mask").injected("TYPE_REPLACE_MASK").help(kMaskHelp);
  options.flag(rule.with.empty_string, "empty_string")
      .xml("set_type_empty_string")
      .injected("SET_TYPE_EMPTY_STRING")
      .help(kEmptyHelp);
}

/// Kettle keeps all three kinds of rule, and two flags that say which is in use.
CustomOption rules_in_use(IfNullOptions& values) {
  const auto read = [&values](const Node& node, Syntax syntax) {
    if (syntax == Syntax::Kettle) {
      values.apply_to = node.flag_at("selectValuesType") ? "types" : "all";
      if (node.flag_at("selectFields")) values.apply_to = "fields";
    } else if (node.text == "fields" || node.text == "types" || node.text == "all") {
      values.apply_to = node.text;
    } else {
      throw Error("bad_option", "\"apply_to\" takes fields, types or all");
    }
  };
  const auto write = [&values](Node& node, Syntax syntax) {
    if (syntax == Syntax::Kettle) {
      node.add_at("selectFields", values.chosen() == "fields" ? "Y" : "N");
      node.add_at("selectValuesType", values.chosen() == "types" ? "Y" : "N");
    } else if (values.chosen() != values.implied()) {
      node.kind = Node::Kind::Scalar;
      node.text = values.apply_to;
    }
  };
  return {read, write, R"({"enum":["fields","types","all"]})"};
}

void declare(IfNullOptions& values, Options& options) {
  options.list(values.fields, "fields", declare_field)
      .xml("fields/field")
      .help("A value for each of some fields.");
  options.list(values.types, "types", declare_type)
      .xml("valuetypes/valuetype")
      .help("A value for all fields of a type.");
  options.text(values.all.value, "value")
      .xml("replaceAllByValue")
      .injected("REPLACE_ALL_BY_VALUE")
      .help("A value for all fields.");
  options.text(values.all.mask, "format")
      .xml("replaceAllMask")
      .injected("REPLACE_ALL_MASK")
      .help("The pattern that dates read that value by.");
  options.flag(values.all.empty_string, "empty_string")
      .xml("setEmptyStringAll")
      .injected("SET_EMPTY_STRING_ALL")
      .help(kEmptyHelp);
  options.custom("apply_to", rules_in_use(values))
      .xml("")
      .help(
          "Which of these counts: `fields`, `types` or `all`. By default, the first that is "
          "given.");
  options.passes_over("selectFields|selectValuesType");
}

void fill(size_t index, const ReplacementOptions& with, Edits& edits, const Scope& scope) {
  const Replacement replacement(with, edits.fields()[edits.overwrite(index)], scope);
  edits.then([index, replacement, conventions = scope.conventions()](Draft& draft) {
    const Column column = draft.column(index);
    size_t first = 0;
    while (first < column.size() && !counts_as_null(column, first, conventions)) ++first;
    if (first == column.size()) return draft.set(index, column);
    ColumnBuilder out(column.type(), column.size());
    for (size_t row = 0; row < column.size(); ++row) {
      if (counts_as_null(column, row, conventions)) {
        replacement.append_to(out, draft);
      } else {
        out.append(column, row);
      }
    }
    draft.set(index, out.finish());
  });
}

std::optional<ReplacementOptions> rule_for(Type type, const IfNullOptions& options) {
  if (options.chosen() == "types") {
    const auto last = std::ranges::find(options.types.rbegin(), options.types.rend(),
                                        static_cast<TypeOrNone>(type), &TypeRule::type);
    return last == options.types.rend() ? std::nullopt : std::optional(last->with);
  }
  if (is_temporal(type)) return ReplacementOptions{options.all.value, options.all.mask};
  return ReplacementOptions{options.all.value, "", options.all.empty_string};
}

Bound bind(const IfNullOptions& options, BindContext& context) {
  const Schema& input = *context.input();
  if (!context.conventions().kettle && options.apply_to.empty() &&
      int{!options.fields.empty()} + int{!options.types.empty()} + int{!options.all.value.empty()} >
          1) {
    throw Error("bad_option", "only one of \"fields\", \"types\" and \"value\" can apply")
        .help("use a step for each");
  }
  Edits edits(context);
  if (options.chosen() == "fields") {
    for (const FieldRule& rule : options.fields)
      fill(input.index(rule.name), rule.with, edits, context);
  } else {
    for (size_t i = 0; i < input.size(); ++i) {
      if (const auto with = rule_for(input[i].type, options)) fill(i, *with, edits, context);
    }
  }
  return edits.finish("IFNULL001");
}

void describe(StepSpec<IfNullOptions>& step) {
  step.name = "if_null";
  step.kettle = "IfNull";
  step.family = "Fields";
  step.summary = "Puts a value in place of NULL: in some fields, in those of a type, or in all.";
  step.example =
      "- if_null:\n    - {name: country, value: unknown}\n    - {name: quantity, value: 0}";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
