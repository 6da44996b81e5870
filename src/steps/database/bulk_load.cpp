#include <map>
#include <numeric>

#include "db/parameters.h"
#include "db/rows/attempt.h"
#include "db/rows/staged_rows.h"
#include "options/injection_keys.h"
#include "sdk/row_writer.h"
#include "steps/database/table_options.h"

namespace decant {
namespace {

enum class DateForm { Own, Day, Seconds, Millis };
constexpr Choice kPostgresDates[] = {{DateForm::Own, "own", "PASS THROUGH"},
                                     {DateForm::Day, "day", "DATE"},
                                     {DateForm::Millis, "milliseconds", "DATETIME"}};
constexpr Choice kMySqlDates[] = {{DateForm::Own, "own", "OK"},
                                  {DateForm::Day, "day", "DATE"},
                                  {DateForm::Seconds, "seconds", "TIMESTAMP"}};

enum class Action { Insert, Truncate };
constexpr Choice kActions[] = {{Action::Insert, "false", "INSERT"},
                               {Action::Truncate, "true", "TRUNCATE"}};

struct Mapping : ColumnOptions {
  DateForm date = DateForm::Own;
};

struct BulkOptions {
  TableOptions target;
  std::vector<Mapping> fields;
  Action action = Action::Insert;
  bool replace = false;
  bool ignore = false;
};

Option& declare_mapping(Mapping& mapping, Options& options, std::span<const Choice> dates) {
  // Kettle's two tags say the opposite of what they hold.
  options.text(mapping.column, "column")
      .xml("stream_name")
      .required()
      .injected("FIELD_TABLE")
      .help("The table's column.");
  options.input_field(mapping.field, "field")
      .xml("field_name")
      .injected("FIELD_STREAM")
      .help("The field that fills it; by default the one with the column's name.");
  return options.choice(mapping.date, "date", dates)
      .forgiving()
      .help(
          "How much of a date is kept. With Kettle's behaviour, `own` goes by the field's format.");
}

void declare_common(BulkOptions& load, Options& options, void (*declare_item)(Mapping&, Options&)) {
  declare_table(load.target, options);
  options.list(load.fields, "fields", declare_item)
      .xml("mapping")
      .help("The columns to write; by default one for each field.");
}

void declare_postgres(BulkOptions& load, Options& options) {
  declare_common(load, options, [](Mapping& mapping, Options& item) {
    declare_mapping(mapping, item, kPostgresDates).xml("date_mask");
  });
  options.choice(load.action, "truncate", kActions)
      .xml("load_action")
      .help("Empties the table first. With Kettle's behaviour, only if a row comes.");
  options.unsupported("dbname_override", "another database than the connection's", "");
  options.passes_over("PsqlPath|delimiter|enclosure|stop_on_error");
}

void declare_mysql(BulkOptions& load, Options& options) {
  declare_common(load, options, [](Mapping& mapping, Options& item) {
    declare_mapping(mapping, item, kMySqlDates).xml("field_format_ok").injected("FIELD_FORMAT");
  });
  options.flag(load.replace, "replace")
      .injected("USE_REPLACE_CLAUSE")
      .help("A row replaces those that have its value in a unique index.");
  options.flag(load.ignore, "ignore")
      .injected("USE_IGNORE_CLAUSE")
      .help("MySQL's IGNORE: such a row is dropped, and a value that does not fit is changed.");
  name_injection_keys(options, {{"table", "TABLE_NAME"}, {"schema", "SCHEMA_NAME"}});
  options.passes_over("fifo_file_name|encoding|delimiter|enclosure|escape_char|bulk_size|local");
}

struct LoadedField {
  std::string column;
  size_t index = 0;
  /// As the database is given it.
  Field field;
  std::optional<TextPrinter> printer;
};

struct BulkPlan {
  std::vector<LoadedField> fields;
  /// In place of INSERT.
  std::string verb;
  bool has_error_hop = false;
};

/// Kettle's loaders print each value, so none is rounded, and an empty text stays one.
LoadedField loaded_field(const Mapping& mapping, const Schema& input,
                         const Conventions& conventions) {
  LoadedField loaded{mapping.column, mapping.field_in(input)};
  Field printed = input[loaded.index];
  loaded.field = {printed.name, printed.type};
  constexpr const char* kMasks[] = {"", "yyyy-MM-dd", "yyyy-MM-dd HH:mm:ss",
                                    "yyyy-MM-dd HH:mm:ss.SSS"};
  bool prints = conventions.kettle && printed.type == Type::String;
  if (is_temporal(printed.type)) {
    const bool has_own = conventions.kettle && !printed.format.mask.empty() &&
                         !printed.format.mask.starts_with("yyyy/MM/dd HH:mm:ss.SSS");
    prints = has_own || mapping.date != DateForm::Own;
    if (mapping.date != DateForm::Own)
      printed.format.mask = kMasks[static_cast<size_t>(mapping.date)];
  }
  if (prints) {
    loaded.printer.emplace(printed, conventions);
    loaded.field = {.name = printed.name, .native_type = db::kVerbatimText};
  }
  return loaded;
}

class BulkLoader : public RowWriter {
 public:
  BulkLoader(Turn& turn, BulkPlan plan) : plan_(std::move(plan)), table_(turn.table()) {
    const bool is_mysql = turn.database().address().product == db::Product::MySql;
    std::vector<Field> fields;
    for (LoadedField& each : plan_.fields) {
      each.column = table_.column(each.column);
      if (each.field.type == Type::Boolean) {
        const db::ColumnInfo* stored = table_.column_info(each.column);
        const bool as_letter = is_mysql && stored != nullptr && stored->field.type == Type::String;
        truths_.emplace(fields.size(), as_letter ? "NY" : "01");
        each.field.type = Type::String;
      }
      fields.push_back(each.field);
    }
    schema_ = share(Schema(std::move(fields)));
    for (const LoadedField& each : plan_.fields)
      columns_.add(each.column, columns_.size(), *schema_);
  }

  Written write(Turn& turn, const Batch& batch) override {
    const Batch values = values_of(batch);
    Written written{batch};
    if (!plan_.verb.empty()) {
      written.rejections = write_with_verb(turn.database(), values);
    } else {
      if (!loader_) {
        loader_ =
            turn.database().load({table_.name(), columns_.columns(), plan_.has_error_hop}, schema_);
      }
      written.rejections = loader_->write(values).rejections;
    }
    written.counts.output = batch.rows() - written.rejections.size();
    return written;
  }

  void flush() override {
    if (loader_) loader_->flush();
  }

 private:
  Batch values_of(const Batch& batch) const {
    std::vector<Column> columns;
    for (const LoadedField& each : plan_.fields) {
      const Column column = batch.column(each.index);
      columns.push_back(each.printer ? each.printer->print(column) : column);
    }
    for (const auto& [index, words] : truths_) {
      const Column& flags = columns[index];
      ColumnBuilder texts(Type::String, flags.size());
      for (size_t row = 0; row < flags.size(); ++row) {
        texts.append(flags.is_null(row)
                         ? Value()
                         : Value::of_text(words.substr(flags.boolean(row) ? 1 : 0, 1)));
      }
      columns[index] = texts.finish();
    }
    return {schema_, std::move(columns), batch.rows()};
  }

  /// Through a temporary table where all values fit it, and otherwise row by row.
  Rejections write_with_verb(db::Database& database, const Batch& values) {
    const std::string start =
        message("{} INTO {} ({})", plan_.verb, table_.name().sql, join(columns_.columns(), ", "));
    const auto at_once = [&] {
      if (!staged_) staged_.emplace(database, table_, columns_);
      Rows all(values.rows());
      std::iota(all.begin(), all.end(), 0);
      staged_->fill(values, all);
      std::vector<std::string> names;
      while (names.size() < columns_.size()) names.push_back(message("c{}", names.size()));
      database.execute(
          message("{} SELECT {} FROM {} ORDER BY n", start, join(names, ", "), staged_->name()));
    };
    const bool can_undo = table_.info() && table_.info()->transactional;
    if (can_undo && !db::attempt(database, at_once)) return {};
    if (staged_) staged_->forget_loader();
    const std::vector<std::string> marks(columns_.size(), "?");
    const auto statement =
        database.prepare(message("{} VALUES ({})", start, join(marks, ", ")), schema_);
    return db::attempt_rows(database, values.rows(), plan_.has_error_hop,
                            [&](size_t row) { statement->execute(values, row); });
  }

  BulkPlan plan_;
  db::Table table_;
  SchemaPtr schema_;
  db::FieldColumns columns_;
  /// For each Boolean field, the letters for false and true.
  std::map<size_t, std::string_view> truths_;
  std::unique_ptr<db::Loader> loader_;
  std::optional<db::StagedRows> staged_;
};

Bound bind(const BulkOptions& options, BindContext& context) {
  const bool kettle = context.conventions().kettle;
  if (options.target.table.empty()) throw Error("missing_option", "the step names no table");
  if (kettle && context.input_was_empty()) return {context.input(), std::make_unique<Step>()};
  std::vector<Mapping> mappings =
      context.input_was_empty() ? std::vector<Mapping>() : options.fields;
  if (options.fields.empty()) {
    for (const Field& field : *context.input()) mappings.push_back({{field.name}});
  }
  BulkPlan plan{.has_error_hop = context.has_error_hop()};
  if (options.replace || options.ignore) plan.verb = options.replace ? "REPLACE" : "INSERT IGNORE";
  for (const Mapping& mapping : mappings) {
    plan.fields.push_back(loaded_field(mapping, *context.input(), context.conventions()));
  }
  return write_rows(context.input(),
                    {[plan](Turn& turn) { return std::make_unique<BulkLoader>(turn, plan); }, 0});
}

std::vector<DatabaseUse> uses(const BulkOptions& options, const Scope& scope) {
  DatabaseUse use = options.target.use(DatabaseUse::Kind::Write, scope);
  use.truncates = options.action == Action::Truncate;
  return {use};
}

void describe_common(StepSpec<BulkOptions>& step) {
  step.family = "Databases";
  step.side_effects = true;
  step.rehearses = true;
  step.uses_databases(uses);
}

void describe_postgres(StepSpec<BulkOptions>& step) {
  step.name = "load_postgres";
  step.kettle = "PGBulkLoader";
  step.summary = "Kettle's bulk loader for PostgreSQL. `write_table` is as fast.";
  step.example = "- load_postgres: {connection: dw, table: orders, truncate: true}";
  step.implement(declare_postgres, bind);
  describe_common(step);
}

void describe_mysql(StepSpec<BulkOptions>& step) {
  step.name = "load_mysql";
  step.kettle = "MySQLBulkLoader";
  step.summary = "Loads a MySQL table, and can replace or skip rows whose keys it has.";
  step.example = "- load_mysql: {connection: dw, table: orders, replace: true}";
  step.implement(declare_mysql, bind);
  describe_common(step);
}

const bool registered = register_step(describe_postgres) && register_step(describe_mysql);

}  // namespace
}  // namespace decant
