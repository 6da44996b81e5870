#include "steps/files/added_fields.h"

#include <algorithm>

#include "steps/added_field.h"

namespace decant {

AddedFields::AddedFields(const ReadTextOptions& text, const Scope& scope)
    : facts_(text.facts, scope, scope.conventions().kettle ? Type::String : Type::Integer),
      numbers_by_file_(text.row_numbers_by_file),
      kettle_(scope.conventions().kettle),
      line_end_(scope.conventions().line_end) {
  const auto add = [&](Kind kind, const std::string& name, Type type, int length) {
    if (!trim(name).empty()) added_.push_back({kind, added_field(name, type, scope, length)});
  };
  if (text.ignore_errors) {
    add(Kind::ErrorCount, text.error_count_field, Type::Integer, 10);
    add(Kind::ErrorFields, text.error_fields_field, Type::String, -1);
    add(Kind::ErrorText, text.error_text_field, Type::String, -1);
  }
  add(Kind::Path, text.file_name_field, Type::String, 100);
  add(Kind::RowNumber, text.row_number_field, Type::Integer, 10);
}

void AddedFields::append_fields(Schema& schema) const {
  for (const Added& added : added_) schema.add(added.field);
  facts_.append_fields(schema);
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
    if (added.kind == Kind::Path) {
      columns.push_back(Column::repeat(Value::of_text(file.path), kept.size()));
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
  facts_.append_columns(file, kept.size(), columns);
}

}  // namespace decant
