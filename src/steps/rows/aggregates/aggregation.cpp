#include "steps/rows/aggregates/aggregation.h"

#include <algorithm>

namespace decant {

Column with_zero_for_null(const Column& column, const Field& field) {
  if (!column.may_have_nulls() || !(is_numeric(field.type) || field.type == Type::String)) {
    return column;
  }
  Value zero = Value::of_text(field.type == Type::String ? "" : "0", column.type());
  if (column.type() == Type::Integer) zero = Value::of_integer(0);
  if (column.type() == Type::Number) zero = Value::of_number(0);
  ColumnBuilder out(column.type(), column.size());
  for (size_t row = 0; row < column.size(); ++row) {
    if (column.is_null(row)) {
      out.append(zero);
    } else {
      out.append(column, row);
    }
  }
  return out.finish();
}

Aggregation::Aggregation(const GroupPlan& plan, const SpillSettings& spill) : plan_(plan) {
  for (const Aggregate& result : plan.results) {
    accumulators_.push_back(result.make ? result.make(spill) : nullptr);
  }
}

void Aggregation::add(const Batch& rows, std::span<const size_t> groups) {
  if (groups.empty()) return;
  groups_ = std::max(groups_, std::ranges::max(groups) + 1);
  for (size_t i = 0; i < accumulators_.size(); ++i) {
    if (!accumulators_[i]) continue;
    try {
      accumulators_[i]->add(plan_.results[i].values(rows), groups, groups_);
    } catch (Error& error) {
      error.field(plan_.results[i].field.name);
      throw;
    }
  }
}

size_t Aggregation::bytes() const {
  size_t total = 0;
  for (const AccumulatorPtr& accumulator : accumulators_) {
    if (accumulator) total += accumulator->bytes();
  }
  return total;
}

Batch Aggregation::finish(size_t at_least) {
  const size_t count = std::max(std::exchange(groups_, 0), at_least);
  std::vector<Column> columns;
  for (size_t i = 0; i < accumulators_.size(); ++i) {
    const Aggregate& result = plan_.results[i];
    try {
      const Column column = accumulators_[i] ? accumulators_[i]->finish(count)
                                             : Column::nulls(result.field.type, count);
      columns.push_back(result.null_is_zero ? with_zero_for_null(column, result.field) : column);
    } catch (Error& error) {
      error.field(result.field.name);
      throw;
    }
  }
  return {plan_.result_fields, std::move(columns), count};
}

GroupCut::GroupCut(size_t rows, const Rows& starts) : ends_groups(!starts.empty()) {
  for (size_t group = 0; group < starts.size(); ++group) head_groups.resize(starts[group], group);
  tail_groups.resize(rows - head_groups.size());
}

}  // namespace decant
