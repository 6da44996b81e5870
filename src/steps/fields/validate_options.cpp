#include "steps/fields/validate_options.h"

#include "options/switched_text.h"
#include "steps/files/text_options.h"

namespace decant {
namespace {

using Rule = ValidateOptions::Rule;

void declare_values(Rule& rule, Options& options) {
  options.text(rule.min, "min").xml("min_value").injected("MIN_VALUE").help("The least value.");
  options.text(rule.max, "max").xml("max_value").injected("MAX_VALUE").help("The greatest value.");
  options.texts(rule.allowed, "allowed").xml("allowed_value/value").help("The only values.");
  options.text(rule.allowed_step, "allowed_step")
      .xml("sourcing_step")
      .role(Role::InfoStep)
      .injected("SOURCING_STEP_NAME")
      .help("A step that gives the only values.");
  options
      .custom("allowed_field",
              switched_text(rule.allowed_field, "is_sourcing_values", "sourcing_field"))
      .xml("")
      .help("The field of that step that holds them.");
  options.choice(rule.type, "type", kTypeOrNoneChoices)
      .xml("data_type")
      .injected("DATA_TYPE")
      .help("The type of `min`, `max` and `allowed`. By default, the field's.");
  options.flag(rule.check_type, "check_type")
      .xml("data_type_verified")
      .injected("DATA_TYPE_VERIFIED")
      .help("The field must have that type.");
  options.text(rule.format.mask, "format")
      .xml("conversion_mask")
      .injected("CONVERSION_MASK")
      .help("The pattern that those values are read by.");
  options.text(rule.format.decimal, "decimal")
      .xml("decimal_symbol")
      .injected("DECIMAL_SYMBOL")
      .help("Their decimal symbol.");
  options.text(rule.format.grouping, "grouping")
      .xml("grouping_symbol")
      .injected("GROUPING_SYMBOL")
      .help("Their symbol between thousands.");
}

void declare_texts(Rule& rule, Options& options) {
  options.text(rule.min_length, "min_length").injected("MIN_LENGTH").help("The fewest characters.");
  options.text(rule.max_length, "max_length").injected("MAX_LENGTH").help("The most characters.");
  options.flag(rule.only_digits, "only_digits")
      .xml("only_numeric_allowed")
      .injected("ONLY_NUMERIC_ALLOWED")
      .help("It must be a number, or text made of digits.");
  options.text(rule.starts_with, "starts_with")
      .xml("start_string")
      .injected("START_STRING")
      .help("What it must start with.");
  options.text(rule.ends_with, "ends_with")
      .xml("end_string")
      .injected("END_STRING")
      .help("What it must end with.");
  options.text(rule.not_starts_with, "not_starts_with")
      .xml("start_string_not_allowed")
      .injected("START_STRING_NOT_ALLOWED")
      .help("What it must not start with.");
  options.text(rule.not_ends_with, "not_ends_with")
      .xml("end_string_not_allowed")
      .injected("END_STRING_NOT_ALLOWED")
      .help("What it must not end with.");
  options.text(rule.matches, "matches")
      .xml("regular_expression")
      .injected("REGULAR_EXPRESSION_EXPECTED")
      .help("A Java regular expression that all of it must match.");
  options.text(rule.not_matches, "not_matches")
      .xml("regular_expression_not_allowed")
      .injected("REGULAR_EXPRESSION_NOT_ALLOWED")
      .help("One that it must not match.");
}

void declare_rule(Rule& rule, Options& options) {
  options.input_field(rule.field, "field")
      .xml("name")
      .injected("FIELD_NAME")
      .required()
      .help("The field to test.");
  options.text(rule.name, "name")
      .xml("validation_name")
      .injected("NAME")
      .help("A name for the rule.");
  options.flag(rule.required, "required")
      .xml("null_allowed")
      .inverted()
      .injected("NULL_ALLOWED")
      .help("It must not be NULL. Otherwise a NULL passes the tests of values.");
  options.flag(rule.only_null, "only_null")
      .xml("only_null_allowed")
      .injected("ONLY_NULL_ALLOWED")
      .help("It must be NULL.");
  declare_values(rule, options);
  declare_texts(rule, options);
  options.text(rule.code, "code")
      .xml("error_code")
      .injected("ERROR_CODE")
      .help("The error code of a row that fails.");
  options.text(rule.message, "message")
      .xml("error_description")
      .injected("ERROR_CODE_DESCRIPTION")
      .help("Its description.");
  options.passes_over("is_sourcing_values|sourcing_field");
  options.after_kettle([&rule](const Node& element) {
    if (!element.flag_at("is_sourcing_values")) rule.allowed_step.clear();
  });
}

}  // namespace

void declare_validate(ValidateOptions& values, Options& options) {
  options.list(values.rules, "rules", declare_rule)
      .xml("validator_field")
      .help("What each field must be like.");
  options.flag(values.all_faults, "all_faults")
      .xml("validate_all")
      .injected("VALIDATE_ALL")
      .help("Rejects a row once for each of its faults, not only for the first.");
  options.flag(values.one_row, "one_row")
      .xml("concat_errors")
      .injected("CONCATENATE_ERRORS")
      .help("Joins a row's faults into one rejection.");
  options.text(values.separator, "separator")
      .xml("concat_separator")
      .injected("CONCATENATION_SEPARATOR")
      .help("What stands between them.");
}

}  // namespace decant
