#include "steps/rows/keys.h"

#include <unistd.h>

#include <algorithm>

#include "values/conversion.h"

namespace decant {

Rows indexes_of(const Schema& schema, std::span<const std::string> names) {
  Rows indexes;
  for (const std::string& name : names) indexes.push_back(schema.index(name));
  return indexes;
}

Rows indexes_or_all(const Schema& schema, std::span<const std::string> names) {
  return names.empty() ? indexes_except(schema, {}) : indexes_of(schema, names);
}

Rows indexes_except(const Schema& schema, const Rows& indexes) {
  Rows others;
  for (size_t index = 0; index < schema.size(); ++index) {
    if (std::ranges::find(indexes, index) == indexes.end()) others.push_back(index);
  }
  return others;
}

std::vector<Field> fields_at(const Schema& schema, const Rows& indexes) {
  std::vector<Field> fields;
  for (const size_t index : indexes) fields.push_back(schema[index]);
  return fields;
}

std::vector<Column> columns_at(const Batch& batch, const Rows& indexes) {
  std::vector<Column> columns;
  for (const size_t index : indexes) columns.push_back(batch.column(index));
  return columns;
}

KeyEncoder exact_key_encoder(std::vector<Field> keys, const Conventions& conventions) {
  for (Field& key : keys) {
    const bool by_its_text = conventions.kettle && key.type == Type::BigNumber;
    key = {.type = by_its_text ? Type::String : key.type};
  }
  return {keys, conventions};
}

KeyChanges::KeyChanges(std::vector<Field> keys, const Conventions& conventions)
    : fields_(std::move(keys)), conventions_(conventions) {
  for (const Field& field : fields_) comparers_.emplace_back(field, field, conventions);
}

std::vector<KeyChanges::Change> KeyChanges::next(const std::vector<Column>& keys, size_t rows) {
  before_.clear();
  for (const Column& column : keys_) before_.push_back(column.slice(rows_ - 1, 1));
  keys_ = keys;
  rows_before_ += std::exchange(rows_, rows);

  std::vector<std::vector<int8_t>> orders;
  for (size_t key = 0; key < keys.size(); ++key) {
    const Column& column = keys[key];
    const Comparer& comparer = comparers_[key];
    auto order = comparer.compare(column.slice(1, rows - 1), column.slice(0, rows - 1));
    order.insert(order.begin(), before_.empty() ? 0 : comparer.compare(column, 0, before_[key], 0));
    orders.push_back(std::move(order));
  }
  std::vector<Change> changes;
  for (size_t row = 0; row < rows; ++row) {
    for (size_t key = 0; key < keys.size(); ++key) {
      if (orders[key][row] == 0) continue;
      changes.push_back({row, key, orders[key][row] > 0});
      break;
    }
  }
  return changes;
}

Error KeyChanges::unsorted(const Change& change, std::string_view input) const {
  const Field& field = fields_[change.key];
  const auto shown = [&](const Value& value) {
    return value.is_null() ? "NULL" : quoted_value(TextPrinter(field, conventions_).print(value));
  };
  const Column& column = keys_[change.key];
  const Value before = change.row > 0 ? column.value(change.row - 1) : before_[change.key].value(0);
  return Error("unsorted_input", "{} is not sorted: row {} has {} after {}", input,
               rows_before_ + change.row + 1, shown(column.value(change.row)), shown(before))
      .field(field.name);
}

GroupStarts::GroupStarts(std::vector<Field> keys, const Conventions& conventions,
                         std::string_view advice)
    : directions_(keys.size()),
      changes_(std::move(keys), conventions),
      requires_order_(!conventions.kettle),
      advice_(advice) {}

Rows GroupStarts::next(const std::vector<Column>& keys, size_t rows) {
  Rows starts;
  for (const KeyChanges::Change& change : changes_.next(keys, rows)) {
    std::optional<bool>& direction = directions_[change.key];
    if (!direction) direction = change.in_order;
    if (requires_order_ && *direction != change.in_order) {
      throw changes_.unsorted(change, "the input").help(advice_);
    }
    starts.push_back(change.row);
  }
  return starts;
}

SpillSettings spill_settings(StepContext& context, const Text& folder) {
  std::string path = folder.empty() ? "" : context.path(folder);
  // An old file often names a folder of the machine that it was written on.
  if (context.conventions().kettle && access(path.c_str(), W_OK) != 0) path.clear();
  return {context.memory(), context.batch_rows(), context.stop(), std::move(path)};
}

}  // namespace decant
