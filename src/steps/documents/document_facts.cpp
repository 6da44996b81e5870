#include "steps/documents/document_facts.h"

#include "steps/added_field.h"

namespace decant {

DocumentFacts::DocumentFacts(const DocumentOptions& document, const Scope& scope)
    : adds_path_(!trim(document.file_name_field).empty()),
      adds_number_(!trim(document.row_number_field).empty()),
      facts_(document, scope) {
  Schema added;
  if (adds_path_) {
    added.add(added_field(scope.resolve(document.file_name_field), Type::String, scope, 250));
  }
  if (adds_number_) {
    added.add(added_field(scope.resolve(document.row_number_field), Type::Integer, scope, 10));
  }
  facts_.append_fields(added);
  fields_ = added.fields();
}

void DocumentFacts::append_columns(const files::FileInfo* file, int64_t first_number, size_t rows,
                                   std::vector<Column>& columns) const {
  const size_t first = columns.size();
  if (adds_path_)
    columns.push_back(Column::repeat(file ? Value::of_text(file->path) : Value(), rows));
  if (adds_number_) columns.push_back(counting_from(first_number, rows));
  if (file != nullptr) facts_.append_columns(*file, rows, columns);
  while (columns.size() - first < fields_.size()) {
    columns.push_back(Column::nulls(fields_[columns.size() - first].type, rows));
  }
}

}  // namespace decant
