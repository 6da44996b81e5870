#include "steps/flow/row_printer.h"

#include "base/diagnostic.h"

namespace decant {

RowPrinter::RowPrinter(Batch batch, const Conventions& conventions) : batch_(std::move(batch)) {
  for (const Field& field : *batch_.schema()) printers_.emplace_back(field, conventions);
}

std::string RowPrinter::value(size_t row, size_t field) const {
  try {
    const Value value = batch_.value(row, field);
    return value.is_null() ? "null" : printers_[field].print(value);
  } catch (const Error&) {
    // Lazy text that does not convert is often the very reason why the row is shown.
    const Column& stored = batch_.stored()[field];
    if (stored.type() != Type::String) throw;
    return std::string(stored.text(row));
  }
}

std::string RowPrinter::row(size_t row) const {
  std::vector<std::string> values;
  values.reserve(printers_.size());
  for (size_t i = 0; i < printers_.size(); ++i) values.push_back("[" + value(row, i) + "]");
  return join(values, ", ");
}

}  // namespace decant
