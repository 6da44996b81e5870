#include "options/injection_keys.h"
#include "steps/database/table_changes.h"
#include "steps/database/table_options.h"

namespace decant {
namespace {

struct DeleteOptions {
  TableOptions target;
  std::vector<KeyOptions> keys;
  Text commit_size = "100";
};

void declare_delete_key(KeyOptions& key, Options& options) {
  declare_key(key, options);
  name_injection_keys(options, {{"column", "TABLE_NAME_FIELD"},
                                {"field", "STREAM_FIELDNAME_1"},
                                {"test", "COMPARATOR"},
                                {"upper_field", "STREAM_FIELDNAME_2"}});
}

void declare(DeleteOptions& deletion, Options& options) {
  declare_table(deletion.target, options, "lookup/table", "lookup/schema");
  options.list(deletion.keys, "keys", declare_delete_key)
      .xml("lookup/key")
      .required()
      .help("How the rows to delete are found.");
  declare_commit_size(deletion.commit_size, options).absent("0").injected("COMMIT_SIZE");
  name_injection_keys(
      options,
      {{"table", "TARGET_TABLE"}, {"schema", "TARGET_SCHEMA"}, {"connection", "CONNECTIONNAME"}});
}

Bound bind(const DeleteOptions& options, BindContext& context) {
  check_table_and_keys(options.target, options.keys.size());
  ChangePlan plan{
      .setting = WriterSetting(context), .error_code = "DEL001", .change = Change::Delete};
  if (!context.input_was_empty()) plan.keys = bind_keys(options.keys, *context.input());
  const auto make = [plan](Turn& turn) { return make_table_changes(turn, turn.table(), plan); };
  return write_rows(plan.output, keyed_write_plan(make, options.commit_size, context));
}

std::vector<DatabaseUse> uses(const DeleteOptions& options, const Scope& scope) {
  return {options.target.use(DatabaseUse::Kind::Write, scope)};
}

void describe(StepSpec<DeleteOptions>& step) {
  step.name = "delete";
  step.kettle = "Delete";
  step.family = "Databases";
  step.summary = "Deletes the rows of a table that each row's keys find.";
  step.example = "- delete: {connection: dw, table: orders, keys: id}";
  step.side_effects = true;
  step.rehearses = true;
  step.implement(declare, bind);
  step.uses_databases(uses);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
