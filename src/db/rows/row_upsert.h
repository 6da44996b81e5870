#pragma once

#include "db/rows/field_columns.h"
#include "db/rows/key_match.h"
#include "db/rows/row_statements.h"
#include "values/comparison.h"

namespace decant::db {

/// What an upsert does to one table.
struct UpsertShape {
  Table table;
  SchemaPtr input;
  KeyMatch match;
  /// What a new row gets.
  FieldColumns inserted;
  /// What is compared, and set if any differs. With none, rows that are there stay as they are.
  FieldColumns updated;
  Conventions conventions;
};

struct UpsertCounts {
  uint64_t inserted = 0;
  uint64_t updated = 0;
};

/// Tells whether a row of the table needs an update, by Kettle's comparison.
class ChangeTest {
 public:
  /// Whose type and settings the other side is converted to. Kettle's steps differ in this.
  enum class Leader { Column, Field };

  /// `stored` starts with the updated columns, as a query reads them.
  ChangeTest(const FieldColumns& updated, const Schema& stored, const Conventions& conventions,
             Leader leader = Leader::Column);

  bool suits(const Schema& stored) const { return stored_.has_types_of(stored); }
  /// `given` holds the updated fields. Neither batch may be lazy.
  bool differs(const Batch& stored, size_t stored_row, const Batch& given, size_t given_row) const;
  /// The same for one of the columns.
  bool differs_in(size_t index, const Batch& stored, size_t stored_row, const Batch& given,
                  size_t given_row) const;

 private:
  Schema stored_;
  std::vector<Comparer> comparers_;
  bool kettle_;
  Leader leader_;
};

/// Kettle's Insert/Update: a lookup for each row, and then an insert, an update or nothing.
class RowUpsert {
 public:
  /// A batch as each of the statements takes it.
  struct Parameters {
    Batch keys;
    Batch inserted;
    Batch updated;
    Batch updated_and_keys;
  };

  /// The shape must outlive this.
  RowUpsert(Database& database, const UpsertShape& shape);

  Parameters parameters(const Batch& input) const;
  void apply(const Parameters& parameters, size_t row, UpsertCounts& counts);

 private:
  std::optional<Batch> look_up(const Batch& keys, size_t row);

  Database* database_;
  const UpsertShape* shape_;
  SchemaPtr update_fields_;
  Replanned lookup_;
  std::unique_ptr<Statement> insert_;
  std::optional<Replanned> update_;
  std::optional<ChangeTest> change_;
};

}  // namespace decant::db
