#include "steps/files/file_facts.h"

#include "files/paths.h"
#include "steps/added_field.h"
#include "values/conversion.h"

namespace decant {

void declare_file_facts(FileFactOptions& facts, Options& options) {
  const auto add = [&](Text& member, std::string_view key, std::string_view tag,
                       std::string_view help) { options.text(member, key).xml(tag).help(help); };
  add(facts.short_name_field, "short_name_field", "shortFileFieldName", "Adds the file's name.");
  add(facts.extension_field, "extension_field", "extensionFieldName", "Adds its extension.");
  add(facts.folder_field, "folder_field", "pathFieldName", "Adds its folder.");
  add(facts.size_field, "size_field", "sizeFieldName", "Adds its size in bytes.");
  add(facts.hidden_field, "hidden_field", "hiddenFieldName", "Adds whether it is hidden.");
  add(facts.modified_field, "modified_field", "lastModificationTimeFieldName",
      "Adds when it was last changed.");
  add(facts.uri_field, "uri_field", "uriNameFieldName", "Adds its URL.");
  add(facts.root_uri_field, "root_uri_field", "rootUriNameFieldName", "Adds the root of that URL.");
}

FileFacts::FileFacts(const FileFactOptions& facts, const Scope& scope, Type size_type) {
  const auto add = [&](Kind kind, const Text& option, Type type, int length) {
    const std::string name = scope.resolve(option);
    if (!trim(name).empty()) facts_.push_back({kind, added_field(name, type, scope, length)});
  };
  add(Kind::Name, facts.short_name_field, Type::String, 100);
  add(Kind::Extension, facts.extension_field, Type::String, 100);
  add(Kind::Folder, facts.folder_field, Type::String, 100);
  add(Kind::Size, facts.size_field, size_type, 9);
  add(Kind::Hidden, facts.hidden_field, Type::Boolean, -1);
  add(Kind::Modified, facts.modified_field, Type::Date, -1);
  add(Kind::Uri, facts.uri_field, Type::String, 100);
  add(Kind::RootUri, facts.root_uri_field, Type::String, 100);
}

void FileFacts::append_fields(Schema& schema) const {
  for (const Fact& fact : facts_) schema.add(fact.field);
}

void FileFacts::append_columns(const files::FileInfo& file, size_t rows,
                               std::vector<Column>& columns) const {
  for (const Fact& fact : facts_) columns.push_back(Column::repeat(value_of(fact, file), rows));
}

Value FileFacts::value_of(const Fact& fact, const files::FileInfo& file) {
  const std::string& path = file.path;
  const std::string name = file.name();
  switch (fact.kind) {
    case Kind::Name:
      return Value::of_text(name);
    case Kind::Extension:
      return Value::of_text(files::extension_of(name));
    case Kind::Folder:
      return Value::of_text(files::parent_of(path));
    case Kind::Size:
      return fact.field.type == Type::String ? Value::of_text(std::to_string(file.size))
                                             : Value::of_integer(file.size);
    case Kind::Hidden:
      return Value::of_boolean(name.starts_with('.'));
    case Kind::Modified:
      return Value::of_integer(file.modified_millis, Type::Date);
    case Kind::Uri:
      return Value::of_text(files::uri_of(path));
    case Kind::RootUri:
      break;
  }
  return Value::of_text(files::root_uri_of(path));
}

Column counting_from(int64_t first, size_t rows) {
  ColumnBuilder numbers(Type::Integer, rows);
  for (size_t row = 0; row < rows; ++row) numbers.append_integer(first++);
  return numbers.finish();
}

Column with_nulls_repeated(const Column& column, Value& last, bool empty_is_null) {
  ColumnBuilder filled(column.type(), column.size());
  size_t source = kNoRow;
  for (size_t row = 0; row < column.size(); ++row) {
    const bool is_empty =
        empty_is_null && column.type() == Type::String && column.text(row).empty();
    if (!column.is_null(row) && !is_empty) source = row;
    if (source == kNoRow && last.is_null()) {
      filled.append(column, row);
    } else if (source == kNoRow) {
      filled.append(last);
    } else {
      filled.append(column, source);
    }
  }
  if (source != kNoRow) last = column.value(source);
  return filled.finish();
}

}  // namespace decant
