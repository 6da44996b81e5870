#include "steps/database/technical_keys.h"

#include "db/rows/sequence_values.h"
#include "sdk/stand_ins.h"
#include "values/conversion.h"

namespace decant {
namespace {

using Source = TechnicalKeyOptions::Source;

constexpr Choice kSources[] = {{Source::TableMax, "table_max", "tablemax"},
                               {Source::AutoIncrement, "auto_increment", "autoinc"},
                               {Source::Sequence, "sequence", "sequence"}};

SchemaPtr with_key(Schema fields) {
  fields.add({"technical key", Type::Integer});
  return share(std::move(fields));
}

db::FieldColumns and_key(db::FieldColumns columns, std::string key, const Schema& fields) {
  columns.add(std::move(key), fields.size() - 1, fields);
  return columns;
}

}  // namespace

void declare_technical_key(TechnicalKeyOptions& key, Options& options) {
  options.text(key.column, "technical_key")
      .xml("fields/return/name")
      .required()
      .injected("TECHNICAL_KEY_FIELD")
      .help("The column that numbers the table's rows, and the new field with that number.");
  options.choice(key.source, "new_keys", kSources)
      .xml("fields/return/creation_method")
      .absent("tablemax")
      .forgiving()
      .injected("TECHNICAL_KEY_CREATION")
      .help("Where a new row's number comes from. `table_max` is one more than the highest.");
  options.text(key.sequence, "sequence")
      .injected("TECHNICAL_KEY_SEQUENCE|SEQUENCE_FROM")
      .help("The sequence, which is in the table's schema.");
  options.passes_over("fields/return/use_autoinc");
}

TechnicalKey::TechnicalKey(const TechnicalKeyOptions& options, const DatabaseUse& use,
                           const Scope& scope)
    : column(options.column),
      source(options.source),
      schema(use.schema),
      sequence(scope.resolve(options.sequence)) {
  if (column.empty()) throw Error("missing_option", "the step names no technical key");
}

Source TechnicalKey::source_on(db::Product product) const {
  using db::Product;
  const bool has_sequences = product != Product::MySql && product != Product::Sqlite;
  if (source == Source::Sequence && !has_sequences) return Source::TableMax;
  return source == Source::AutoIncrement && product == Product::Oracle ? Source::TableMax : source;
}

KeyedInserts::KeyedInserts(Turn& turn, const db::Table& table, const TechnicalKey& key,
                           db::FieldColumns columns, const Schema& fields, Conventions conventions)
    : database_(turn.database()),
      source_(key.source_on(database_.address().product)),
      sequence_(turn.dialect().table(key.schema, key.sequence)),
      highest_sql_(message("SELECT MAX({}) FROM {}", table.column(key.column), table.name().sql)),
      conventions_(std::move(conventions)),
      with_key_(with_key(fields)),
      insert_(database_, table.name(),
              source_ == Source::AutoIncrement
                  ? std::move(columns)
                  : and_key(std::move(columns), table.column(key.column), *with_key_)) {
  if (table.is_copy() && source_ != Source::TableMax) {
    throw beyond_a_trial("let the server make technical keys");
  }
  if (source_ == Source::Sequence && key.sequence.empty()) {
    throw Error("missing_option", "the step names no sequence for its new keys");
  }
}

Column KeyedInserts::insert(const Batch& rows) {
  if (source_ == Source::AutoIncrement) {
    Column keys = insert_.run_for_keys(rows);
    for (size_t row = 0; row < keys.size(); ++row) {
      if (keys.is_null(row)) throw Error("sql", "the table generated no technical key");
    }
    return keys;
  }
  Column keys = source_ == Source::Sequence
                    ? db::next_values(database_, sequence_, rows.rows(), conventions_)
                    : count_on(rows.rows());
  insert_.run(rows.extended(with_key_, {&keys, 1}));
  return keys;
}

Column KeyedInserts::count_on(size_t count) {
  if (!highest_) {
    highest_ =
        db::first_value(*database_.query(highest_sql_), Type::Integer, conventions_).integer();
  }
  ColumnBuilder keys(Type::Integer, count);
  for (size_t row = 0; row < count; ++row) keys.append_integer(++*highest_);
  return keys.finish();
}

void KeyedInserts::forget() {
  highest_.reset();
  insert_.forget_loader();
}

int64_t technical_key_at(const Batch& rows, size_t row, size_t index,
                         const Conventions& conventions) {
  const Column& column = rows.stored()[index];
  if (column.is_null(row)) {
    throw Error("bad_value", "a row of the table has NULL in column {}", rows.field(index).name);
  }
  if (column.type() == Type::Integer) return column.integer(row);
  return Converter(rows.field(index), Type::Integer, conventions)
      .convert(column.value(row))
      .integer();
}

}  // namespace decant
