#pragma once

#include "db/rows/staged_rows.h"
#include "sqoop/command_line.h"

namespace decant::sqoop {

/// What becomes of a record whose key no row has.
enum class Unmatched { Refuse, Skip, Insert };

/// An export with --update-key. The result is that of an UPDATE for each record in turn; it works a
/// batch at a time where that gives the same.
///
/// With Unmatched::Insert on MySQL it matches by the table's unique keys, as Sqoop does, provided
/// that the records hold one of them.
class KeyedUpdate {
 public:
  /// Inside the connection's open transaction. `fields` are named after the table's columns, and
  /// `keys` are indexes into them.
  KeyedUpdate(db::Database& database, const db::Table& table, SchemaPtr fields,
              std::vector<size_t> keys, Unmatched unmatched);

  /// A refusal is worded as `db::in_loaded_rows` does.
  void write(const Batch& batch);

  /// Nothing where the server does not tell.
  std::optional<uint64_t> inserted() const;
  uint64_t skipped() const { return skipped_; }

 private:
  void prepare_stage();
  /// Returns how many records matched no row, or nothing if they must go one by one.
  std::optional<uint64_t> write_at_once(const Batch& batch);
  void write_one(const Batch& batch, size_t row);
  Error no_match(const Batch& batch, size_t row) const;
  std::string insert_start() const;
  std::string on_duplicate_key() const;

  db::Database& database_;
  db::Table table_;
  SchemaPtr fields_;
  std::vector<size_t> keys_;
  Unmatched unmatched_;
  /// As SQL spells them.
  Words columns_;
  std::vector<size_t> assigned_;
  /// The assigned fields, and then the keys.
  db::FieldColumns parameters_;
  bool by_unique_keys_;
  std::optional<db::StagedRows> stage_;
  std::unique_ptr<db::Statement> update_;
  std::unique_ptr<db::Statement> insert_;
  int64_t written_ = 0;
  uint64_t inserted_ = 0;
  uint64_t skipped_ = 0;
};

}  // namespace decant::sqoop
