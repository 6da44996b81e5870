#include "db/rows/row_statements.h"

#include "db/pipeline.h"
#include "values/conversion.h"

namespace decant::db {
namespace {

constexpr size_t kFewestToLoad = 16;

}  // namespace

RowChange::RowChange(Database& database, const Table& table, FieldColumns set, KeyMatch match)
    : database_(&database), set_(std::move(set)), match_(std::move(match)) {
  sql_ = set_.size() == 0 ? message("DELETE FROM {} WHERE {}", table.name().sql, match_.where())
                          : message("UPDATE {} SET {} = ? WHERE {}", table.name().sql,
                                    join(set_.columns(), " = ?, "), match_.where());
  std::vector<Field> fields = set_.fields();
  fields.insert(fields.end(), match_.parameter_fields()->begin(), match_.parameter_fields()->end());
  fields_ = share(Schema(std::move(fields)));
}

void RowChange::run(const Batch& input) {
  if (input.empty()) return;
  if (!statement_) statement_ = database_->prepare(sql_, fields_);
  execute_each(*statement_, set_.of(input).extended(fields_, match_.parameters(input).stored()));
}

RowInsert::RowInsert(Database& database, TableName table, FieldColumns columns)
    : database_(&database), table_(std::move(table)), columns_(std::move(columns)) {}

void RowInsert::run(const Batch& input) {
  if (input.empty()) return;
  if (input.rows() >= kFewestToLoad) {
    load(input, false);
    return;
  }
  if (!statement_) {
    const std::vector<std::string> marks(columns_.size(), "?");
    statement_ = database_->prepare(message("INSERT INTO {} ({}) VALUES ({})", table_.sql,
                                            join(columns_.columns(), ", "), join(marks, ", ")),
                                    columns_.schema());
  }
  execute_each(*statement_, columns_.of(input));
}

Column RowInsert::run_for_keys(const Batch& input) { return load(input, true); }

Column RowInsert::load(const Batch& input, bool return_keys) {
  if (!loader_) {
    loader_ = database_->load(
        {.table = table_, .columns = columns_.columns(), .return_keys = return_keys},
        columns_.schema());
  }
  Column keys = loader_->write(columns_.of(input)).keys;
  loader_->flush();
  return keys;
}

Value first_value(Reader& reader, Type type, const Conventions& conventions) {
  const std::optional<Batch> first = reader.next();
  // Abandoning a query could cancel it, and the transaction with it.
  for (bool more = first.has_value(); more;) more = reader.next().has_value();
  if (!first || first->column(0).is_null(0)) return Value(type);
  return Converter(first->field(0), type, conventions).convert(first->value(0, 0));
}

Batch as_fields(const Batch& rows, const SchemaPtr& fields, const Conventions& conventions) {
  if (fields->has_types_of(*rows.schema())) return rows.relabelled(fields);
  std::vector<Column> columns;
  for (const Field& field : *fields) {
    const size_t index = columns.size();
    const Column column = rows.column(index);
    columns.push_back(column.type() == field.type
                          ? column
                          : Converter(rows.field(index), field.type, conventions).convert(column));
  }
  return {fields, std::move(columns), rows.rows()};
}

}  // namespace decant::db
