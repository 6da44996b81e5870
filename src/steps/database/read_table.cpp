#include <algorithm>

#include "db/rows/attempt.h"
#include "sdk/database_link.h"
#include "sdk/partitioning.h"
#include "sdk/unset_variables.h"
#include "sdk/whole_number.h"
#include "steps/database/ranged_query.h"
#include "steps/database/table_options.h"

namespace decant {
namespace {

/// No server takes more in one statement.
constexpr size_t kMostParameters = 65'535;

struct ReadTableOptions {
  Text sql;
  TableOptions source;
  bool variables = true;
  Text limit = "0";
  std::string parameters_from;
  bool each_row = false;
};

void declare(ReadTableOptions& read, Options& options) {
  options.text(read.sql, "sql").role(Role::Sql).help("The query, with a `?` for each parameter.");
  declare_connection(read.source.connection, options);
  options.text(read.source.table, "table")
      .yaml_only()
      .help("Instead of `sql`: a table or view to read whole, as `name` or `schema.name`.");
  options.flag(read.variables, "variables")
      .xml("variables_active")
      .help("Replaces the variables in the query.")
      .injected("REPLACE_VARIABLES");
  options.text(read.limit, "limit").help("The most rows to read of each query; 0 for all.");
  options.text(read.parameters_from, "parameters_from")
      .xml("lookup")
      .role(Role::InfoStep)
      .help("The step whose fields are the parameters: those of all its rows, end to end.");
  options.flag(read.each_row, "each_row")
      .xml("execute_each_row")
      .help("Runs the query once for each row of that step.")
      .injected("EXECUTE_FOR_EACH_ROW");
  options.passes_over("lazy_conversion_active|cached_row_meta_active|row-meta");
}

DatabaseUse use_of(const ReadTableOptions& options, const Scope& scope) {
  DatabaseUse use = options.source.use(DatabaseUse::Kind::Query, scope);
  use.sql = options.variables ? resolve_every_variable(options.sql, scope) : options.sql.raw;
  return use;
}

class ReadTable : public Step {
 public:
  ReadTable(ReadTableOptions options, uint64_t limit)
      : options_(std::move(options)), limit_(limit) {}

  void finish(StepContext& context) override {
    link_ = context.transactions().link(context.name());
    sql_ = use_of(options_, context).sql;
    if (options_.each_row) {
      read_for_each_row(context);
    } else if (!options_.parameters_from.empty()) {
      read_with(all_parameters(context), 0, context);
    } else {
      emit_all(*link_->read([&](Turn& turn) { return open(turn); }, limit_), context);
    }
    if (!emitted_) context.emit(Batch(schema_));
  }

 private:
  std::unique_ptr<db::Reader> open(Turn& turn) const {
    const bool whole_table = !options_.source.table.empty();
    return turn.database().query(whole_table ? "SELECT * FROM " + turn.table().name().sql : sql_);
  }

  Batch all_parameters(StepContext& context) const {
    std::vector<Field> fields;
    std::vector<Column> columns;
    while (const std::optional<Batch> batch = context.read_info(options_.parameters_from)) {
      const Batch rows = batch->converted();
      if (fields.size() + rows.rows() * rows.schema()->size() > kMostParameters) {
        throw Error("bad_parameters", "step \"{}\" gives more than {} parameters",
                    options_.parameters_from, with_commas(kMostParameters))
            .help("run the query for each row instead");
      }
      for (size_t row = 0; row < rows.rows(); ++row) {
        fields.insert(fields.end(), rows.schema()->begin(), rows.schema()->end());
        for (const Column& column : rows.stored()) columns.push_back(column.slice(row, 1));
      }
    }
    if (fields.empty()) {
      throw Error("bad_parameters", "step \"{}\" gave no parameters for the query",
                  options_.parameters_from)
          .help("run the query for each row, if no rows should mean no query");
    }
    return {share(Schema(std::move(fields))), std::move(columns), 1};
  }

  void read_for_each_row(StepContext& context) {
    if (options_.parameters_from.empty()) {
      // Kettle reads nothing then, without a word.
      return context.log().warn("The query runs for each row, but no step gives it rows.");
    }
    bool ran = false;
    while (const std::optional<Batch> batch = context.read_info(options_.parameters_from)) {
      // Kettle runs no query for rows without fields.
      if (batch->schema()->size() == 0) continue;
      const Batch rows = batch->converted();
      for (size_t row = 0; row < rows.rows(); ++row) read_with(rows, row, context);
      ran |= !rows.empty();
    }
    if (!ran) describe(context.info_fields(options_.parameters_from));
  }

  /// Finds the fields of a query that never ran. Kettle would not have noticed a fault in it.
  void describe(const SchemaPtr& parameters) {
    Turn turn(*link_);
    db::attempt(turn.database(),
                [&] { schema_ = turn.database().prepare(sql_, parameters)->describe(); });
  }

  void read_with(const Batch& parameters, size_t row, StepContext& context) {
    const auto run = [&](Turn& turn) {
      if (statement_ == nullptr) statement_ = &turn.keep(prepare(turn, parameters.schema()));
      return statement_->query(parameters, row);
    };
    emit_all(*link_->read(run, limit_), context);
  }

  std::unique_ptr<db::Statement> prepare(Turn& turn, const SchemaPtr& parameters) const {
    const size_t marks = turn.dialect().parameter_marks(sql_).size();
    if (marks != parameters->size()) {
      throw Error("bad_parameters", "the query takes {}, but step \"{}\" gives {}",
                  counted(marks, "parameter"), options_.parameters_from, parameters->size())
          .help("give it one field for each ?, in their order");
    }
    return turn.database().prepare(sql_, parameters);
  }

  void emit_all(db::Reader& reader, StepContext& context) {
    if (!emitted_) {
      std::vector<Field> fields = reader.schema()->fields();
      for (Field& field : fields) field.origin = context.name();
      schema_ = share(Schema(std::move(fields)));
    }
    while (const std::optional<Batch> batch = reader.next()) {
      if (!schema_->has_types_of(*batch->schema())) {
        throw Error("mixed_types", "the query's columns have other types than when it last ran")
            .help("CAST each computed column to one type");
      }
      context.count({.input = batch->rows()});
      context.emit(batch->relabelled(schema_));
      emitted_ = true;
    }
  }

  ReadTableOptions options_;
  uint64_t limit_;
  std::string sql_;
  std::unique_ptr<DatabaseLink> link_;
  db::Statement* statement_ = nullptr;
  SchemaPtr schema_ = share(Schema());
  bool emitted_ = false;
};

Bound bind(const ReadTableOptions& options, BindContext& context) {
  const bool kettle = context.conventions().kettle;
  if (trim(options.sql.raw).empty() == options.source.table.empty()) {
    throw Error("bad_option", "the step needs either a query or a table");
  }
  if (!options.source.table.empty() && !options.parameters_from.empty()) {
    throw Error("bad_option", "a whole table takes no parameters").help("write a query in `sql`");
  }
  if (options.each_row && options.parameters_from.empty() && !kettle) {
    throw Error("missing_option", "`each_row` needs `parameters_from`");
  }
  const int64_t limit = whole_number(options.limit, 0, "the limit", context);
  return {nullptr, std::make_unique<ReadTable>(options, std::max<int64_t>(limit, 0))};
}

std::vector<DatabaseUse> uses(const ReadTableOptions& options, const Scope& scope) {
  return {use_of(options, scope)};
}

Partitioning partitioning(const ReadTableOptions& options, const Scope& scope) {
  const std::string limit(trim(scope.resolve(options.limit)));
  if (!limit.empty() && limit != "0") return Partitioning::single("it has a limit");
  if (options.each_row || !options.parameters_from.empty() ||
      trim(options.sql.raw).empty() == options.source.table.empty()) {
    return {};
  }
  return in_page_ranges([&options](const Scope& driver) { return use_of(options, driver); });
}

void describe(StepSpec<ReadTableOptions>& step) {
  step.name = "read_table";
  step.kettle = "TableInput";
  step.family = "Databases";
  step.summary = "Reads the rows of a query, or of a whole table.";
  step.example = "- read_table:\n    connection: shop\n    sql: SELECT id, total FROM orders";
  step.source = true;
  step.implement(declare, bind);
  step.partitioned_by(partitioning);
  step.uses_databases(uses);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
