#include "db/rows/upsert.h"

#include <algorithm>

#include "options/injection_keys.h"
#include "sdk/row_writer.h"
#include "steps/database/table_options.h"

namespace decant {
namespace {

struct UpsertStepOptions {
  TableOptions target;
  std::vector<KeyOptions> keys;
  std::vector<ColumnOptions> fields;
  bool insert_only = false;
  Text commit_size = "100";
};

void declare_upsert_key(KeyOptions& key, Options& options) {
  declare_key(key, options);
  name_injection_keys(
      options, {{"column", "KEY_LOOKUP"}, {"field", "KEY_STREAM"}, {"upper_field", "KEY_STREAM2"}});
}

void declare_column(ColumnOptions& column, Options& options) {
  declare_updated_column(column, options);
  name_injection_keys(
      options,
      {{"column", "UPDATE_LOOKUP"}, {"field", "UPDATE_STREAM"}, {"update", "UPDATE_FLAG"}});
}

void declare(UpsertStepOptions& upsert, Options& options) {
  declare_table(upsert.target, options, "lookup/table", "lookup/schema");
  options.list(upsert.keys, "keys", declare_upsert_key)
      .xml("lookup/key")
      .required()
      .help("How a row is found in the table. No unique index is needed, but an index helps.");
  options.list(upsert.fields, "fields", declare_column)
      .xml("lookup/value")
      .help(
          "The columns to write; by default one for each field. New rows get their keys too, "
          "except with Kettle's behaviour, where only these are written.");
  options.flag(upsert.insert_only, "insert_only")
      .xml("update_bypassed")
      .help("Leaves the rows that are there as they are.");
  declare_commit_size(upsert.commit_size, options).absent("0").injected("COMMIT_SIZE");
  name_injection_keys(
      options, {{"table", "TABLE_NAME"}, {"schema", "SCHEMA_NAME"}, {"insert_only", "DO_NOT"}});
}

std::vector<db::UpsertField> bind_fields(const UpsertStepOptions& options,
                                         const std::vector<db::Key>& keys,
                                         const BindContext& context) {
  const Schema& input = *context.input();
  std::vector<db::UpsertField> fields;
  for (const ColumnOptions& each : options.fields) {
    const size_t field = each.field_in(input);
    fields.push_back({each.column, field, each.update && !options.insert_only});
  }
  if (context.conventions().kettle) return fields;
  const auto add = [&](const std::string& column, size_t field, bool update) {
    const auto same = [&](const auto& each) { return equals_ignoring_case(each.column, column); };
    if (std::ranges::none_of(fields, same)) fields.push_back({column, field, update});
  };
  std::vector<bool> is_key(input.size(), false);
  for (const db::Key& key : keys) {
    if (key.test != db::KeyTest::Equal && key.test != db::KeyTest::EqualOrBothNull) continue;
    add(key.column, key.field, false);
    is_key[key.field] = true;
  }
  for (size_t field = 0; options.fields.empty() && field < input.size(); ++field) {
    if (!is_key[field]) add(input[field].name, field, !options.insert_only);
  }
  return fields;
}

class UpsertWriter : public RowWriter {
 public:
  UpsertWriter(Turn& turn, const db::UpsertOptions& options, const SchemaPtr& input,
               const Conventions& conventions, const Log& log)
      : upsert_(turn.database(), turn.table(), options, input, conventions, log) {}

  Written write(Turn& /*turn*/, const Batch& batch) override {
    db::Upserted done = upsert_.write(batch);
    for (Rejection& rejection : done.rejections) rejection.code = "ISU001";
    return {
        batch,
        std::move(done.rejections),
        {.input = batch.rows(), .output = done.counts.inserted, .updated = done.counts.updated}};
  }

 private:
  db::Upsert upsert_;
};

Bound bind(const UpsertStepOptions& options, BindContext& context) {
  check_table_and_keys(options.target, options.keys.size());
  if (options.fields.empty() && context.conventions().kettle) {
    throw Error("missing_option", "the step has no fields to write").help("list the columns");
  }
  db::UpsertOptions upsert{.reject_rows = context.has_error_hop()};
  if (!context.input_was_empty()) {
    upsert.keys = bind_keys(options.keys, *context.input());
    upsert.fields = bind_fields(options, upsert.keys, context);
  }
  const auto make_writer = [upsert, input = context.input(), conventions = context.conventions(),
                            log = context.log()](Turn& turn) {
    return std::make_unique<UpsertWriter>(turn, upsert, input, conventions, log);
  };
  // In Kettle, a commit size of 0 commits each row.
  const int64_t commit_size = context.resolve_integer(options.commit_size, 0, "the commit size");
  return write_rows(context.input(),
                    {make_writer, std::max<int64_t>(commit_size, 1), db::Upsert::kBestRows});
}

std::vector<DatabaseUse> uses(const UpsertStepOptions& options, const Scope& scope) {
  return {options.target.use(DatabaseUse::Kind::Write, scope)};
}

void describe(StepSpec<UpsertStepOptions>& step) {
  step.name = "upsert";
  step.kettle = "InsertUpdate";
  step.family = "Databases";
  step.summary = "Inserts the rows whose keys a table lacks, and updates those that differ.";
  step.example = "- upsert: {connection: dw, table: customers, keys: id}";
  step.side_effects = true;
  step.rehearses = true;
  step.implement(declare, bind);
  step.uses_databases(uses);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
