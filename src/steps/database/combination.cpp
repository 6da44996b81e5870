#include "db/rows/key_lookup.h"
#include "options/injection_keys.h"
#include "spill/key_table.h"
#include "steps/database/keyed_writer.h"
#include "steps/database/table_options.h"
#include "steps/database/technical_keys.h"
#include "steps/rows/java_map_order.h"
#include "steps/rows/new_fields.h"
#include "values/calendar.h"
#include "values/comparison.h"
#include "values/conversion.h"

namespace decant {
namespace {

struct CombinationOptions {
  TableOptions target;
  std::vector<ColumnOptions> keys;
  TechnicalKeyOptions key;
  bool remove_keys = false;
  bool hash = false;
  std::string hash_column;
  std::string date_column;
  bool lowest_key = false;
  Text commit_size = "100";
};

void declare_part(ColumnOptions& key, Options& options) {
  declare_natural_key(key, options);
  name_injection_keys(options, {{"column", "KEY_LOOKUP"}, {"field", "KEY_FIELDS"}});
}

void declare(CombinationOptions& combination, Options& options) {
  declare_table(combination.target, options);
  options.list(combination.keys, "keys", declare_part)
      .xml("fields/key")
      .required()
      .help("The columns whose values make a combination. NULL matches NULL.");
  declare_technical_key(combination.key, options);
  options.flag(combination.remove_keys, "remove_keys")
      .xml("replace")
      .injected("REPLACE_FIELDS")
      .help("Removes those fields from the row.");
  options.flag(combination.hash, "hash")
      .xml("crc")
      .injected("USE_HASH")
      .help("Also stores and looks for Kettle's hash of the values, which one index can cover.");
  options.text(combination.hash_column, "hash_column")
      .xml("crcfield")
      .injected("HASH_FIELD")
      .help("The column for that.");
  options.text(combination.date_column, "date_column")
      .xml("last_update_field")
      .injected("LAST_UPDATE_FIELD")
      .help("A column for the time at which a row is inserted.");
  options.flag(combination.lowest_key, "lowest_key")
      .xml("preloadCache")
      .injected("PRELOAD_CACHE")
      .help("Takes the lowest key where the table holds a combination twice.");
  declare_commit_size(combination.commit_size, options).absent("0").injected("COMMIT_SIZE");
  name_injection_keys(
      options,
      {{"table", "TABLE_NAME"}, {"schema", "SCHEMA_NAME"}, {"connection", "CONNECTIONNAME"}});
  options.passes_over("cache_size");
}

struct CombinationPlan {
  WriterSetting setting;
  TechnicalKey key;
  CombinationOptions options;
  std::vector<db::Key> keys;
  /// The input's fields and the technical key, and those of them that go on.
  SchemaPtr keyed;
  std::vector<size_t> kept;
  SchemaPtr output;
};

/// By Type: what Kettle's hash takes for a NULL.
constexpr uint32_t kNullHashes[] = {8, 16, 4, 32, 2, 128, 1, 64};

class Combination : public KeyedWriter {
 public:
  Combination(Turn& turn, const CombinationPlan& plan)
      : KeyedWriter(turn, turn.table(), plan.setting, "CBL001"),
        plan_(plan),
        fields_(with_hash_and_date(*setting_.input)),
        lookup_(database_, table_, {table_, tests(), *fields_, setting_.conventions},
                {table_.column(plan.key.column)},
                plan.options.lowest_key ? table_.column(plan.key.column) : "", false,
                setting_.conventions),
        inserts_(turn, table_, plan.key, written(), *fields_, setting_.conventions) {}

 private:
  static SchemaPtr with_hash_and_date(Schema fields) {
    fields.add({"hash", Type::Integer});
    fields.add({"now", Type::Date});
    return share(std::move(fields));
  }
  size_t hash_index() const { return setting_.input->size(); }

  std::vector<db::Key> tests() const {
    std::vector<db::Key> keys = plan_.keys;
    if (plan_.options.hash)
      keys.push_back({.column = plan_.options.hash_column, .field = hash_index()});
    return keys;
  }

  db::FieldColumns written() const {
    db::FieldColumns columns;
    for (const db::Key& key : lookup_.match().keys()) columns.add(key.column, key.field, *fields_);
    if (!plan_.options.date_column.empty()) {
      columns.add(table_.column(plan_.options.date_column), hash_index() + 1, *fields_);
    }
    return columns;
  }

  Column hashes(const Batch& rows) const {
    if (!plan_.options.hash) return Column::nulls(Type::Integer, rows.rows());
    std::vector<uint32_t> all(rows.rows(), 0);
    for (const db::Key& key : plan_.keys) {
      const Column given = rows.column(key.field);
      const Column hashed =
          given.type() == Type::String
              ? TextPrinter(rows.field(key.field), setting_.conventions).print(given)
              : given;
      for (size_t row = 0; row < rows.rows(); ++row) {
        all[row] ^= counts_as_null(given, row, setting_.conventions)
                        ? kNullHashes[static_cast<size_t>(given.type())]
                        : java_hash(hashed, row);
      }
    }
    ColumnBuilder column(Type::Integer, all.size());
    for (const uint32_t hash : all) column.append_integer(static_cast<int32_t>(hash));
    return column.finish();
  }

  std::string prepare_for_batches() override {
    return prepare_groups(lookup_.match(), *fields_, {&inserts_.columns(), {}});
  }

  Applied apply(const Batch& input) override {
    const Column more[] = {
        hashes(input), Column::repeat(Value::of_integer(now().millis(), Type::Date), input.rows())};
    const Batch rows = input.extended(fields_, more);
    // A row takes the key of the first with its very values, as it would from Kettle's cache.
    const Rows numbers = KeyTable().insert(db::exact_keys(lookup_.match().parameters(rows)));
    Rows firsts;
    for (size_t row = 0; row < rows.rows(); ++row) {
      if (numbers[row] == firsts.size()) firsts.push_back(row);
    }
    Applied done;
    done.added = keys_of(rows.take(firsts), done.counts).take(numbers);
    return done;
  }

  Column keys_of(const Batch& rows, Counts& counts) {
    std::vector<int64_t> keys(rows.rows());
    Rows fresh;
    const auto write = [&] {
      if (fresh.empty()) return;
      const Column made = inserts_.insert(rows.take(fresh));
      for (size_t index = 0; index < fresh.size(); ++index)
        keys[fresh[index]] = made.integer(index);
      counts.output += fresh.size();
      fresh.clear();
    };
    db::LookAhead ahead(lookup_, rows, groups_of(rows), write);
    for (size_t row = 0; row < rows.rows(); ++row) {
      if (const auto [stored, place] = ahead.find(row); stored != nullptr) {
        keys[row] = technical_key_at(*stored, place, 0, setting_.conventions);
      } else {
        ahead.will_write(row);
        fresh.push_back(row);
      }
    }
    write();
    counts.input += rows.rows();
    ColumnBuilder column(Type::Integer, keys.size());
    for (const int64_t key : keys) column.append_integer(key);
    return column.finish();
  }

  void forget() override { inserts_.forget(); }
  std::optional<Type> added_type() const override { return Type::Integer; }
  Batch output_of(const Batch& input, const Column& added) const override {
    return input.extended(plan_.keyed, {&added, 1}).selected(plan_.output, plan_.kept);
  }

  CombinationPlan plan_;
  SchemaPtr fields_;
  db::KeyLookup lookup_;
  KeyedInserts inserts_;
};

Bound bind(const CombinationOptions& options, BindContext& context) {
  check_table_and_keys(options.target, options.keys.size());
  CombinationPlan plan{
      .setting = WriterSetting(context),
      .key =
          TechnicalKey(options.key, options.target.use(DatabaseUse::Kind::Write, context), context),
      .options = options};
  Schema keyed = *context.input();
  for (const ColumnOptions& key : options.keys) {
    if (context.input_was_empty()) break;
    plan.keys.push_back({key.column, db::KeyTest::EqualOrBothNull, key.field_in(keyed)});
  }
  Field added = new_field(options.key.column, Type::Integer, context);
  if (context.conventions().kettle) added.format.length = 10;
  keyed.add(std::move(added));
  std::vector<Field> output;
  for (size_t index = 0; index < keyed.size(); ++index) {
    if (options.remove_keys && is_key_field(plan.keys, index)) continue;
    plan.kept.push_back(index);
    output.push_back(keyed[index]);
  }
  plan.keyed = share(std::move(keyed));
  plan.output = share(Schema(std::move(output)));
  const auto make = [plan](Turn& turn) { return std::make_unique<Combination>(turn, plan); };
  return write_rows(plan.output, keyed_write_plan(make, options.commit_size, context));
}

std::vector<DatabaseUse> uses(const CombinationOptions& options, const Scope& scope) {
  return {options.target.use(DatabaseUse::Kind::Write, scope)};
}

void describe(StepSpec<CombinationOptions>& step) {
  step.name = "combination";
  step.kettle = "CombinationLookup";
  step.family = "Databases";
  step.summary =
      "Adds the key of a table's row with these values, and inserts one if there is none.";
  step.example =
      "- combination:\n    connection: dw\n    table: dim_flags\n    keys: [channel, paid]\n"
      "    technical_key: flags_id";
  step.side_effects = true;
  step.rehearses = true;
  step.implement(declare, bind);
  step.uses_databases(uses);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
