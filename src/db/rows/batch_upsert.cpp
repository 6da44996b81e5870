#include "db/rows/batch_upsert.h"

#include <algorithm>

#include "db/rows/key_groups.h"
#include "db/rows/row_order.h"

namespace decant::db {
namespace {

Error doubt(std::string_view why) { return {"doubtful_keys", "{}", why}; }

/// The keys, and then `more`.
FieldColumns keys_and(const UpsertShape& shape, const FieldColumns& more) {
  FieldColumns all;
  for (const Key& key : shape.match.keys()) all.add(key.column, key.field, *shape.input);
  for (size_t index = 0; index < more.size(); ++index) {
    all.add(more.columns()[index], more.indexes()[index], *shape.input);
  }
  return all;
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
    if (shape.inserted.field_for(key.column) != key.field) {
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
  keys_.fill(input, shape_->match.rows_that_can_match(input));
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

std::vector<size_t> BatchUpsert::count_repeats(const Batch& input) {
  const Rows groups = number_staged_keys(*database_, keys_, input, shape_->conventions);
  std::vector<size_t> seen(input.rows(), 0);
  std::vector<size_t> repeats(input.rows(), 0);
  for (size_t row = 0; row < input.rows(); ++row) {
    if (groups[row] != kNoRow) repeats[row] = seen[groups[row]]++;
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
      const ChangeTest change(shape_->updated, *stored->schema(), shape_->conventions);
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
