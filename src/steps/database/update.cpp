#include "options/injection_keys.h"
#include "steps/database/table_changes.h"
#include "steps/database/table_options.h"
#include "steps/rows/new_fields.h"

namespace decant {
namespace {

struct UpdateOptions {
  TableOptions target;
  std::vector<KeyOptions> keys;
  std::vector<ColumnOptions> fields;
  bool ignore_missing = false;
  std::string found_field;
  bool skip_lookup = false;
  Text commit_size = "100";
};

void declare_update_key(KeyOptions& key, Options& options) {
  declare_key(key, options);
  name_injection_keys(options, {{"column", "KEY_LOOKUP"},
                                {"field", "KEY_STREAM"},
                                {"test", "KEY_CONDITION"},
                                {"upper_field", "KEY_STREAM2"}});
}

void declare_column(ColumnOptions& column, Options& options) {
  declare_written_column(column, options);
  name_injection_keys(options, {{"column", "UPDATE_LOOKUP"}, {"field", "UPDATE_STREAM"}});
}

void declare(UpdateOptions& update, Options& options) {
  declare_table(update.target, options, "lookup/table", "lookup/schema");
  options.list(update.keys, "keys", declare_update_key)
      .xml("lookup/key")
      .required()
      .help("How a row is found in the table.");
  options.list(update.fields, "fields", declare_column)
      .xml("lookup/value")
      .help("The columns to set; by default one for each field that is not a key.");
  options.flag(update.ignore_missing, "ignore_missing")
      .xml("error_ignored")
      .injected("IGNORE_LOOKUP_FAILURE")
      .help("Passes on a row whose keys find nothing. Otherwise it is rejected.");
  options.text(update.found_field, "found_field")
      .xml("ignore_flag_field")
      .injected("FLAG_FIELD")
      .help("A new Boolean field that says whether the keys found a row.");
  options.flag(update.skip_lookup, "skip_lookup")
      .injected("SKIP_LOOKUP")
      .help("Updates without looking first, so it notices neither a missing nor an equal row.");
  declare_commit_size(update.commit_size, options).absent("0").injected("COMMIT_SIZE");
  name_injection_keys(
      options,
      {{"table", "TABLE_NAME"}, {"schema", "SCHEMA_NAME"}, {"connection", "CONNECTIONNAME"}});
  options.passes_over("use_batch");
}

std::vector<db::UpsertField> bind_fields(const UpdateOptions& options,
                                         const std::vector<db::Key>& keys,
                                         const BindContext& context) {
  const Schema& input = *context.input();
  std::vector<db::UpsertField> fields;
  fields.reserve(options.fields.size());
  for (const ColumnOptions& each : options.fields) {
    fields.push_back({each.column, each.field_in(input)});
  }
  const bool takes_all = fields.empty() && !context.conventions().kettle;
  for (size_t field = 0; takes_all && field < input.size(); ++field) {
    if (!is_key_field(keys, field)) fields.push_back({input[field].name, field});
  }
  if (fields.empty()) {
    throw Error("missing_option", "the step has no fields to write").help("list the columns");
  }
  return fields;
}

Bound bind(const UpdateOptions& options, BindContext& context) {
  check_table_and_keys(options.target, options.keys.size());
  ChangePlan plan{.setting = WriterSetting(context),
                  .error_code = "UPD001",
                  .looks = !options.skip_lookup,
                  .ignores_missing = options.ignore_missing,
                  .tells_found = !options.found_field.empty()};
  if (plan.tells_found) {
    Schema output = *context.input();
    output.add(new_field(options.found_field, Type::Boolean, context));
    plan.output = share(std::move(output));
  }
  if (!context.input_was_empty()) {
    plan.keys = bind_keys(options.keys, *context.input());
    plan.fields = bind_fields(options, plan.keys, context);
  }
  const auto make = [plan](Turn& turn) { return make_table_changes(turn, turn.table(), plan); };
  return write_rows(plan.output, keyed_write_plan(make, options.commit_size, context));
}

std::vector<DatabaseUse> uses(const UpdateOptions& options, const Scope& scope) {
  return {options.target.use(DatabaseUse::Kind::Write, scope)};
}

void describe(StepSpec<UpdateOptions>& step) {
  step.name = "update";
  step.kettle = "Update";
  step.family = "Databases";
  step.summary = "Updates the rows of a table that each row's keys find, where they differ.";
  step.example = "- update: {connection: dw, table: customers, keys: id, fields: [name, city]}";
  step.side_effects = true;
  step.rehearses = true;
  step.implement(declare, bind);
  step.uses_databases(uses);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
