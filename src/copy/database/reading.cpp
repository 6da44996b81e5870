#include "copy/database/reading.h"

#include <algorithm>

#include "copy/database/exact_values.h"
#include "copy/database/row_label.h"
#include "db/rows/table_ranges.h"
#include "values/conversion.h"
#include "values/exact_conventions.h"

namespace decant::copy {
namespace {

using db::Product;

Column parsed(const Column& texts, const Field& field) {
  ColumnBuilder values(field.type, texts.size());
  for (size_t row = 0; row < texts.size(); ++row) {
    if (texts.is_null(row)) {
      values.append_null();
    } else if (const Fault fault = append_parsed(texts.text(row), values); !fault.empty()) {
      throw Error("bad_value", "{} {}", quoted_value(texts.text(row)), fault).field(field.name);
    }
  }
  return values.finish();
}

/// SQLite types a column that declares nothing by its values, which differ from query to query.
Column converted(const Column& column, const Field& field) {
  const Conventions& exact = exact_conventions();
  const Column text = TextPrinter({.type = column.type()}, exact).print(column);
  return Converter({.name = field.name}, field.type, exact).convert(text);
}

Batch with_types(const Batch& batch, const SchemaPtr& schema, bool types_may_vary) {
  if (batch.schema()->size() != schema->size()) {
    throw Error("source_changed", "the source's columns changed during the run").help("run again");
  }
  std::vector<Column> columns = batch.stored();
  for (size_t i = 0; i < columns.size(); ++i) {
    const Field& field = (*schema)[i];
    if (columns[i].type() == field.type) continue;
    if (columns[i].type() == Type::String) {
      columns[i] = parsed(columns[i], field);
    } else if (types_may_vary) {
      columns[i] = converted(columns[i], field);
    } else {
      throw Error("source_changed", "column {} changed its type meanwhile",
                  quoted_value(field.name))
          .help("run again");
    }
  }
  return {schema, std::move(columns), batch.rows()};
}

/// A driver knows only the number of the row whose value it could not read. This looks for its key.
std::string key_of_bad_value(db::Database& database, const Reading& reading, const Error& error) {
  const Names& keys = reading.shape.primary_key;
  const std::string& column = error.diagnostic().field;
  if (keys.empty() || column.empty() || !is_well_known(product_of(database))) return {};
  try {
    const auto reader = database.query(
        message("SELECT {}, CAST({} AS {}) FROM ({}) q", quoted_list(database, keys),
                database.dialect().quote(column),
                product_of(database) == Product::MySql ? "CHAR" : "TEXT", reading.sql));
    while (const std::optional<Batch> batch = reader->next()) {
      const Column texts = batch->column(keys.size());
      for (size_t row = 0; row < batch->rows(); ++row) {
        if (texts.is_null(row) || texts.type() != Type::String) continue;
        if (error.diagnostic().message.starts_with(quoted_value(texts.text(row)))) {
          return key_label(keys, batch->stored(), row);
        }
      }
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the first error says enough
  }
  return {};
}

}  // namespace

void read_rows(db::Database& database, const Reading& reading, const Receiver& receive) {
  const SchemaPtr schema = reading.shape.schema();
  std::unique_ptr<db::Reader> reader = database.query(reading.sql);
  while (true) {
    std::optional<Batch> batch;
    try {
      batch = reader->next();
      if (batch) batch = with_types(*batch, schema, product_of(database) == Product::Sqlite);
    } catch (const Error& error) {
      if (error.code() != "bad_value") throw;
      reader.reset();
      const std::string key = key_of_bad_value(database, reading, error);
      Diagnostic located = error.diagnostic();
      located.message = message("table {}{}, column {}: {}", reading.label,
                                key.empty() ? "" : ", the row with " + key,
                                quoted_value(located.field), located.message);
      throw Error(std::move(located));
    }
    if (!batch) break;
    receive(*batch);
  }
  reader.reset();
  if (database.in_transaction() && product_of(database) == Product::PostgreSql && reading.table) {
    db::refuse_if_rewritten(database, *reading.table, reading.label);
  }
}

}  // namespace decant::copy
