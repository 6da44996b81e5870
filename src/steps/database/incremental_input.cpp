#include <algorithm>

#include "base/duration.h"
#include "db/rows/table.h"
#include "sdk/step.h"
#include "sdk/unset_variables.h"
#include "spill/spill_file.h"
#include "state/incremental_read.h"
#include "steps/database/position_store.h"
#include "steps/database/table_options.h"

namespace decant {
namespace {

struct IncrementalOptions {
  TableOptions source;
  Text sql;
  Text cursor;
  std::vector<std::string> keys;
  bool changes = false;
  Text last_value;
  Text lookback;
  PositionOptions position;
};

void declare(IncrementalOptions& input, Options& options) {
  options.text(input.source.table, "table")
      .help("The table or view to read, as `name` or `schema.name`.");
  declare_connection(input.source.connection, options);
  options.text(input.sql, "sql")
      .role(Role::Sql)
      .help("Instead of `table`: a query, without a condition on the cursor.");
  options.text(input.cursor, "cursor")
      .required()
      .help("The integer or time column by which new rows are found.");
  options.texts(input.keys, "keys")
      .help("The columns that tell rows apart; by default the table's primary key.");
  options.flag(input.changes, "changes")
      .help(
          "Gives a row again when it has changed, for an `upsert`. Otherwise each row comes once.");
  options.text(input.last_value, "last_value")
      .help("While no position is stored, only rows above this are read.");
  options.text(input.lookback, "lookback")
      .help(
          "How late a row may commit, such as 30m, where the source cannot tell. The default is "
          "2h.");
  declare_position(input.position, options);
}

state::IncrementalSource describe_source(const IncrementalOptions& options, db::Database& database,
                                         const Scope& scope) {
  state::IncrementalSource source{.address = database.address(),
                                  .conventions = scope.conventions(),
                                  .cursor = scope.resolve(options.cursor),
                                  .keys = options.keys,
                                  .merges = options.changes};
  source.conventions.kettle = source.conventions.empty_is_null = false;
  if (!options.lookback.empty()) source.lookback = parse_duration(scope.resolve(options.lookback));
  if (options.source.table.empty()) {
    const std::vector<std::string> statements =
        database.dialect().split_script(resolve_every_variable(options.sql, scope));
    if (statements.size() != 1) throw Error("bad_option", "`sql` must be one query");
    source.select = source.selection = statements.front();
  } else {
    const DatabaseUse use = options.source.use(DatabaseUse::Kind::Query, scope);
    const db::Table table(database, database.dialect(),
                          database.dialect().table(use.schema, use.table));
    source.table = table.name();
    source.select = source.selection = "SELECT * FROM " + table.name().sql;
    const std::vector<std::string> primary_key =
        table.info() ? table.info()->primary_key : std::vector<std::string>();
    if (source.keys.empty()) source.keys = primary_key;
    source.keys_are_unique =
        !primary_key.empty() && std::ranges::equal(source.keys, primary_key, equals_ignoring_case);
  }
  source.fields = database.prepare(source.select, nullptr)->describe();
  for (const std::string& key : source.keys) source.fields->index(key);
  return source;
}

/// A last value that stays in the file says nothing once the source or the step has been renamed.
void refuse_to_start_again(const state::Position& start, const PositionStore& store) {
  for (const state::StoredPosition& other : store.others()) {
    const state::Position reached = state::Position::parse(other.text);
    if (reached.given != start.given || reached.cursor != start.cursor) continue;
    if (reached.rows_delivered == 0) continue;
    throw Error("target_not_empty",
                "this step has no position, and \"{}\" has loaded rows from the same last value on",
                other.key)
        .note("if that was this load under another name, starting there again would double them")
        .help(
            "say where they end now with a new `last_value`; if this is another source, give it "
            "a `position_name`");
  }
}

void run(const IncrementalOptions& options, StepContext& context) {
  db::Address address = context.address(options.source.connection);
  if (address.product == db::Product::PostgreSql)
    address.options["application_name"] = state::kReaderName;
  Conventions exact = context.conventions();
  exact.kettle = exact.empty_is_null = false;
  const auto database = db::connect(address, {exact, context.batch_rows(), context.stop()});
  const state::IncrementalSource source = describe_source(options, *database, context);

  const std::unique_ptr<PositionStore> store = open_position(
      options.position, address.database + "." + context.resolve(options.source.table), context);
  if (store->text().empty() && store->targets_have_rows() && !options.changes &&
      options.last_value.empty()) {
    throw Error("target_not_empty", "the target holds rows, but no position for this step")
        .note("reading from the start could double them")
        .help("say where they end with `last_value`, or set that to \"start\"");
  }
  state::IncrementalRead read(source, store->text(), context.resolve(options.last_value));
  if (!options.changes) refuse_to_start_again(read.position(), *store);
  const bool is_new = read.find_top(*database);
  read.settle(*database, state::find_horizon(*database, is_new, context.stop()));

  bool emitted = false;
  const auto emit = [&](const Batch& batch) {
    context.count({.input = batch.rows()});
    context.emit(batch);
    emitted = true;
  };
  if (address.driver == db::Driver::Sqlite) {
    // A read that waited for the next steps would keep them from writing to the same file.
    SpillFile rows;
    read.read(*database, [&](const Batch& batch) { rows.push(batch); });
    store->claim();
    while (const std::optional<Batch> batch = rows.pop()) emit(*batch);
  } else {
    store->claim();
    read.read(*database, emit);
  }
  if (!emitted) context.emit(Batch(source.fields));
  store->write(read.position().to_text());
  const std::string last = read.text_of(read.position().last);
  context.log().basic(message("Read up to {} = {}; {}", source.cursor,
                              last.empty() ? "nothing" : last, read.guarantee()));
}

Bound bind(const IncrementalOptions& options, BindContext& context) {
  if (options.sql.empty() == options.source.table.empty()) {
    throw Error("bad_option", "the step needs either a query or a table");
  }
  if (context.copies() > 1)
    throw Error("bad_option", "each copy of this step would give all the new rows");
  return produce(nullptr, [&options](StepContext& running) { run(options, running); });
}

std::vector<DatabaseUse> uses(const IncrementalOptions& options, const Scope& scope) {
  return position_uses(options.position, scope);
}

void describe(StepSpec<IncrementalOptions>& step) {
  step.name = "incremental_input";
  step.family = "Databases";
  step.summary =
      "Reads the rows that earlier runs have not read, and commits its position with what the run "
      "writes.";
  step.example =
      "- incremental_input: {connection: shop, table: orders, cursor: updated_at, changes: true}\n"
      "- upsert: {connection: dw, table: orders, keys: id}";
  step.source = true;
  step.side_effects = true;
  step.implement(declare, bind);
  step.uses_databases(uses);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
