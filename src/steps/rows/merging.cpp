#include "steps/rows/merging.h"

namespace decant {

void require_same_fields(const InputQueue& one, const InputQueue& two, bool by_name) {
  const auto described = [](const Schema& fields, size_t index) {
    if (index >= fields.size()) return std::string("missing");
    return message("{} ({})", fields[index].name, type_name(fields[index].type));
  };
  const Schema& left = *one.fields;
  const Schema& right = *two.fields;
  for (size_t index = 0; index < std::max(left.size(), right.size()); ++index) {
    const bool alike = index < left.size() && index < right.size() &&
                       left[index].type == right[index].type &&
                       (!by_name || equals_ignoring_case(left[index].name, right[index].name));
    if (alike) continue;
    throw Error("mixed_fields", "field {} is {} in the rows of \"{}\", and {} in those of \"{}\"",
                index + 1, described(left, index), one.step, described(right, index), two.step)
        .help("give both the same fields in the same order, with Select values");
  }
}

SortedInput::SortedInput(InputQueue input, Source source, Rows keys,
                         const std::vector<Field>& compared_as, const Conventions& conventions)
    : step_(std::move(input.step)),
      source_(std::move(source)),
      keys_(std::move(keys)),
      converters_(keys_.size()),
      encoder_(compared_as, conventions),
      batch_(input.fields) {
  for (size_t i = 0; i < keys_.size(); ++i) {
    const Field& own = batch_.field(keys_[i]);
    if (own.type != compared_as[i].type)
      converters_[i].emplace(own, compared_as[i].type, conventions);
  }
  if (!conventions.kettle) order_.emplace(compared_as, conventions);
}

size_t SortedInput::group_end() const {
  size_t end = row_ + 1;
  while (end < batch_.rows() && encoded_.text(end) == key()) ++end;
  return end;
}

void SortedInput::advance(size_t rows) {
  row_ += rows;
  if (!has_row()) load();
}

void SortedInput::load() {
  std::optional<Batch> batch = source_();
  if (!batch) return;
  batch_ = std::move(*batch);
  row_ = 0;
  std::vector<Column> columns = columns_at(batch_, keys_);
  for (size_t i = 0; i < columns.size(); ++i) {
    if (converters_[i]) columns[i] = converters_[i]->convert(columns[i]);
  }
  encoded_ = encoder_.encode(columns, batch_.rows());
  if (!order_) return;
  for (const KeyChanges::Change& change : order_->next(columns, batch_.rows())) {
    if (change.in_order) continue;
    throw order_->unsorted(change, message("the input from \"{}\"", step_))
        .help("sort every input by its keys, in the same way");
  }
}

void SortedInput::skip_rest() {
  while (has_row()) advance(batch_.rows() - row_);
}

}  // namespace decant
