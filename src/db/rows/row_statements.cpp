#include "db/rows/row_statements.h"

#include "db/pipeline.h"
#include "values/conversion.h"

namespace decant::db {
namespace {

constexpr size_t kFewestToLoad = 16;
constexpr size_t kRunsToAPlan = 1000;

std::string change_sql(const Table& table, const FieldColumns& set, const KeyMatch& match) {
  if (set.size() == 0) return message("DELETE FROM {} WHERE {}", table.name().sql, match.where());
  return message("UPDATE {} SET {} = ? WHERE {}", table.name().sql, join(set.columns(), " = ?, "),
                 match.where());
}

SchemaPtr change_parameters(const FieldColumns& set, const KeyMatch& match) {
  std::vector<Field> fields = set.fields();
  fields.insert(fields.end(), match.parameter_fields()->begin(), match.parameter_fields()->end());
  return share(Schema(std::move(fields)));
}

}  // namespace

Replanned::Replanned(Database& database, std::string sql, SchemaPtr parameters)
    : database_(&database), sql_(std::move(sql)), parameters_(std::move(parameters)) {}

Statement& Replanned::for_runs(size_t runs) {
  if (!statement_ || runs_ >= kRunsToAPlan) {
    statement_ = database_->prepare(sql_, parameters_);
    runs_ = 0;
  }
  runs_ += runs;
  return *statement_;
}

RowChange::RowChange(Database& database, const Table& table, FieldColumns set, KeyMatch match)
    : set_(std::move(set)),
      match_(std::move(match)),
      statement_(database, change_sql(table, set_, match_), change_parameters(set_, match_)) {}

void RowChange::run(const Batch& input) {
  if (input.empty()) return;
  execute_each(statement_.for_runs(input.rows()),
               set_.of(input).extended(statement_.parameters(), match_.parameters(input).stored()));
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
