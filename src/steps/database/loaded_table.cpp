#include "steps/database/loaded_table.h"

#include <algorithm>
#include <utility>

namespace decant {
namespace {

using db::KeyTest;

bool satisfies(KeyTest test, int order) {
  switch (test) {
    case KeyTest::NotEqual:
      return order != 0;
    case KeyTest::Less:
      return order < 0;
    case KeyTest::Greater:
      return order > 0;
    case KeyTest::GreaterOrEqual:
      return order >= 0;
    default:
      return order <= 0;
  }
}

}  // namespace

LoadedTable::LoadedTable(Batch rows, const std::vector<db::Key>& keys, const Schema& input,
                         const Conventions& conventions)
    : rows_(std::move(rows)), next_(rows_.rows(), kNoRow) {
  std::vector<Field> stored_fields;
  std::vector<Field> given_fields;
  std::vector<Column> columns;
  std::vector<bool> is_ruled_out(rows_.rows(), false);
  bool last_wins = true;
  for (size_t index = 0; index < keys.size(); ++index) {
    const db::Key& key = keys[index];
    const auto add_test = [&](KeyTest test, size_t field) {
      tests_.push_back(
          {test, index, field, Comparer(rows_.field(index), input[field], conventions)});
    };
    if (key.test == KeyTest::Equal || key.test == KeyTest::EqualOrBothNull) {
      stored_fields.push_back(rows_.field(index));
      given_fields.push_back(input[key.field]);
      given_fields.back().ordering = {};
      columns.push_back(rows_.column(index));
      equal_fields_.push_back(key.field);
      continue;
    }
    last_wins &= key.test == KeyTest::IsNull;
    if (key.test == KeyTest::IsNull || key.test == KeyTest::IsNotNull) {
      for (size_t row = 0; row < rows_.rows(); ++row) {
        const bool is_null = counts_as_null(rows_.stored()[index], row, conventions);
        if (is_null != (key.test == KeyTest::IsNull)) is_ruled_out[row] = true;
      }
    } else if (key.test == KeyTest::Between) {
      add_test(KeyTest::LessOrEqual, key.upper_field);
      add_test(KeyTest::GreaterOrEqual, key.field);
    } else {
      add_test(key.test, key.field);
    }
  }
  encoder_.emplace(given_fields, conventions);
  const Rows chains =
      chains_.insert(KeyEncoder(stored_fields, conventions).encode(columns, rows_.rows()));
  first_.assign(chains_.size(), kNoRow);
  for (size_t step = 0; step < rows_.rows(); ++step) {
    const size_t row = last_wins ? step : rows_.rows() - 1 - step;
    if (!is_ruled_out[row]) next_[row] = std::exchange(first_[chains[row]], row);
  }
}

Rows LoadedTable::find(const Batch& input) const {
  std::vector<Column> columns;
  columns.reserve(equal_fields_.size());
  for (const size_t field : equal_fields_) columns.push_back(input.column(field));
  Rows found = chains_.find(encoder_->encode(columns, input.rows()));
  for (size_t row = 0; row < found.size(); ++row) {
    size_t stored = found[row] == kNoRow ? kNoRow : first_[found[row]];
    while (stored != kNoRow && !passes(stored, input, row)) stored = next_[stored];
    found[row] = stored;
  }
  return found;
}

bool LoadedTable::passes(size_t stored, const Batch& input, size_t row) const {
  return std::ranges::all_of(tests_, [&](const Test& each) {
    return satisfies(each.test, each.comparer.compare(rows_.stored()[each.column], stored,
                                                      input.stored()[each.field], row));
  });
}

}  // namespace decant
