#include "steps/documents/document_facts.h"

#include "values/conversion.h"

namespace decant {
namespace {

using files::FileInfo;

Value path_of(const FileInfo& file) { return Value::of_text(file.path); }
Value name_of(const FileInfo& file) { return Value::of_text(file.name()); }
Value size_of(const FileInfo& file) { return Value::of_integer(file.size); }
Value hidden(const FileInfo& file) { return Value::of_boolean(file.name().starts_with('.')); }
Value modified(const FileInfo& file) { return Value::of_integer(file.modified_millis, Type::Date); }

Value extension_of(const FileInfo& file) {
  const std::string name = file.name();
  const size_t dot = name.rfind('.');
  return Value::of_text(dot == 0 || dot == std::string::npos ? "" : name.substr(dot + 1));
}

Value folder_of(const FileInfo& file) {
  return Value::of_text(file.path.substr(0, std::max<size_t>(file.path.rfind('/'), 1)));
}

Value uri_of(const FileInfo& file) {
  return Value::of_text(file.path.starts_with('/') ? "file://" + file.path : file.path);
}

Value root_uri_of(const FileInfo& file) {
  const std::string& path = file.path;
  return Value::of_text(path.starts_with('/') ? "file:///" : path.substr(0, path.rfind("!/") + 2));
}

}  // namespace

DocumentFacts::DocumentFacts(const DocumentOptions& document, const Scope& scope) {
  const auto add = [&](const Text& name, Type type, int length, Fact fact) {
    if (trim(name.raw).empty()) return;
    Field& field = fields_.emplace_back(make_field(scope.resolve(name), type, scope.conventions()));
    if (scope.conventions().kettle) field.format.length = length;
    field.origin = scope.name();
    facts_.push_back(fact);
  };
  add(document.file_name_field, Type::String, 250, path_of);
  add(document.row_number_field, Type::Integer, 10, nullptr);
  add(document.short_name_field, Type::String, 100, name_of);
  add(document.extension_field, Type::String, 100, extension_of);
  add(document.folder_field, Type::String, 100, folder_of);
  add(document.size_field, Type::Integer, 9, size_of);
  add(document.hidden_field, Type::Boolean, -1, hidden);
  add(document.modified_field, Type::Date, -1, modified);
  add(document.uri_field, Type::String, 100, uri_of);
  add(document.root_uri_field, Type::String, 100, root_uri_of);
}

void DocumentFacts::append_columns(const FileInfo* file, int64_t first_number, size_t rows,
                                   std::vector<Column>& columns) const {
  for (size_t i = 0; i < facts_.size(); ++i) {
    if (facts_[i] != nullptr) {
      const Value fact = file != nullptr ? facts_[i](*file) : Value(fields_[i].type);
      columns.push_back(Column::repeat(fact, rows));
      continue;
    }
    ColumnBuilder numbers(Type::Integer, rows);
    while (numbers.size() < rows) numbers.append_integer(first_number++);
    columns.push_back(numbers.finish());
  }
}

}  // namespace decant
