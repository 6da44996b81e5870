#include <map>

#include "sdk/database_link.h"
#include "sdk/step.h"
#include "sdk/transactions.h"
#include "steps/database/table_options.h"
#include "steps/rows/new_fields.h"
#include "values/conversion.h"

namespace decant {
namespace {

struct TableExistsOptions {
  std::string field;
  Text connection;
  Text schema;
  Text result = "exists";
};

void declare(TableExistsOptions& exists, Options& options) {
  options.input_field(exists.field, "field")
      .xml("tablenamefield")
      .required()
      .help("The field that names a table or view.");
  declare_connection(exists.connection, options);
  options.text(exists.schema, "schema").xml("schemaname").role(Role::Schema).help("Its schema.");
  options.text(exists.result, "result").xml("resultfieldname").help("The new Boolean field.");
}

class TableExists : public Step {
 public:
  TableExists(std::string field, SchemaPtr output)
      : field_(std::move(field)), output_(std::move(output)) {}

  void start(StepContext& context) override { link_ = context.transactions().link(context.name()); }

  void consume(const Batch& batch, StepContext& context) override {
    const size_t index = batch.schema()->index(field_);
    const Column found =
        look_for(TextPrinter(batch.field(index), context.conventions()).print(batch.column(index)));
    const bool is_named = output_->size() > batch.schema()->size();
    context.emit(is_named ? batch.extended(output_, {&found, 1}) : batch);
  }

 private:
  Column look_for(const Column& names) {
    const Turn turn(*link_);
    std::map<std::string_view, bool> known = {{"", false}};
    ColumnBuilder found(Type::Boolean, names.size());
    for (size_t row = 0; row < names.size(); ++row) {
      const auto [entry, is_new] = known.emplace(names.text(row), false);
      if (is_new) {
        entry->second =
            db::has_table(turn.database(), turn.dialect().table(link_->use().schema, entry->first));
      }
      found.append_boolean(entry->second);
    }
    return found.finish();
  }

  std::string field_;
  SchemaPtr output_;
  std::unique_ptr<DatabaseLink> link_;
};

Bound bind(const TableExistsOptions& options, BindContext& context) {
  Schema fields = *context.input();
  if (!context.input_was_empty()) fields.index(options.field);
  if (!options.result.empty())
    fields.add(new_field(context.resolve(options.result), Type::Boolean, context));
  const SchemaPtr output = share(std::move(fields));
  return {output, std::make_unique<TableExists>(options.field, output)};
}

std::vector<DatabaseUse> uses(const TableExistsOptions& options, const Scope& scope) {
  return {{.kind = DatabaseUse::Kind::Lookup,
           .connection = options.connection,
           .schema = scope.resolve(options.schema)}};
}

void describe(StepSpec<TableExistsOptions>& step) {
  step.name = "table_exists";
  step.kettle = "TableExists";
  step.family = "Databases";
  step.summary = "Adds a field that says whether the table which a row names is there.";
  step.example = "- table_exists: {connection: dw, field: table}";
  step.row_wise = true;
  step.implement(declare, bind);
  step.uses_databases(uses);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
