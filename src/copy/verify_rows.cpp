#include "copy/verify_rows.h"

namespace decant::copy {
namespace {

using FormSize = uint32_t;

/// With `sized`, each form follows its size, so that they can be told apart again.
Column forms_of(const Batch& batch, const std::vector<ComparedColumn>& compared, bool sized) {
  std::vector<Column> columns;
  columns.reserve(compared.size());
  for (const ComparedColumn& each : compared) {
    columns.push_back(each.index ? batch.column(*each.index)
                                 : Column::nulls(Type::String, batch.rows()));
  }
  ColumnBuilder forms(Type::Binary, batch.rows());
  Bytes& out = forms.characters();
  for (size_t row = 0; row < batch.rows(); ++row) {
    for (size_t i = 0; i < columns.size(); ++i) {
      if (sized) out.append_raw(FormSize{0});
      const size_t start = out.size();
      compared[i].form.append(columns[i], row, out);
      const auto size = static_cast<FormSize>(out.size() - start);
      if (sized) std::memcpy(out.data() + start - sizeof(size), &size, sizeof(size));
    }
    forms.end_text();
  }
  return forms.finish();
}

std::string_view take_form(std::string_view& values) {
  FormSize size = 0;
  std::memcpy(&size, values.data(), sizeof(size));
  const std::string_view form = values.substr(sizeof(size), size);
  values.remove_prefix(sizeof(size) + size);
  return form;
}

SchemaPtr with_forms(std::vector<Field> fields) {
  fields.push_back({.name = "forms", .type = Type::Binary});
  return share(Schema(std::move(fields)));
}

}  // namespace

SortedRows::SortedRows(const std::vector<Part>& parts, const std::vector<ComparedColumn>& keys,
                       const std::vector<ComparedColumn>& values, const std::vector<size_t>& kept,
                       const SpillSettings& settings) {
  Sorter sorter(settings);
  SchemaPtr fields;
  const auto receive = [&](const Batch& batch) {
    std::vector<Field> kept_fields;
    std::vector<Column> columns;
    for (const size_t index : kept) {
      columns.push_back(batch.column(index));
      if (!fields)
        kept_fields.push_back({.name = batch.field(index).name, .type = batch.field(index).type});
    }
    if (!fields) fields = with_forms(std::move(kept_fields));
    columns.push_back(forms_of(batch, values, true));
    sorter.add(Batch(fields, std::move(columns), batch.rows()), forms_of(batch, keys, false));
    size_ += batch.rows();
  };
  for (const Part& part : parts) part(receive, settings.stop);
  if (size_ == 0) return;
  const SchemaPtr keyed_fields = with_forms(fields->fields());
  sorter.drain_with_keys([&](const Batch& rows, const Column& sorted_keys) {
    file_.push(rows.extended(keyed_fields, {&sorted_keys, 1}));
  });
}

SortedRows::Walk::Walk(const SortedRows& rows) : file_(&rows.file_) { load(); }

uint64_t SortedRows::Walk::pass(std::string_view key) {
  uint64_t rows = 0;
  while (!at_end() && this->key() <= key) {
    if (this->key() == key) ++rows;
    if (++row_ == batch_->rows()) load();
  }
  return rows;
}

void SortedRows::Walk::load() {
  row_ = 0;
  batch_ = next_batch_ < file_->size() ? std::make_shared<const Batch>(file_->peek(next_batch_++))
                                       : nullptr;
}

void ChosenRows::append(const SortedRows::Walk& walk, size_t first, size_t count) {
  for (const Column& column : std::span(walk.batch().stored()).subspan(first, count))
    builder_[next_field_++].append(column, walk.row());
}

void ChosenRows::end_row() {
  while (next_field_ < builder_.schema()->size()) builder_[next_field_++].append_null();
  next_field_ = 0;
  builder_.end_row();
  if (builder_.bytes() >= kBatchBytes) rows_.add(builder_.finish());
}

void ChosenRows::for_each(const Receiver& receive) {
  if (builder_.rows() > 0) rows_.add(builder_.finish());
  rows_.for_each(receive);
}

std::vector<size_t> differing_columns(std::string_view left, std::string_view right) {
  std::vector<size_t> columns;
  for (size_t column = 0; !left.empty(); ++column) {
    if (take_form(left) != take_form(right)) columns.push_back(column);
  }
  return columns;
}

}  // namespace decant::copy
