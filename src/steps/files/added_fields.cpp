#include "steps/files/added_fields.h"

#include <algorithm>

namespace decant {

AddedFields::AddedFields(const ReadTextOptions& text, const Scope& scope)
    : numbers_by_file_(text.row_numbers_by_file),
      kettle_(scope.conventions().kettle),
      line_end_(scope.conventions().line_end) {
  const auto add = [&](Kind kind, const std::string& name, Type type, int length) {
    if (trim(name).empty()) return;
    Field field = make_field(name, type, scope.conventions());
    if (kettle_) field.format.length = length;
    field.origin = scope.name();
    added_.push_back({kind, std::move(field)});
  };
  if (text.ignore_errors) {
    add(Kind::ErrorCount, text.error_count_field, Type::Integer, 10);
    add(Kind::ErrorFields, text.error_fields_field, Type::String, -1);
    add(Kind::ErrorText, text.error_text_field, Type::String, -1);
  }
  add(Kind::Path, text.file_name_field, Type::String, 100);
  add(Kind::RowNumber, text.row_number_field, Type::Integer, 10);
  add(Kind::Name, scope.resolve(text.short_name_field), Type::String, 100);
  add(Kind::Extension, scope.resolve(text.extension_field), Type::String, 100);
  add(Kind::Folder, scope.resolve(text.folder_field), Type::String, 100);
  // Kettle calls the size a String.
  add(Kind::Size, scope.resolve(text.size_field), kettle_ ? Type::String : Type::Integer, 9);
  add(Kind::Hidden, scope.resolve(text.hidden_field), Type::Boolean, -1);
  add(Kind::Modified, scope.resolve(text.modified_field), Type::Date, -1);
  add(Kind::Uri, scope.resolve(text.uri_field), Type::String, 100);
  add(Kind::RootUri, scope.resolve(text.root_uri_field), Type::String, 100);
}

void AddedFields::append_fields(Schema& schema) const {
  for (const Added& added : added_) schema.add(added.field);
}

Value AddedFields::fact(const Added& added, const files::FileInfo& file) const {
  const std::string& path = file.path;
  const std::string name = file.name();
  const bool is_local = path.starts_with('/');
  switch (added.kind) {
    case Kind::Name:
      return Value::of_text(name);
    case Kind::Extension: {
      const size_t dot = name.rfind('.');
      return Value::of_text(dot == 0 || dot == std::string::npos ? "" : name.substr(dot + 1));
    }
    case Kind::Folder:
      return Value::of_text(path.substr(0, std::max<size_t>(path.rfind('/'), 1)));
    case Kind::Size:
      return kettle_ ? Value::of_text(std::to_string(file.size)) : Value::of_integer(file.size);
    case Kind::Hidden:
      return Value::of_boolean(name.starts_with('.'));
    case Kind::Modified:
      return Value::of_integer(file.modified_millis, Type::Date);
    case Kind::Uri:
      return Value::of_text(is_local ? "file://" + path : path);
    case Kind::RootUri:
      return Value::of_text(is_local ? "file:///" : path.substr(0, path.rfind("!/") + 2));
    default:
      return Value::of_text(path);
  }
}

Value AddedFields::about_errors(Kind kind, const files::TextRows& rows,
                                std::span<const files::TextProblem> problems,
                                int64_t number) const {
  if (kind == Kind::ErrorCount) return Value::of_integer(std::ssize(problems));
  std::vector<std::string> parts;
  for (const files::TextProblem& problem : problems) {
    const Field* field =
        problem.field == files::kWholeRow ? nullptr : &rows.batch.field(problem.field);
    if (kind == Kind::ErrorFields) {
      if (field != nullptr) parts.push_back(field->name);
    } else if (!kettle_ || field == nullptr) {
      parts.push_back(problem.message);
    } else {
      const std::string& mask = field->format.mask;
      parts.push_back(
          message("Couldn't parse field [{}] with value [{}], format [{}] on data row [{}].",
                  kettle_type(*field), problem.value, mask.empty() ? "null" : mask, number));
    }
  }
  return Value::of_text(join(parts, kind == Kind::ErrorFields ? "\t" : line_end_));
}

void AddedFields::append_columns(const files::TextRows& rows, const Rows& kept,
                                 const files::FileInfo& file, Numbers before,
                                 std::vector<Column>& columns) const {
  for (const Added& added : added_) {
    if (added.kind != Kind::RowNumber && added.kind > Kind::ErrorText) {
      columns.push_back(Column::repeat(fact(added, file), kept.size()));
      continue;
    }
    ColumnBuilder column(added.field.type, kept.size());
    for (size_t i = 0; i < kept.size(); ++i) {
      // Counting by file, Kettle gives a skipped row a number too.
      const int64_t number = 1 + (numbers_by_file_ ? before.in_file + kept[i] : before.written + i);
      if (added.kind == Kind::RowNumber) {
        column.append_integer(number);
      } else {
        const auto own =
            std::ranges::equal_range(rows.problems, kept[i], {}, &files::TextProblem::row);
        column.append(about_errors(added.kind, rows, own, number));
      }
    }
    columns.push_back(column.finish());
  }
}

}  // namespace decant
