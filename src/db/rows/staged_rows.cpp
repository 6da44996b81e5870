#include "db/rows/staged_rows.h"

#include <atomic>

namespace decant::db {
namespace {

std::string definition(Product product, const Table& table, const FieldColumns& columns) {
  std::string list;
  for (size_t index = 0; index < columns.size(); ++index) {
    const std::string& column = columns.columns()[index];
    // SQLite's CREATE TABLE AS keeps only a column's affinity, and loses DATE or BOOLEAN.
    list += product == Product::Sqlite
                ? message(", c{} {}", index, table.column_info(column)->field.native_type)
                : message(", t.{} AS c{}", column, index);
  }
  if (product == Product::Sqlite) return message("(n INTEGER{})", list);
  return message("{} SELECT 0 AS n{} FROM {} t WHERE 1 = 0",
                 product == Product::MySql ? "(n INTEGER)" : "AS", list, table.name().sql);
}

}  // namespace

StagedRows::StagedRows(Database& database, const Table& table, FieldColumns columns)
    : database_(&database), columns_(std::move(columns)) {
  static std::atomic<uint64_t> made = 0;
  name_ = {message("decant_rows_{}", ++made)};
  std::vector<Field> fields = columns_.fields();
  fields.push_back({"n", Type::Integer});
  schema_ = share(Schema(std::move(fields)));
  database.execute(message("CREATE TEMPORARY TABLE {} {}", name(),
                           definition(database.address().product, table, columns_)));
}

void StagedRows::fill(const Batch& input, const Rows& rows) {
  database_->truncate(name_);
  if (!loader_) {
    LoadOptions options{.table = name_};
    for (size_t index = 0; index < columns_.size(); ++index) {
      options.columns.push_back(message("c{}", index));
    }
    options.columns.emplace_back("n");
    loader_ = database_->load(options, schema_);
  }
  ColumnBuilder numbers(Type::Integer, rows.size());
  for (const size_t row : rows) numbers.append_integer(static_cast<int64_t>(row));
  const Column number = numbers.finish();
  loader_->write(columns_.of(input).take(rows).extended(schema_, {&number, 1}));
  loader_->flush();
}

}  // namespace decant::db
