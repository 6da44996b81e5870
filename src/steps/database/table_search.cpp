#include "steps/database/table_search.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "db/rows/attempt.h"
#include "sdk/transactions.h"
#include "steps/database/table_changes.h"

namespace decant {

using db::KeyTest;

TableSearch::TableSearch(SearchPlan plan, const Schema& input, StepContext& context)
    : plan_(std::move(plan)),
      conventions_(context.conventions()),
      link_(context.transactions().link(context.name())),
      memory_(context.memory()) {
  // Kettle leaves LIKE to the server.
  plan_.loads_all &= std::ranges::count(plan_.keys, KeyTest::Like, &db::Key::test) == 0;
  Turn turn(*link_);
  const db::Table table = turn.table();
  key_fields_ = share(bind_keys(turn.database(), table, input));
  std::vector<std::string> columns;
  columns.reserve(plan_.columns.size());
  for (const std::string& column : plan_.columns) columns.push_back(table.column(column));
  if (plan_.loads_all) {
    load(turn, table, columns);
    context.count({.input = loaded_->rows().rows()});
    return;
  }
  lookup_ = &turn.keep(std::make_unique<db::KeyLookup>(
      turn.database(), table, db::KeyMatch(table, plan_.keys, *key_fields_, conventions_), columns,
      plan_.order_by, plan_.rejects_several, conventions_));
  fields_ = lookup_->fields();
}

Schema TableSearch::bind_keys(db::Database& database, const db::Table& table, const Schema& input) {
  std::vector<Field> fields;
  for (db::Key& key : plan_.keys) {
    if (key.test == KeyTest::IsNull || key.test == KeyTest::IsNotNull) continue;
    const std::string probe =
        message("SELECT {} FROM {} WHERE 1 = 0", table.column(key.column), table.name().sql);
    const Type stored = (*database.prepare(probe, nullptr)->describe())[0].type;
    // No server compares text with a number as its user would wish.
    const bool converts =
        plan_.converts_keys || plan_.loads_all || (stored == Type::String && !conventions_.kettle);
    const auto add = [&](size_t& index) {
      Field field = input[index];
      field.lazy = nullptr;
      if (converts) field.type = stored;
      key_indexes_.push_back(std::exchange(index, fields.size()));
      fields.push_back(std::move(field));
    };
    add(key.field);
    if (key.test == KeyTest::Between) add(key.upper_field);
  }
  return Schema(std::move(fields));
}

void TableSearch::load(Turn& turn, const db::Table& table,
                       const std::vector<std::string>& columns) {
  std::vector<std::string> selected;
  selected.reserve(plan_.keys.size() + columns.size());
  for (const db::Key& key : plan_.keys) selected.push_back(table.column(key.column));
  selected.insert(selected.end(), columns.begin(), columns.end());
  const std::unique_ptr<db::Reader> reader = turn.database().query(
      message("SELECT {} FROM {}{}{}", join(selected, ", "), table.name().sql,
              trim(plan_.order_by).empty() ? "" : " ORDER BY ", plan_.order_by));
  std::vector<Batch> parts = {Batch(reader->schema())};
  while (std::optional<Batch> part = reader->next()) parts.push_back(std::move(*part));
  const Batch rows = Batch::concatenate(parts);
  parts.clear();
  memory_.hold(rows.bytes());
  const auto values = rows.schema()->begin() + static_cast<std::ptrdiff_t>(plan_.keys.size());
  fields_ = share(Schema(std::vector<Field>(values, rows.schema()->end())));
  loaded_.emplace(rows, plan_.keys, *key_fields_, conventions_);
}

Batch TableSearch::keys_of(const Batch& batch, Rejections& rejections) const {
  std::vector<Column> columns;
  for (const size_t index : key_indexes_) {
    const Type type = (*key_fields_)[columns.size()].type;
    Column column = batch.column(index);
    if (column.type() != type) {
      Rejections failed;
      column = Converter(batch.field(index), type, conventions_).convert(column, failed);
      rejections.insert(rejections.end(), failed.begin(), failed.end());
    }
    columns.push_back(std::move(column));
  }
  return {key_fields_, std::move(columns), batch.rows()};
}

TableSearch::Outcome TableSearch::search(const Batch& batch, StepContext& context) {
  Outcome outcome{.found = std::vector<bool>(batch.rows(), false)};
  const Batch keys = keys_of(batch, outcome.rejections);
  if (loaded_) {
    const Rows places = loaded_->find(keys);
    for (size_t row = 0; row < batch.rows(); ++row) outcome.found[row] = places[row] != kNoRow;
    std::vector<size_t> values(fields_->size());
    std::iota(values.begin(), values.end(), plan_.keys.size());
    outcome.rows = loaded_->rows().selected(fields_, values).take(places);
  } else {
    search_on_server(lookup_->match().parameters(keys), outcome, context);
  }
  std::ranges::stable_sort(outcome.rejections, {}, &Rejection::row);
  const auto repeats = std::ranges::unique(outcome.rejections, {}, &Rejection::row);
  outcome.rejections.erase(repeats.begin(), repeats.end());
  return outcome;
}

void TableSearch::search_on_server(const Batch& parameters, Outcome& outcome,
                                   StepContext& context) {
  const Rows numbers = asked_.insert(db::exact_keys(parameters));
  answers_.resize(asked_.size());
  Rows new_rows;
  Rows new_numbers;
  std::vector<bool> is_new(parameters.rows(), false);
  for (size_t row = 0; row < parameters.rows(); ++row) {
    if (std::exchange(answers_[numbers[row]].is_known, true)) continue;
    is_new[row] = true;
    new_rows.push_back(row);
    new_numbers.push_back(numbers[row]);
  }
  if (!new_rows.empty()) {
    const Turn turn(*link_);
    ask(turn.database(), parameters.take(new_rows), new_numbers);
  }

  BatchBuilder rows(fields_, parameters.rows());
  Counts counts;
  for (size_t row = 0; row < parameters.rows(); ++row) {
    Answer& answer = answers_[numbers[row]];
    const bool found = answer.row != kNoRow;
    outcome.found[row] = found;
    for (size_t index = 0; index < fields_->size(); ++index) {
      if (found) {
        rows[index].append(parts_[answer.part].stored()[index], answer.row);
      } else {
        rows[index].append_null();
      }
    }
    rows.end_row();
    if (answer.fault) outcome.rejections.emplace_back(faults_[*answer.fault]).row = row;
    if (answer.fault || (!found && !plan_.caches_misses)) answer.is_known = false;
    if (found && (is_new[row] || !plan_.cached_keys)) ++counts.input;
  }
  outcome.rows = rows.finish();
  context.count(counts);
  trim_cache();
}

void TableSearch::ask(db::Database& database, const Batch& parameters, const Rows& numbers) {
  db::Matches matches;
  const auto failure = db::attempt(database, [&] { matches = lookup_->find(parameters); });
  if (failure && !db::blames_the_row(*failure)) throw Error(*failure);
  if (failure && numbers.size() > 1) {
    for (size_t row = 0; row < numbers.size(); ++row) {
      ask(database, parameters.slice(row, 1), {numbers[row]});
    }
    return;
  }
  for (size_t row = 0; row < numbers.size(); ++row) {
    Answer& answer = answers_[numbers[row]];
    answer = {.is_known = true, .part = parts_.size()};
    if (!failure && !matches.several[row]) {
      answer.row = matches.places[row];
      continue;
    }
    const std::string keys = describe_keys(parameters, row, conventions_);
    answer.fault = faults_.size();
    faults_.push_back({.message = failure ? message("cannot look up {}: {}", keys, failure->what())
                                          : message("table {} has several rows with {}",
                                                    link_->use().table, keys)});
  }
  if (matches.rows.empty()) return;
  part_bytes_ += matches.rows.bytes();
  parts_.push_back(std::move(matches.rows));
}

void TableSearch::trim_cache() {
  faults_.clear();
  memory_.hold(part_bytes_ + asked_.bytes() + answers_.size() * sizeof(Answer));
  const bool has_room =
      plan_.cached_keys && (*plan_.cached_keys == 0 || asked_.size() <= *plan_.cached_keys);
  if (has_room && !memory_.should_spill()) return;
  asked_ = {};
  answers_.clear();
  parts_.clear();
  part_bytes_ = 0;
  memory_.hold(0);
}

}  // namespace decant
