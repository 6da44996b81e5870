#include "db/rows/sequence_values.h"

#include "values/conversion.h"

namespace decant::db {
namespace {

/// A query for the next `count` values, or for one where the server has no way to ask for more.
std::string next_values_sql(const Database& database, const TableName& sequence, size_t count) {
  switch (database.address().product) {
    case Product::PostgreSql:
      return message("SELECT nextval({}) FROM generate_series(1, {})",
                     database.dialect().literal(Value::of_text(sequence.sql), {}), count);
    case Product::Oracle:
      return message("SELECT {}.nextval FROM dual CONNECT BY LEVEL <= {}", sequence.sql, count);
    case Product::Sqlite:
    case Product::Redshift:
      throw Error("unsupported_option", "this kind of database has no sequences");
    default:
      return "SELECT NEXT VALUE FOR " + sequence.sql;
  }
}

}  // namespace

Column next_values(Database& database, const TableName& sequence, size_t count,
                   const Conventions& conventions) {
  std::vector<Column> parts;
  for (size_t missing = count; missing > 0;) {
    const size_t asked = missing;
    const auto reader = database.query(next_values_sql(database, sequence, asked));
    while (const std::optional<Batch> values = reader->next()) {
      const Converter converter(values->field(0), Type::Integer, conventions);
      parts.push_back(converter.convert(values->column(0)));
      missing -= values->rows();
    }
    if (missing == asked) throw Error("sql", "the sequence {} gave no value", sequence.sql);
  }
  return Column::concatenate(parts);
}

}  // namespace decant::db
