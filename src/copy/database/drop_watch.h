#pragma once

#include "copy/database/catalog.h"

namespace decant::copy {

/// Counts the rows that a table's triggers, rules or conflict clauses pass over without an error,
/// within one transaction. A row that they pass on to a table that inherits from it, or from a view
/// to any table, is stored, although the statement's own count leaves it out.
class DropWatch {
 public:
  enum class Write { Insert, Update };

  /// Nothing for a table without such rules, or where its writes cannot be counted.
  static std::optional<DropWatch> over(db::Database& database, const FoundTable& found);

  /// Before and after some statements. They were to write `rows`, and said that they wrote `told`.
  void begin(Write kind);
  void end(int64_t rows, int64_t told);

  uint64_t dropped() const { return dropped_; }
  /// Whether a row was inserted into a table that inherits from this one, and is no partition.
  bool has_fed_heirs() const;

 private:
  DropWatch(db::Database& database, std::string table, bool is_view)
      : database_(&database), table_(std::move(table)), is_view_(is_view) {}

  int64_t writes() const;
  int64_t writes_to_heirs() const;

  db::Database* database_;
  /// Its name, as a literal.
  std::string table_;
  bool is_view_;
  Write kind_ = Write::Insert;
  int64_t writes_before_ = 0;
  int64_t writes_to_heirs_before_ = 0;
  uint64_t dropped_ = 0;
};

}  // namespace decant::copy
