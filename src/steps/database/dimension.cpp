#include "options/injection_keys.h"
#include "sdk/logged_run.h"
#include "sdk/transactions.h"
#include "steps/database/dimension_versions.h"
#include "steps/database/table_options.h"
#include "steps/database/table_search.h"
#include "steps/rows/new_fields.h"
#include "values/calendar.h"

namespace decant {
namespace {

using Change = DimensionChange;

constexpr Choice kChanges[] = {
    {Change::NewVersion, "new_version", "Insert"},
    {Change::Overwrite, "overwrite", "Update"},
    {Change::OverwriteAll, "overwrite_all", "Punch through|Y"},
    {Change::WrittenAt, "written_at",
     "DateInsertedOrUpdated|Date of last insert or update (without stream field as source)"},
    {Change::InsertedAt, "inserted_at",
     "DateInserted|Date of last insert (without stream field as source)"},
    {Change::UpdatedAt, "updated_at",
     "DateUpdated|Date of last update (without stream field as source)"},
    {Change::IsCurrent, "is_current", "LastVersion|Last version (without stream field as source)"},
};

constexpr Choice kStarts[] = {{VersionStart::Usual, "usual", "none"},
                              {VersionStart::Now, "now", "sysdate"},
                              {VersionStart::RunStart, "run_start", "trans_start"},
                              {VersionStart::Null, "unknown", "null"},
                              {VersionStart::Field, "field", "column_value"}};

struct AttributeOptions : ColumnOptions {
  Change change = Change::NewVersion;
};

struct DimensionOptions {
  TableOptions target;
  std::vector<ColumnOptions> keys;
  std::vector<AttributeOptions> fields;
  TechnicalKeyOptions key;
  std::string key_field;
  bool update = true;
  std::string version_column = "version";
  std::string from_column = "date_from";
  std::string to_column = "date_to";
  std::string date_field;
  int first_year = 1900;
  int last_year = 2199;
  VersionStart start = VersionStart::Usual;
  std::string start_field;
  int cache_size = 0;
  bool load_all = false;
  Text commit_size = "100";
};

void declare_part(ColumnOptions& key, Options& options) {
  declare_natural_key(key, options);
  name_injection_keys(options,
                      {{"column", "KEY_DATABASE_FIELDNAME"}, {"field", "KEY_STREAM_FIELDNAME"}});
}

void declare_attribute(AttributeOptions& attribute, Options& options) {
  options.text(attribute.column, "column")
      .xml("lookup")
      .required()
      .injected("DATABASE_FIELDNAME")
      .help("The table's column.");
  options.input_field(attribute.field, "field")
      .xml("name")
      .injected("STREAM_FIELDNAME")
      .help("The field that fills it or, without `update`, the new one. By default of its name.");
  options.choice(attribute.change, "change", kChanges)
      .xml("update")
      .absent("Insert")
      .forgiving()
      .injected("UPDATE_TYPE")
      .help(
          "What another value does: makes a new version, or overwrites this one or all. The other "
          "choices take no field, and record a time or whether the version is the newest.");
}

/// Kettle has a switch for this beside the choice.
CustomOption start_option(VersionStart& start) {
  const auto read = [&start](const Node& node, Syntax syntax) {
    const bool is_yaml = syntax == Syntax::Yaml;
    const std::string word = is_yaml ? node.text : node.text_at("start_date_alternative");
    if (!is_yaml && !node.flag_at("use_start_date_alternative")) return;
    for (const Choice& choice : kStarts) {
      if (!equals_ignoring_case(word, is_yaml ? choice.yaml : choice.kettle)) continue;
      start = static_cast<VersionStart>(choice.value);
      return;
    }
    if (is_yaml) throw Error("bad_option", "`start` takes usual, now, run_start, unknown or field");
  };
  const auto write = [&start](Node& node, Syntax syntax) {
    const Choice& choice = kStarts[static_cast<size_t>(start)];
    if (syntax == Syntax::Kettle) {
      node.add_at("use_start_date_alternative", start == VersionStart::Usual ? "N" : "Y");
      node.add_at("start_date_alternative", std::string(choice.kettle));
    } else if (start != VersionStart::Usual) {
      node = Node::scalar("", std::string(choice.yaml));
    }
  };
  return {read, write, R"({"enum":["usual","now","run_start","unknown","field"]})"};
}

void declare_dates(DimensionOptions& dimension, Options& options) {
  options.text(dimension.from_column, "from_column")
      .xml("fields/date/from")
      .injected("DATE_RANGE_START_FIELD")
      .help("The column for the time from which a version is valid.");
  options.text(dimension.to_column, "to_column")
      .xml("fields/date/to")
      .injected("DATE_RANGE_END_FIELD")
      .help("The column for the time from which it no longer is.");
  options.input_field(dimension.date_field, "date_field")
      .xml("fields/date/name")
      .injected("STREAM_DATE_FIELD")
      .help("The time that a row speaks of; by default the start of the run.");
  options.number(dimension.first_year, "first_year")
      .xml("min_year")
      .injected("MIN_YEAR")
      .help("A key's first version is valid from the start of this year.");
  options.number(dimension.last_year, "last_year")
      .xml("max_year")
      .injected("MAX_YEAR")
      .help("Its newest is valid to the end of this one.");
  options.custom("start", start_option(dimension.start))
      .xml("")
      .help(
          "Another start for new rows. `now` starts a first version at the row's time too, and "
          "ends an old one at the present. `run_start`, `unknown` (NULL) and `field` serve for "
          "both.");
  options.input_field(dimension.start_field, "start_field")
      .xml("start_date_field_name")
      .injected("ALTERNATIVE_START_COLUMN")
      .help("The field for that.");
  options.passes_over("use_start_date_alternative|start_date_alternative");
}

void declare(DimensionOptions& dimension, Options& options) {
  declare_table(dimension.target, options);
  options.list(dimension.keys, "keys", declare_part)
      .xml("fields/key")
      .required()
      .help("The natural key, which all versions of a thing share.");
  options.list(dimension.fields, "fields", declare_attribute)
      .xml("fields/field")
      .help("The other columns to keep up to date or, without `update`, to add to the row.");
  declare_technical_key(dimension.key, options);
  options.text(dimension.key_field, "key_field")
      .xml("fields/return/rename")
      .injected("TECHNICAL_KEY_NEW_NAME")
      .help("Another name for the new field.");
  options.flag(dimension.update, "update")
      .injected("UPDATE_DIMENSION")
      .help("`false` only looks up. A row that finds nothing gets the key of the unknown row, 0.");
  options.text(dimension.version_column, "version_column")
      .xml("fields/return/version")
      .injected("VERSION_FIELD")
      .help("The column that numbers a key's versions from 1.");
  declare_dates(dimension, options);
  options.number(dimension.cache_size, "cache_size")
      .absent("-1")
      .injected("CACHE_SIZE")
      .help("Without `update`, how many answers to remember: 0 for all that fit, -1 for none.");
  options.flag(dimension.load_all, "load_all")
      .xml("preload_cache")
      .injected("PRELOAD_CACHE")
      .help(
          "Without `update`, reads the table into memory, where case counts and NULL matches "
          "NULL.");
  declare_commit_size(dimension.commit_size, options).absent("0").injected("COMMIT_SIZE");
  name_injection_keys(
      options,
      {{"table", "TARGET_TABLE"}, {"schema", "TARGET_SCHEMA"}, {"connection", "CONNECTION_NAME"}});
  options.passes_over("useBatch");
}

/// Gives the plan the dates that are known only once the run has begun.
void add_run_dates(const DimensionOptions& options, const StepContext& context,
                   DimensionPlan& plan) {
  if (!context.input()->find(options.date_field)) plan.dates = RowDates(context.started());
  if (plan.start != VersionStart::RunStart) return;
  // Kettle takes the start of the run's date range here, which is 1900 without a log table.
  plan.starts =
      RowDates(context.conventions().kettle ? context.logged_run().range.start : context.started());
  plan.ends = RowDates(context.started());
}

class DimensionLookup : public Step {
 public:
  DimensionLookup(DimensionOptions options, DimensionPlan plan)
      : options_(std::move(options)), plan_(std::move(plan)), dated_(plan_.dated_fields()) {}

  void consume(const Batch& batch, StepContext& context) override {
    if (!search_) open(context);
    const Column dates = plan_.dates.required_of(batch);
    const TableSearch::Outcome outcome =
        search_->search(batch.extended(dated_, {&dates, 1}), context);
    const Column found = Converter(outcome.rows.field(0), Type::Integer, context.conventions())
                             .convert(outcome.rows.column(0));
    ColumnBuilder keys(Type::Integer, batch.rows());
    for (size_t row = 0; row < batch.rows(); ++row) {
      keys.append(outcome.found[row] ? found.value(row) : unknown_);
    }
    std::vector<Column> columns = outcome.rows.stored();
    columns.front() = keys.finish();
    context.emit_except(batch.converted().extended(output_, columns), batch, outcome.rejections);
  }

 private:
  void open(StepContext& context) {
    add_run_dates(options_, context, plan_);
    SearchPlan search{.keys = plan_.keys_and_range(),
                      .columns = {plan_.key.column},
                      .loads_all = options_.load_all};
    if (options_.cache_size >= 0) search.cached_keys = options_.cache_size;
    for (const AttributeOptions& field : options_.fields) search.columns.push_back(field.column);
    search_.emplace(std::move(search), *dated_, context);
    Schema output = *plan_.output;
    for (size_t index = 0; index < options_.fields.size(); ++index) {
      Field field = (*search_->fields())[index + 1];
      if (!options_.fields[index].field.empty()) field.name = options_.fields[index].field;
      field.origin = context.name();
      output.add(std::move(field));
    }
    output_ = share(std::move(output));
    unknown_ =
        Value::of_integer(plan_.unknown_key(context.address(options_.target.connection).product));
  }

  DimensionOptions options_;
  DimensionPlan plan_;
  SchemaPtr dated_;
  SchemaPtr output_;
  Value unknown_;
  std::optional<TableSearch> search_;
};

class DimensionUpdate : public Step {
 public:
  DimensionUpdate(DimensionOptions options, DimensionPlan plan)
      : options_(std::move(options)), plan_(std::move(plan)) {}

  void start(StepContext& context) override {
    add_run_dates(options_, context, plan_);
    const auto make = [plan = plan_](Turn& turn) { return make_dimension_versions(turn, plan); };
    writing_ = write_rows(plan_.output, keyed_write_plan(make, options_.commit_size, context)).step;
    writing_->start(context);
  }
  void consume(const Batch& batch, StepContext& context) override {
    writing_->consume(batch, context);
  }
  void finish(StepContext& context) override { writing_->finish(context); }

 private:
  DimensionOptions options_;
  DimensionPlan plan_;
  std::unique_ptr<Step> writing_;
};

/// As in Kettle, the fields that pass are converted, and lose their trim.
SchemaPtr output_fields(const DimensionOptions& options, const BindContext& context) {
  std::vector<Field> fields = context.input()->fields();
  for (Field& field : fields) {
    field.lazy = nullptr;
    field.format.trim = Trim::None;
  }
  Schema output(std::move(fields));
  Field key = new_field(options.key_field.empty() ? options.key.column : options.key_field,
                        Type::Integer, context);
  if (context.conventions().kettle) key.format.length = 9;
  output.add(std::move(key));
  return share(std::move(output));
}

void bind_fields(const DimensionOptions& options, const BindContext& context, DimensionPlan& plan) {
  const Schema& input = *context.input();
  for (const ColumnOptions& key : options.keys) {
    plan.keys.push_back({.column = key.column, .field = key.field_in(input)});
  }
  // Kettle takes the start of the run where the date's field is not there.
  if (input.find(options.date_field) ||
      !(options.date_field.empty() || context.conventions().kettle)) {
    plan.dates = RowDates(input, input.index(options.date_field), context.conventions());
  }
  if (!options.update) return;
  for (const AttributeOptions& each : options.fields) {
    plan.attributes.push_back(
        {each.column, each.change, takes_a_field(each.change) ? each.field_in(input) : 0});
  }
  if (options.start == VersionStart::Field) {
    plan.starts = plan.ends =
        RowDates(input, input.index(options.start_field), context.conventions());
  }
}

DatabaseUse use_of(const DimensionOptions& options, const Scope& scope) {
  return options.target.use(options.update ? DatabaseUse::Kind::Write : DatabaseUse::Kind::Lookup,
                            scope);
}

Bound bind(const DimensionOptions& options, BindContext& context) {
  check_table_and_keys(options.target, options.keys.size());
  if (options.from_column.empty() || options.to_column.empty() ||
      (options.update && options.version_column.empty())) {
    throw Error("missing_option",
                "the step must name the columns for a version's number and dates");
  }
  const Zone zone(context.conventions().zone);
  const auto new_year = [&](int64_t year) {
    return zone.from_local(days_from_civil({year, 1, 1}) * kSecondsPerDay) * 1000;
  };
  DimensionPlan plan{.setting = WriterSetting(context),
                     .key = TechnicalKey(options.key, use_of(options, context), context),
                     .output = output_fields(options, context),
                     .version_column = options.version_column,
                     .from_column = options.from_column,
                     .to_column = options.to_column,
                     .earliest = Timestamp::from_millis(new_year(options.first_year)),
                     .latest = Timestamp::from_millis(new_year(options.last_year + int64_t{1}) - 1),
                     .start = options.start};
  if (!context.input_was_empty()) bind_fields(options, context, plan);
  if (options.update) return {plan.output, std::make_unique<DimensionUpdate>(options, plan)};
  Schema untyped = *plan.output;
  for (const AttributeOptions& each : options.fields) {
    untyped.add({each.field.empty() ? each.column : each.field});
  }
  const bool is_known = options.fields.empty() || context.input_was_empty();
  return {is_known ? share(std::move(untyped)) : nullptr,
          std::make_unique<DimensionLookup>(options, plan)};
}

std::vector<DatabaseUse> uses(const DimensionOptions& options, const Scope& scope) {
  return {use_of(options, scope)};
}

void describe(StepSpec<DimensionOptions>& step) {
  step.name = "dimension";
  step.kettle = "DimensionLookup";
  step.family = "Databases";
  step.summary =
      "Keeps the versions of a slowly changing dimension, or looks one up, and adds its key.";
  step.example =
      "- dimension:\n    connection: dw\n    table: dim_customer\n    keys: customer_id\n"
      "    technical_key: customer_key\n    fields: [city, {column: name, change: overwrite_all}]";
  step.side_effects = true;
  step.rehearses = true;
  step.implement(declare, bind);
  step.uses_databases(uses);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
