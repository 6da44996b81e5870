#include <algorithm>

#include "options/field_options.h"
#include "sdk/step.h"
#include "steps/database/table_options.h"
#include "steps/database/table_search.h"
#include "steps/rows/new_fields.h"

namespace decant {
namespace {

struct Returned {
  std::string column;
  std::string name;
  std::string default_value;
  TypeOrNone type = TypeOrNone::None;

  const std::string& field_name() const { return name.empty() ? column : name; }
};

struct LookupOptions {
  TableOptions source;
  std::vector<KeyOptions> keys;
  std::vector<Returned> fields;
  std::string order_by;
  bool drop_missing = false;
  bool fail_on_several = false;
  bool cache = false;
  int cache_size = 0;
  bool load_all = false;
};

void declare_returned(Returned& field, Options& options) {
  options.text(field.column, "column").xml("name").required().help("The table's column.");
  options.text(field.name, "name")
      .xml("rename")
      .help("The new field; by default the column's name.");
  options.text(field.default_value, "default").help("Its value where no row is found.");
  options.choice(field.type, "type", kTypeOrNoneChoices)
      .absent("None")
      .forgiving()
      .help("A type to convert it to. With Kettle's behaviour it always has the column's type.");
}

void declare(LookupOptions& lookup, Options& options) {
  declare_table(lookup.source, options, "lookup/table", "lookup/schema");
  options.list(lookup.keys, "keys", declare_key)
      .xml("lookup/key")
      .required()
      .help("How a row is found in the table.");
  options.list(lookup.fields, "fields", declare_returned)
      .xml("lookup/value")
      .help("The columns to add to the row.");
  options.text(lookup.order_by, "order_by")
      .xml("lookup/orderby")
      .help("SQL that says which of several rows comes first, and so is taken.");
  options.flag(lookup.drop_missing, "drop_missing")
      .xml("lookup/eat_row_on_failure")
      .help("Drops a row that finds nothing. Else it takes an error hop, or gets the defaults.");
  options.flag(lookup.fail_on_several, "fail_on_several")
      .xml("lookup/fail_on_multiple")
      .help("Rejects a row that finds more than one. It does not apply with `load_all`.");
  options.flag(lookup.cache, "cache").help("Asks for each key once, and remembers the answer.");
  options.number(lookup.cache_size, "cache_size")
      .help("How many keys to remember; 0 for as many as fit in memory.");
  options.flag(lookup.load_all, "load_all")
      .xml("cache_load_all")
      .help(
          "Reads the whole table into memory, where case counts and NULL matches NULL. With "
          "Kettle's behaviour it needs `cache` too.");
}

class LookupTable : public Step {
 public:
  LookupTable(LookupOptions options, SearchPlan plan)
      : options_(std::move(options)), plan_(std::move(plan)) {}

  void consume(const Batch& batch, StepContext& context) override {
    if (!search_) open(context);
    TableSearch::Outcome outcome = search_->search(batch, context);
    for (Rejection& rejection : outcome.rejections) rejection.code = "DBLOOKUPD001";
    std::vector<Column> columns;
    columns.reserve(defaults_.size());
    for (size_t index = 0; index < defaults_.size(); ++index) {
      columns.push_back(filled(index, outcome, context.conventions()));
    }

    Rejections rejections;
    Rows kept;
    auto fault = outcome.rejections.begin();
    for (size_t row = 0; row < batch.rows(); ++row) {
      if (fault != outcome.rejections.end() && fault->row == row) {
        rejections.push_back(std::move(*fault++));
      } else if (outcome.found[row] || !(options_.drop_missing || context.has_error_hop())) {
        kept.push_back(row);
      } else if (!options_.drop_missing) {
        rejections.push_back({.row = row, .message = "No lookup found", .code = "DBL001"});
      }
    }
    context.reject(batch, rejections);
    const Batch output = batch.extended(output_, columns);
    context.emit(kept.size() == batch.rows() ? output : output.take(kept));
  }

 private:
  void open(StepContext& context) {
    search_.emplace(plan_, *context.input(), context);
    const Conventions& conventions = context.conventions();
    Schema output = *context.input();
    for (const Returned& returned : options_.fields) {
      Field field = (*search_->fields())[defaults_.size()];
      // Kettle keeps the type that the step declares only where the column has it too.
      const Type declared = type_or(returned.type, field.type);
      if (returned.type != TypeOrNone::None && (declared == field.type) == conventions.kettle) {
        field = make_field({}, declared, conventions);
      }
      field.name = returned.field_name();
      field.origin = context.name();
      defaults_.push_back(default_of(returned, field.type, conventions));
      output.add(std::move(field));
    }
    output_ = share(std::move(output));
  }

  static Value default_of(const Returned& returned, Type type, const Conventions& conventions) {
    if (returned.default_value.empty()) return Value(type);
    return Converter({.name = returned.field_name()}, type, conventions)
        .convert(Value::of_text(returned.default_value));
  }

  Column filled(size_t index, const TableSearch::Outcome& outcome,
                const Conventions& conventions) const {
    const Value& otherwise = defaults_[index];
    Column column = outcome.rows.column(index);
    if (column.type() != otherwise.type()) {
      column = Converter(outcome.rows.field(index), otherwise.type(), conventions).convert(column);
    }
    if (otherwise.is_null()) return column;
    ColumnBuilder values(column.type(), column.size());
    for (size_t row = 0; row < column.size(); ++row) {
      if (outcome.found[row]) {
        values.append(column, row);
      } else {
        values.append(otherwise);
      }
    }
    return values.finish();
  }

  LookupOptions options_;
  SearchPlan plan_;
  std::optional<TableSearch> search_;
  std::vector<Value> defaults_;
  SchemaPtr output_;
};

Bound bind(const LookupOptions& options, BindContext& context) {
  check_table_and_keys(options.source, options.keys.size());
  if (context.input_was_empty()) {
    Schema output = *context.input();
    for (const Returned& field : options.fields) {
      output.add(new_field(field.field_name(), type_or(field.type, Type::String), context));
    }
    return {share(std::move(output)), std::make_unique<Step>()};
  }
  const bool kettle = context.conventions().kettle;
  SearchPlan plan{.keys = bind_keys(options.keys, *context.input()),
                  .order_by = options.order_by,
                  .converts_keys = kettle,
                  .caches_misses = !options.drop_missing && !context.has_error_hop(),
                  .loads_all = options.load_all && (options.cache || !kettle),
                  .rejects_several = options.fail_on_several};
  if (options.cache) plan.cached_keys = std::max(options.cache_size, 0);
  for (const Returned& field : options.fields) plan.columns.push_back(field.column);
  return {nullptr, std::make_unique<LookupTable>(options, std::move(plan))};
}

std::vector<DatabaseUse> uses(const LookupOptions& options, const Scope& scope) {
  return {options.source.use(DatabaseUse::Kind::Lookup, scope)};
}

void describe(StepSpec<LookupOptions>& step) {
  step.name = "lookup_table";
  step.kettle = "DBLookup";
  step.family = "Databases";
  step.summary = "Adds to each row some columns of the row that its keys find in a table.";
  step.example =
      "- lookup_table:\n    connection: dw\n    table: customers\n"
      "    keys: [{column: id, field: customer_id}]\n    fields: [name, city]";
  step.row_wise = true;
  step.filters = true;
  step.implement(declare, bind);
  step.uses_databases(uses);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
