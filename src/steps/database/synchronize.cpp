#include <map>

#include "options/injection_keys.h"
#include "steps/database/table_changes.h"
#include "steps/database/table_options.h"
#include "values/comparison.h"

namespace decant {
namespace {

struct SynchronizeOptions {
  TableOptions target;
  std::vector<KeyOptions> keys;
  std::vector<ColumnOptions> fields;
  std::string operation_field = "flag";
  Text insert_when = "new";
  Text update_when = "changed";
  Text delete_when = "deleted";
  bool look_up = false;
  bool table_from_field = false;
  std::string table_field;
  Text commit_size = "100";
};

void declare_synchronize_key(KeyOptions& key, Options& options) {
  declare_key(key, options);
  name_injection_keys(options, {{"column", "TABLE_FIELD"},
                                {"field", "STREAM_FIELD1"},
                                {"test", "COMPARATOR"},
                                {"upper_field", "STREAM_FIELD2"}});
}

void declare_column(ColumnOptions& column, Options& options) {
  declare_updated_column(column, options);
  name_injection_keys(
      options, {{"column", "UPDATE_TABLE_FIELD"}, {"field", "STREAM_FIELD"}, {"update", "UPDATE"}});
}

void declare(SynchronizeOptions& sync, Options& options) {
  declare_table(sync.target, options, "lookup/table", "lookup/schema");
  options.list(sync.keys, "keys", declare_synchronize_key)
      .xml("lookup/key")
      .required()
      .help("How a row to update or delete is found.");
  options.list(sync.fields, "fields", declare_column)
      .xml("lookup/value")
      .help("The columns to write, keys too; by default one for each field but the operation's.");
  options.input_field(sync.operation_field, "operation_field")
      .xml("operation_order_field")
      .injected("OPERATION_ORDER_FIELD")
      .help("The field that says what to do. With any but the next three values, nothing is done.");
  options.text(sync.insert_when, "insert_when")
      .xml("order_insert")
      .injected("ORDER_INSERT")
      .help("Its value for a row to insert.");
  options.text(sync.update_when, "update_when")
      .xml("order_update")
      .injected("ORDER_UPDATE")
      .help("Its value for a row to update.");
  options.text(sync.delete_when, "delete_when")
      .xml("order_delete")
      .injected("ORDER_DELETE")
      .help("Its value for a row to delete.");
  options.flag(sync.look_up, "look_up")
      .xml("perform_lookup")
      .injected("PERFORM_LOOKUP")
      .help("Rejects a row that is neither new nor in the table, and updates only what differs.");
  options.flag(sync.table_from_field, "table_from_field")
      .xml("tablename_in_field")
      .injected("TABLE_NAME_IN_FIELD")
      .help("Each row names its table.");
  options.input_field(sync.table_field, "table_field")
      .xml("tablename_field")
      .injected("TABLE_NAME_FIELD")
      .help("The field that does.");
  declare_commit_size(sync.commit_size, options).absent("0").injected("COMMIT_SIZE");
  // The misspelt key is Kettle's.
  name_injection_keys(
      options,
      {{"table", "TABLE_NAME"}, {"schema", "SHEMA_NAME"}, {"connection", "CONNECTION_NAME"}});
  options.passes_over("use_batch");
}

/// Hands each run of rows that name one table to that table's writer.
class ChangesByTable : public RowWriter {
 public:
  ChangesByTable(ChangePlan plan, std::string schema, size_t field)
      : plan_(std::move(plan)), schema_(std::move(schema)), field_(field) {}

  Written write(Turn& turn, const Batch& batch) override {
    const Column names =
        TextPrinter(batch.field(field_), plan_.setting.conventions).print(batch.column(field_));
    Written all{batch};
    for (size_t first = 0, end = 0; first < batch.rows(); first = end) {
      while (end < batch.rows() && names.text(end) == names.text(first)) ++end;
      Written part =
          writer_for(turn, names.text(first)).write(turn, batch.slice(first, end - first));
      all.counts += part.counts;
      for (Rejection& rejection : part.rejections) {
        rejection.row += first;
        all.rejections.push_back(std::move(rejection));
      }
      if (!all.rejections.empty() && !plan_.setting.has_error_hop) break;
    }
    return all;
  }

 private:
  RowWriter& writer_for(Turn& turn, std::string_view name) {
    if (name.empty()) {
      throw Error("bad_value", "a row names no table").field((*plan_.setting.input)[field_].name);
    }
    std::unique_ptr<RowWriter>& writer = writers_[std::string(name)];
    if (!writer) {
      writer = make_table_changes(turn, turn.table(turn.dialect().table(schema_, name)), plan_);
    }
    return *writer;
  }

  ChangePlan plan_;
  std::string schema_;
  size_t field_;
  std::map<std::string, std::unique_ptr<RowWriter>> writers_;
};

void bind_rows(const SynchronizeOptions& options, const BindContext& context, ChangePlan& plan) {
  const Schema& input = *context.input();
  const size_t operation = input.index(options.operation_field);
  plan.keys = bind_keys(options.keys, input);
  for (const ColumnOptions& each : options.fields) {
    plan.fields.push_back({each.column, each.field_in(input), each.update});
  }
  const bool takes_all = options.fields.empty() && !context.conventions().kettle;
  for (size_t field = 0; takes_all && field < input.size(); ++field) {
    if (field == operation || input.find(options.table_field) == field) continue;
    plan.fields.push_back({input[field].name, field, !is_key_field(plan.keys, field)});
  }
  // Where two words are the same, the first counts.
  const std::map<std::string, Change> changes = {
      {context.resolve(options.insert_when), Change::Insert},
      {context.resolve(options.update_when), Change::Update},
      {context.resolve(options.delete_when), Change::Delete}};
  plan.change_of = [operation, changes,
                    printer = TextPrinter(input[operation], context.conventions())](
                       const Batch& rows, size_t row) {
    const Value word = rows.value(row, operation);
    if (word.is_null()) {
      throw Error("bad_value", "the row does not say what to do").field(rows.field(operation).name);
    }
    const std::string text = printer.print(word);
    return !text.empty() && changes.contains(text) ? changes.at(text) : Change::Nothing;
  };
}

Bound bind(const SynchronizeOptions& options, BindContext& context) {
  check_table_and_keys(options.table_from_field ? TableOptions{"?"} : options.target,
                       options.keys.size());
  ChangePlan plan{.setting = WriterSetting(context),
                  .error_code = "SUYNC001",
                  .looks = options.look_up,
                  .leader = db::ChangeTest::Leader::Field};
  std::optional<size_t> table_field;
  if (!context.input_was_empty()) {
    bind_rows(options, context, plan);
    if (options.table_from_field) table_field = context.input()->index(options.table_field);
  }
  const auto make = [plan, table_field, schema = context.resolve(options.target.schema)](
                        Turn& turn) -> std::unique_ptr<RowWriter> {
    if (table_field) return std::make_unique<ChangesByTable>(plan, schema, *table_field);
    return make_table_changes(turn, turn.table(), plan);
  };
  return write_rows(plan.output, keyed_write_plan(make, options.commit_size, context));
}

std::vector<DatabaseUse> uses(const SynchronizeOptions& options, const Scope& scope) {
  DatabaseUse use = options.target.use(DatabaseUse::Kind::Write, scope);
  if (options.table_from_field) use.table.clear();
  return {use};
}

void describe(StepSpec<SynchronizeOptions>& step) {
  step.name = "synchronize";
  step.kettle = "SynchronizeAfterMerge";
  step.family = "Databases";
  step.summary = "Inserts, updates or deletes each row in a table, as one of its fields says.";
  step.example =
      "- synchronize: {connection: dw, table: customers, keys: id, operation_field: flag}";
  step.side_effects = true;
  step.rehearses = true;
  step.implement(declare, bind);
  step.uses_databases(uses);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
