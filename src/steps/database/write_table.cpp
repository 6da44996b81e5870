#include <algorithm>
#include <map>

#include "sdk/row_writer.h"
#include "sdk/stand_ins.h"
#include "steps/added_field.h"
#include "steps/database/write_table_options.h"
#include "values/calendar.h"
#include "values/conversion.h"
#include "values/instants.h"

namespace decant {
namespace {

/// How many ignored rows are logged, as in Kettle.
constexpr uint64_t kMostWarnings = 20;

/// Names the table of each row: from a field's text, or from a date.
class TableOfRow {
 public:
  TableOfRow(const WriteTableOptions& options, const BindContext& context)
      : by_date_(options.table_field.empty()),
        by_day_(options.partition_by == WriteTableOptions::Period::Day),
        index_(context.input()->index(
            context.resolve(by_date_ ? options.partition_field : options.table_field))),
        field_((*context.input())[index_]),
        target_(options.target.use(DatabaseUse::Kind::Write, context)),
        printer_(field_, context.conventions()),
        zone_(context.conventions().zone) {
    if (by_date_ && !is_temporal(field_.type)) {
      throw Error("bad_option", "rows cannot be partitioned by a {}", type_name(field_.type))
          .field(field_.name)
          .help("name a Date or Timestamp field");
    }
  }

  size_t index() const { return index_; }

  std::map<std::string, Rows> group(const Batch& batch) const {
    const Column column = by_date_ ? batch.column(index_) : printer_.print(batch.column(index_));
    std::map<std::string, Rows> groups;
    for (size_t row = 0; row < batch.rows(); ++row) {
      if (column.is_null(row) || (!by_date_ && column.text(row).empty())) {
        throw Error("bad_value", "a row has no value in the field that chooses its table")
            .field(field_.name)
            .help("filter such rows out, or give them a value");
      }
      groups[by_date_ ? partition(column, row) : std::string(column.text(row))].push_back(row);
    }
    return groups;
  }

  db::TableName spelt(const db::Dialect& dialect, const std::string& table) const {
    return dialect.table(target_.schema, table);
  }

 private:
  std::string partition(const Column& dates, size_t row) const {
    const int64_t seconds = instant_at(dates, row).seconds;
    const CivilDate date = civil_from_days(floor_divide(zone_.to_local(seconds), kSecondsPerDay));
    const std::string month = message("{}_{:04}{:02}", target_.table, date.year, date.month);
    return by_day_ ? message("{}{:02}", month, date.day) : month;
  }

  bool by_date_;
  bool by_day_;
  size_t index_;
  Field field_;
  DatabaseUse target_;
  TextPrinter printer_;
  Zone zone_;
};

struct LoadPlan {
  std::vector<std::string> columns;
  std::vector<size_t> indexes;
  SchemaPtr written;
  SchemaPtr output;
  std::optional<TableOfRow> table_of_row;
  bool returns_keys = false;
  bool has_error_hop = false;
  bool ignores_errors = false;
  bool kettle_would_batch = false;
  Log log;
};

class TableWriter : public RowWriter {
 public:
  explicit TableWriter(LoadPlan plan) : plan_(std::move(plan)) {}

  Written write(Turn& turn, const Batch& batch) override {
    const Batch values = batch.selected(plan_.written, plan_.indexes);
    db::Loaded loaded =
        plan_.table_of_row ? spread(turn, batch, values) : loader(turn, "").write(values);
    Written written{batch, std::move(loaded.rejections)};
    written.counts.output = batch.rows() - written.rejections.size();
    if (plan_.returns_keys) written.output = batch.extended(plan_.output, {&loaded.keys, 1});
    // Kettle's code tells whether the row failed in a batch, which it never uses on PostgreSQL.
    const bool batched =
        plan_.kettle_would_batch && turn.database().address().product != db::Product::PostgreSql;
    for (Rejection& rejection : written.rejections) rejection.code = batched ? "TOP0002" : "TOP001";
    if (plan_.ignores_errors) ignore(written.rejections);
    return written;
  }

  void flush() override {
    for (const auto& [table, each] : loaders_) each->flush();
  }

 private:
  db::Loader& loader(Turn& turn, const std::string& name) {
    if (const auto found = loaders_.find(name); found != loaders_.end()) return *found->second;
    const db::Table table = plan_.table_of_row
                                ? turn.table(plan_.table_of_row->spelt(turn.dialect(), name))
                                : turn.table();
    if (table.is_copy() && plan_.returns_keys) throw beyond_a_trial("let the server make keys");
    db::LoadOptions options{.table = table.name(),
                            .reject_rows = plan_.has_error_hop || plan_.ignores_errors,
                            .return_keys = plan_.returns_keys};
    for (const std::string& column : plan_.columns) options.columns.push_back(table.column(column));
    return *loaders_.emplace(name, turn.database().load(options, plan_.written)).first->second;
  }

  db::Loaded spread(Turn& turn, const Batch& batch, const Batch& values) {
    db::Loaded all;
    std::vector<Column> keys;
    Rows place_of_row(batch.rows());
    size_t places = 0;
    for (const auto& [table, rows] : plan_.table_of_row->group(batch)) {
      db::Loaded loaded = loader(turn, table).write(values.take(rows));
      for (Rejection& rejection : loaded.rejections) {
        rejection.row = rows[rejection.row];
        all.rejections.push_back(std::move(rejection));
      }
      keys.push_back(loaded.keys);
      for (const size_t row : rows) place_of_row[row] = places++;
    }
    std::ranges::sort(all.rejections, {}, &Rejection::row);
    if (plan_.returns_keys) all.keys = Column::concatenate(keys).take(place_of_row);
    return all;
  }

  void ignore(Rejections& rejections) {
    for (const Rejection& rejection : rejections) {
      if (++ignored_ <= kMostWarnings) plan_.log.warn("A row is ignored: " + rejection.message);
      if (ignored_ == kMostWarnings + 1) plan_.log.warn("More rows are ignored, and not logged.");
    }
    rejections.clear();
  }

  LoadPlan plan_;
  std::map<std::string, std::unique_ptr<db::Loader>> loaders_;
  uint64_t ignored_ = 0;
};

void bind_columns(const WriteTableOptions& options, const BindContext& context, LoadPlan& plan) {
  const Schema& input = *context.input();
  if (options.rows_name_the_table()) plan.table_of_row.emplace(options, context);
  std::vector<Field> fields;
  const auto add = [&](const std::string& column, size_t index) {
    plan.columns.push_back(column);
    plan.indexes.push_back(index);
    fields.push_back(input[index]);
  };
  if (options.writes_all_fields()) {
    const bool drops_name = !options.table_field.empty() && !options.write_table_field;
    for (size_t index = 0; index < input.size(); ++index) {
      if (!drops_name || index != plan.table_of_row->index()) add(input[index].name, index);
    }
  } else {
    for (const auto& [column, field] : options.fields) {
      add(column, input.index(field.empty() ? column : field));
    }
  }
  plan.written = share(Schema(std::move(fields)));
}

Bound bind(const WriteTableOptions& options, BindContext& context) {
  if (options.target.table.empty() && options.table_field.empty()) {
    throw Error("missing_option", "the step names no table").help("give `table` or `table_field`");
  }
  if (options.truncate && options.rows_name_the_table() && !context.conventions().kettle) {
    throw Error("bad_option", "`truncate` does not apply to tables that rows name")
        .help("empty them in an `sql` step");
  }
  const int64_t commit_size = context.resolve_integer(options.commit_size, 0, "the commit size");
  LoadPlan plan{.returns_keys = !options.key_field.empty(),
                .has_error_hop = context.has_error_hop(),
                .log = context.log()};
  plan.kettle_would_batch = options.batch_inserts && commit_size > 0 && !plan.returns_keys;
  plan.ignores_errors = options.ignore_errors && !plan.kettle_would_batch && !plan.has_error_hop;
  Schema output = *context.input();
  if (plan.returns_keys) {
    output.add(added_field(context.resolve(options.key_field), Type::Integer, context));
  }
  plan.output = share(std::move(output));
  if (!context.input_was_empty()) bind_columns(options, context, plan);
  return write_rows(
      plan.output,
      {[plan](Turn& /*turn*/) { return std::make_unique<TableWriter>(plan); }, commit_size});
}

std::vector<DatabaseUse> uses(const WriteTableOptions& options, const Scope& scope) {
  DatabaseUse use = options.target.use(DatabaseUse::Kind::Write, scope);
  if (options.rows_name_the_table()) use.table.clear();
  use.truncates = options.truncate && !options.rows_name_the_table();
  return {use};
}

void describe(StepSpec<WriteTableOptions>& step) {
  step.name = "write_table";
  step.kettle = "TableOutput";
  step.family = "Databases";
  step.summary = "Inserts its rows into a table, by the server's bulk path, and passes them on.";
  step.example = "- write_table: {connection: dw, table: orders, truncate: true}";
  step.side_effects = true;
  step.rehearses = true;
  step.implement(declare_write_table, bind);
  step.uses_databases(uses);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
