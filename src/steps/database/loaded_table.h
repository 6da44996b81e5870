#pragma once

#include "db/rows/key_lookup.h"
#include "spill/key_table.h"
#include "values/comparison.h"

namespace decant {

/// A table held in memory, where keys compare as Kettle's values do and not as the server's: case
/// and blanks count, and NULL equals NULL and is less than all else.
class LoadedTable {
 public:
  /// `rows` start with a column for each key. `input` has their fields, in the columns' types.
  /// No key may be a LIKE.
  LoadedTable(Batch rows, const std::vector<db::Key>& keys, const Schema& input,
              const Conventions& conventions);

  const Batch& rows() const { return rows_; }
  /// For each input row, its match or kNoRow. As in Kettle, that is the last of several where all
  /// keys are `=` or IS NULL, and otherwise the first.
  Rows find(const Batch& input) const;

 private:
  struct Test {
    db::KeyTest test;
    size_t column;
    size_t field;
    Comparer comparer;
  };

  bool passes(size_t stored, const Batch& input, size_t row) const;

  Batch rows_;
  std::vector<Test> tests_;
  std::vector<size_t> equal_fields_;
  std::optional<KeyEncoder> encoder_;
  /// The rows with equal `=` keys form a chain, in the order in which they are tried.
  KeyTable chains_;
  Rows first_;
  Rows next_;
};

}  // namespace decant
