#pragma once

#include "db/rows/row_statements.h"
#include "options/options.h"
#include "sdk/database_link.h"

namespace decant {

/// Where a dimension's new rows get their keys.
struct TechnicalKeyOptions {
  enum class Source { TableMax, AutoIncrement, Sequence };

  std::string column;
  Source source = Source::TableMax;
  Text sequence;
};

void declare_technical_key(TechnicalKeyOptions& key, Options& options);

/// The same with its variables resolved.
struct TechnicalKey {
  /// As in Kettle, a source that the server lacks becomes the table's maximum.
  TechnicalKey(const TechnicalKeyOptions& options, const DatabaseUse& use, const Scope& scope);

  TechnicalKeyOptions::Source source_on(db::Product product) const;
  bool is_generated_on(db::Product product) const {
    return source_on(product) == TechnicalKeyOptions::Source::AutoIncrement;
  }

  std::string column;
  TechnicalKeyOptions::Source source;
  std::string schema;
  std::string sequence;
};

/// Inserts rows under new technical keys.
class KeyedInserts {
 public:
  /// `columns` are filled from `fields`, and leave the key out.
  KeyedInserts(Turn& turn, const db::Table& table, const TechnicalKey& key,
               db::FieldColumns columns, const Schema& fields, Conventions conventions);

  const db::FieldColumns& columns() const { return insert_.columns(); }
  /// Returns the keys, as Integers. There must be a row.
  Column insert(const Batch& rows);
  /// Call this when others may have inserted, and after a rollback.
  void forget();

 private:
  Column count_on(size_t count);

  db::Database& database_;
  TechnicalKeyOptions::Source source_;
  db::TableName sequence_;
  std::string highest_sql_;
  Conventions conventions_;
  SchemaPtr with_key_;
  db::RowInsert insert_;
  std::optional<int64_t> highest_;
};

/// A found row's key, whatever the type of its column.
int64_t technical_key_at(const Batch& rows, size_t row, size_t index,
                         const Conventions& conventions);

}  // namespace decant
