#include <algorithm>

#include "graph/transformation.h"
#include "options/field_options.h"
#include "sdk/step.h"
#include "spill/key_table.h"
#include "steps/rows/keys.h"
#include "values/conversion.h"

namespace decant {
namespace {

struct Case {
  std::string value;
  std::string to;
};

struct SwitchOptions {
  std::string field;
  std::vector<Case> cases;
  std::string otherwise;
  bool contains = false;
  TypeOrNone type = TypeOrNone::None;
  Format format;
};

void declare_case(Case& each, Options& options) {
  options.text(each.value, "value")
      .injected("SWITCH_CASE_TARGET.CASE_VALUE")
      .help("Left out, it stands for NULL and the empty text.");
  options.text(each.to, "to")
      .xml("target_step")
      .role(Role::TargetStep)
      .required()
      .injected("SWITCH_CASE_TARGET.CASE_TARGET_STEP_NAME")
      .help("The step that gets the rows with that value.");
}

void declare(SwitchOptions& values, Options& options) {
  options.input_field(values.field, "field")
      .xml("fieldname")
      .required()
      .injected("FIELD_NAME")
      .help("The field that decides.");
  options.list(values.cases, "cases", declare_case)
      .xml("cases/case")
      .help("A value that is listed twice goes to both steps.");
  options.text(values.otherwise, "else")
      .xml("default_target_step")
      .role(Role::TargetStep)
      .injected("DEFAULT_TARGET_STEP_NAME")
      .help(
          "The step that gets the other rows. By default the next steps do, but with Kettle's "
          "behaviour they are dropped.");
  options.flag(values.contains, "contains")
      .xml("use_contains")
      .injected("CONTAINS")
      .help("Takes the first value that is a part of the field's text.");
  options.choice(values.type, "type", kTypeOrNoneChoices)
      .xml("case_value_type")
      .injected("VALUE_TYPE")
      .help("The type in which they are compared; by default the field's.");
  options.text(values.format.mask, "format")
      .xml("case_value_format")
      .injected("VALUE_FORMAT")
      .help("The Java number or date pattern in which the values are written.");
  options.text(values.format.decimal, "decimal")
      .xml("case_value_decimal")
      .injected("VALUE_DECIMAL")
      .help("Their decimal symbol.");
  options.text(values.format.grouping, "grouping")
      .xml("case_value_group")
      .injected("VALUE_GROUP")
      .help("Their symbol between thousands.");
}

Type compared_type(const SwitchOptions& options, const Field& field,
                   const Conventions& conventions) {
  if (options.contains) return Type::String;
  return type_or(options.type, conventions.kettle ? Type::String : field.type);
}

/// Kettle fails at the first row when a case leads nowhere.
void require_step(const Case& each, const BindContext& context) {
  const auto& steps = static_cast<const graph::Transformation&>(context.document()).steps;
  const auto is_it = [&](const graph::Step& step) {
    return equals_ignoring_case(step.name, each.to);
  };
  if (context.input_was_empty() || std::ranges::any_of(steps, is_it)) return;
  throw Error("unknown_step", "the case {} leads to no step", quoted_value(each.value))
      .help("choose its target, or remove it");
}

class Switch {
 public:
  Switch(const SwitchOptions& options, const BindContext& context)
      : index_(context.input()->index(options.field)),
        contains_(options.contains),
        compared_{.type = compared_type(options, (*context.input())[index_], context.conventions()),
                  .format = options.format},
        converter_((*context.input())[index_], compared_.type, context.conventions()),
        encoder_(exact_key_encoder({compared_}, context.conventions())) {
    for (const Case& each : options.cases) add_case(each, context);
    if (!options.otherwise.empty() || !context.conventions().kettle)
      add_target(options.otherwise, others_);
    if (nulls_.empty()) nulls_ = others_;
    empty_is_null_ = context.conventions().empty_is_null || !context.conventions().kettle;
  }

  void route(const Batch& batch, Output& output) const {
    const Column values = converted(batch);
    const Rows found =
        contains_ ? find_parts(values) : table_.find(encoder_.encode({&values, 1}, values.size()));
    std::vector<TargetRows> routes = routes_;
    for (size_t row = 0; row < found.size(); ++row) {
      const bool is_null =
          values.is_null(row) ||
          (empty_is_null_ && values.type() == Type::String && values.text(row).empty());
      const Rows& targets =
          is_null ? nulls_ : (found[row] == kNoRow ? others_ : targets_[found[row]]);
      for (const size_t target : targets) routes[target].rows.push_back(row);
    }
    output.emit_routed(batch, routes);
  }

 private:
  void add_case(const Case& each, const BindContext& context) {
    require_step(each, context);
    const bool kettle = context.conventions().kettle;
    const std::string text = kettle ? each.value : context.resolve(each.value);
    // Kettle takes blanks for nothing.
    if (kettle ? text.find_first_not_of(' ') == std::string::npos : text.empty())
      return add_target(each.to, nulls_);
    const Column value =
        Column::repeat(TextParser(compared_, context.conventions()).parse(text), 1);
    const size_t number = table_.insert(encoder_.encode({&value, 1}, 1)).front();
    if (number == targets_.size()) {
      targets_.emplace_back();
      texts_.push_back(text);
    }
    add_target(each.to, targets_[number]);
  }

  void add_target(const std::string& step, Rows& targets) {
    const auto is_it = [&](const TargetRows& route) {
      return equals_ignoring_case(route.step, step);
    };
    const size_t place = std::ranges::find_if(routes_, is_it) - routes_.begin();
    if (place == routes_.size()) routes_.push_back({step});
    if (std::ranges::find(targets, place) == targets.end()) targets.push_back(place);
  }

  Column converted(const Batch& batch) const {
    try {
      return converter_.convert(batch.column(index_));
    } catch (Error& error) {
      error.field(batch.field(index_).name);
      throw;
    }
  }

  Rows find_parts(const Column& values) const {
    Rows found(values.size(), kNoRow);
    for (size_t row = 0; row < found.size(); ++row) {
      for (size_t number = 0; number < texts_.size() && found[row] == kNoRow; ++number) {
        if (values.text(row).find(texts_[number]) != std::string_view::npos) found[row] = number;
      }
    }
    return found;
  }

  size_t index_;
  bool contains_;
  bool empty_is_null_ = true;
  Field compared_;
  Converter converter_;
  KeyEncoder encoder_;
  KeyTable table_;
  /// By a value's number in the table: its text, and its places among the routes.
  std::vector<std::string> texts_;
  std::vector<Rows> targets_;
  Rows nulls_;
  Rows others_;
  std::vector<TargetRows> routes_;
};

Bound bind(const SwitchOptions& options, BindContext& context) {
  const auto cases = std::make_shared<const Switch>(options, context);
  return map_batches(context.input(),
                     [cases](const Batch& batch, Output& output) { cases->route(batch, output); });
}

void describe(StepSpec<SwitchOptions>& step) {
  step.name = "switch";
  step.kettle = "SwitchCase";
  step.family = "Flow";
  step.summary = "Sends each row to the step that its value in one field chooses.";
  step.example =
      "- switch:\n"
      "    field: country\n"
      "    cases: [{value: FR, to: france}, {value: DE, to: germany}]\n"
      "    else: others";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
