#include "db/rows/batch_upsert.h"

#include <algorithm>

#include "db/rows/row_order.h"
#include "values/conversion.h"

namespace decant::db {
namespace {

Error doubt(std::string_view why) { return {"doubtful_keys", "{}", why}; }

bool native_type_has(const Field& field, std::string_view word) {
  return to_lower(field.native_type).find(word) != std::string::npos;
}

/// Whether the column compares with the field as it does with a stored copy of the field.
bool compares_alike(const Field& column, const Field& field) {
  for (const std::string_view inexact : {"float", "real", "double"}) {
    if (native_type_has(column, inexact)) return false;
  }
  return column.type == field.type || (is_numeric(column.type) && is_numeric(field.type)) ||
         (is_temporal(column.type) && is_temporal(field.type));
}

std::optional<size_t> field_for(const FieldColumns& columns, const std::string& column) {
  const auto found = std::ranges::find(columns.columns(), column);
  if (found == columns.columns().end()) return std::nullopt;
  return columns.indexes()[found - columns.columns().begin()];
}

/// The keys, and then `more`.
FieldColumns keys_and(const UpsertShape& shape, const FieldColumns& more) {
  FieldColumns all;
  for (const Key& key : shape.match.keys()) all.add(key.column, key.field, *shape.input);
  for (size_t index = 0; index < more.size(); ++index) {
    all.add(more.columns()[index], more.indexes()[index], *shape.input);
  }
  return all;
}

/// A key that its column rounds or cuts is stored as another key than the one looked for.
void check_stored_as_given(const Batch& staged, size_t key, const Column& numbers,
                           const Field& field, const Column& given,
                           const Conventions& conventions) {
  const Column stored = staged.column(key);
  const bool is_text = field.type == Type::String && stored.type() == Type::String;
  const std::string native_type = to_lower(staged.field(key).native_type);
  const bool pads = native_type.starts_with("bpchar") || native_type.starts_with("char(") ||
                    native_type.starts_with("character(");
  const Comparer comparer(field, staged.field(key), conventions);
  for (size_t row = 0; row < staged.rows(); ++row) {
    const auto at = static_cast<size_t>(numbers.integer(row));
    const bool same =
        is_text ? trimmed(stored.text(row), pads ? Trim::Right : Trim::None) == given.text(at)
                : comparer.compare(given, at, stored, row) == 0;
    if (!same) throw doubt("a column does not hold a key as it is given");
  }
}

}  // namespace

std::string BatchUpsert::why_not(Database& database, const UpsertShape& shape) {
  std::vector<std::string> changing = shape.updated.columns();
  for (const std::string& column : changing) {
    if (shape.table.column_info(column) == nullptr) return "a column is not in the catalogue";
  }
  for (const Key& key : shape.match.keys()) {
    if (key.test != KeyTest::Equal && key.test != KeyTest::EqualOrBothNull) {
      return "a key is not tested for equality";
    }
    if (field_for(shape.inserted, key.column) != key.field) {
      return "a key column is not written from its key field";
    }
    const ColumnInfo* column = shape.table.column_info(key.column);
    if (column == nullptr || !compares_alike(column->field, (*shape.input)[key.field])) {
      return "a key's field and its column are of different or inexact types";
    }
    // Set from its own field, a key stays equal to what it was.
    std::erase(changing, key.column);
  }
  return why_row_order_matters(database, shape.table, changing);
}

BatchUpsert::BatchUpsert(Database& database, const UpsertShape& shape, RowUpsert& by_row)
    : database_(&database),
      shape_(&shape),
      by_row_(&by_row),
      keys_(database, shape.table, keys_and(shape, {})),
      changes_(database, shape.table, keys_and(shape, shape.updated)) {}

void BatchUpsert::forget_loaders() {
  keys_.forget_loader();
  changes_.forget_loader();
  loader_.reset();
}

UpsertCounts BatchUpsert::apply(const Batch& input) {
  keys_.fill(input, rows_that_can_match(input));
  const std::vector<size_t> repeats = count_repeats(input);
  std::vector<Rows> rounds(std::ranges::max(repeats) + 1);
  for (size_t row = 0; row < input.rows(); ++row) rounds[repeats[row]].push_back(row);

  const std::string on = join_condition(input);
  const RowUpsert::Parameters parameters = by_row_->parameters(input);
  std::vector<Found> found(input.rows(), Found::Nothing);
  UpsertCounts counts;
  for (size_t round = 0; round < rounds.size(); ++round) {
    const bool singly = round > 0 && rounds[round].size() < kFewestRows;
    for (const size_t row : rounds[round]) found[row] = singly ? Found::Mixed : Found::Nothing;
    if (round > 0 && !singly) keys_.fill(input, rounds[round]);
    if (!singly) look_up(input, on, found);

    const uint64_t inserted_before = counts.inserted;
    Rows fresh;
    Rows changed;
    for (const size_t row : rounds[round]) {
      if (found[row] == Found::Nothing) fresh.push_back(row);
      if (found[row] == Found::Different) changed.push_back(row);
      if (found[row] == Found::Mixed) by_row_->apply(parameters, row, counts);
    }
    counts.inserted += fresh.size();
    counts.updated += changed.size();
    if (round > 0 && counts.inserted != inserted_before) {
      throw doubt("a row that was written is not found by its key");
    }
    update(input, on, changed);
    insert(input, fresh);
  }
  return counts;
}

Rows BatchUpsert::rows_that_can_match(const Batch& input) const {
  Rows rows;
  for (size_t row = 0; row < input.rows(); ++row) {
    const bool cannot = std::ranges::any_of(shape_->match.keys(), [&](const Key& key) {
      return key.test == KeyTest::Equal &&
             counts_as_null(input.stored()[key.field], row, shape_->conventions);
    });
    if (!cannot) rows.push_back(row);
  }
  return rows;
}

std::vector<size_t> BatchUpsert::count_repeats(const Batch& input) {
  const std::vector<Key>& keys = shape_->match.keys();
  std::vector<std::string> columns;
  columns.reserve(keys.size());
  for (size_t key = 0; key < keys.size(); ++key) columns.push_back(message("c{}", key));
  const std::unique_ptr<Reader> reader = database_->query(
      message("SELECT {0}, n, ROW_NUMBER() OVER (PARTITION BY {0} ORDER BY n) AS nth FROM {1}",
              join(columns, ", "), keys_.name()));
  // Read to the end before any doubt: abandoning a query could cancel the transaction.
  std::vector<Batch> staged;
  while (std::optional<Batch> batch = reader->next()) staged.push_back(std::move(*batch));

  std::vector<size_t> repeats(input.rows(), 0);
  for (const Batch& batch : staged) {
    const Column numbers = batch.column(keys.size());
    for (size_t key = 0; key < keys.size(); ++key) {
      check_stored_as_given(batch, key, numbers, input.field(keys[key].field),
                            input.column(keys[key].field), shape_->conventions);
    }
    // MySQL counts in an unsigned type, which is read as a BigNumber.
    const Column nth = Converter(batch.field(keys.size() + 1), Type::Integer, shape_->conventions)
                           .convert(batch.column(keys.size() + 1));
    for (size_t row = 0; row < batch.rows(); ++row) {
      repeats[numbers.integer(row)] = nth.integer(row) - 1;
    }
  }
  return repeats;
}

std::string BatchUpsert::join_condition(const Batch& input) const {
  std::vector<std::string> conditions;
  for (const Key& key : shape_->match.keys()) {
    // Servers join by plain equality much faster, so NULLs are matched only when there are some.
    bool matches_nulls = false;
    for (size_t row = 0; key.test == KeyTest::EqualOrBothNull && row < input.rows(); ++row) {
      matches_nulls |= counts_as_null(input.stored()[key.field], row, shape_->conventions);
    }
    const size_t index = conditions.size();
    conditions.push_back(
        matches_nulls
            ? message("(t.{0} = s.c{1} OR (t.{0} IS NULL AND s.c{1} IS NULL))", key.column, index)
            : message("t.{} = s.c{}", key.column, index));
  }
  return join(conditions, " AND ");
}

void BatchUpsert::look_up(const Batch& input, const std::string& on, std::vector<Found>& found) {
  std::string selected;
  for (const std::string& column : shape_->updated.columns()) selected += "t." + column + ", ";
  const std::unique_ptr<Reader> reader =
      database_->query(message("SELECT {}s.n FROM {} s JOIN {} t ON {}", selected, keys_.name(),
                               shape_->table.name().sql, on));
  const Batch given = shape_->updated.of(input);
  std::optional<Error> failure;
  while (const std::optional<Batch> stored = reader->next()) {
    try {
      const ChangeTest change(*shape_, *stored->schema());
      const Column numbers = stored->column(shape_->updated.size());
      for (size_t match = 0; match < stored->rows(); ++match) {
        const auto row = static_cast<size_t>(numbers.integer(match));
        const Found now =
            change.differs(*stored, match, given, row) ? Found::Different : Found::Same;
        found[row] = found[row] == Found::Nothing || found[row] == now ? now : Found::Mixed;
      }
    } catch (const Error& error) {
      failure = error;
    }
  }
  if (failure) throw Error(*failure);
}

void BatchUpsert::update(const Batch& input, const std::string& on, const Rows& rows) {
  if (rows.empty()) return;
  changes_.fill(input, rows);
  const bool mysql = database_->address().product == Product::MySql;
  std::vector<std::string> settings;
  for (size_t index = shape_->match.keys().size(); index < changes_.columns().size(); ++index) {
    settings.push_back(
        message("{}{} = s.c{}", mysql ? "t." : "", changes_.columns().columns()[index], index));
  }
  const std::string& table = shape_->table.name().sql;
  const std::string set = join(settings, ", ");
  // MySQL locks every row that it reads, so it must start from the staged ones.
  database_->execute(mysql ? message("UPDATE {} s STRAIGHT_JOIN {} t ON {} SET {}", changes_.name(),
                                     table, on, set)
                           : message("UPDATE {} AS t SET {} FROM {} AS s WHERE {}", table, set,
                                     changes_.name(), on));
}

void BatchUpsert::insert(const Batch& input, const Rows& rows) {
  if (rows.empty()) return;
  if (!loader_) {
    loader_ = database_->load({shape_->table.name(), shape_->inserted.columns()},
                              shape_->inserted.schema());
  }
  loader_->write(shape_->inserted.of(input).take(rows));
  loader_->flush();
}

}  // namespace decant::db
