#include "copy/files/row_filter.h"

#include <algorithm>
#include <set>

#include "copy/database/catalog.h"
#include "copy/files/column_types.h"
#include "files/table/text_codec.h"
#include "files/text/header.h"
#include "values/exact_conventions.h"

namespace decant::copy {
namespace {

void add_fields(const expr::Condition& condition, std::set<std::string>& names) {
  if (!condition.left.empty()) names.insert(condition.left);
  if (!condition.right.empty()) names.insert(condition.right);
  for (const expr::Condition& part : condition.parts) add_fields(part, names);
}

}  // namespace

RowFilter::RowFilter(const std::string& text, const TableShape& wanted, const TableShape& whole)
    : read_(wanted), schema_(wanted.schema()) {
  if (text.empty()) return;
  const expr::Condition condition = expr::parse_condition(text);
  std::set<std::string> names;
  add_fields(condition, names);
  for (const std::string& name : names) {
    if (places_among({name}, names_of(read_.columns))[0] != kAbsent) continue;
    read_.columns.push_back(whole.columns[required_places({name}, whole)[0]]);
  }
  predicate_.emplace(condition, *read_.schema(), exact_conventions(), Variables());
}

Batch RowFilter::applied(const Batch& batch) const {
  if (!predicate_) return batch;
  const std::vector<uint8_t> passes = predicate_->test(batch);
  Rows rows;
  for (size_t row = 0; row < passes.size(); ++row) {
    if (passes[row] != 0) rows.push_back(row);
  }
  return batch.selected(schema_, files::places_in_order(schema_->size())).take(rows);
}

TableShape with_columns(const TableShape& whole, const std::vector<std::string>& names) {
  if (names.empty()) return whole;
  TableShape shape{{}, whole.primary_key, whole.product};
  for (const size_t place : required_places(names, whole)) {
    shape.columns.push_back(whole.columns[place]);
  }
  const auto key_places = places_among(shape.primary_key, names_of(shape.columns));
  if (std::ranges::count(key_places, kAbsent) > 0) shape.primary_key.clear();
  return shape;
}

}  // namespace decant::copy
