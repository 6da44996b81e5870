#pragma once

#include <functional>

#include "spill/gatherer.h"
#include "steps/rows/keys.h"
#include "values/conversion.h"

// What the steps share that walk several inputs side by side.

namespace decant {

/// Throws "mixed_fields" unless both inputs have the same types in the same order, and with
/// `by_name` the same names.
void require_same_fields(const InputQueue& one, const InputQueue& two, bool by_name);

/// A place in an input that is sorted by keys. Without Kettle's behaviour it throws when the rows
/// turn out not to be.
class SortedInput {
 public:
  using Source = std::function<std::optional<Batch>()>;

  /// `keys` are within the input's fields, and `compared_as` gives the type and order in which each
  /// is compared. Call `load` to reach the first row.
  SortedInput(InputQueue input, Source source, Rows keys, const std::vector<Field>& compared_as,
              const Conventions& conventions);

  bool has_row() const { return row_ < batch_.rows(); }
  bool is_at_last_row() const { return row_ + 1 == batch_.rows(); }
  /// At the input's end, the last batch stays.
  const Batch& batch() const { return batch_; }
  size_t row() const { return row_; }
  /// Bytes that compare as the keys do, until the next batch is loaded.
  std::string_view key() const { return encoded_.text(row_); }
  /// Where the rows of this batch with the current key end.
  size_t group_end() const;

  /// Moves on within the batch, or from its end to the next one.
  void advance(size_t rows = 1);
  void load();
  /// Reads on to the end, so that the rows are counted and their order is checked.
  void skip_rest();

 private:
  std::string step_;
  Source source_;
  Rows keys_;
  std::vector<std::optional<Converter>> converters_;
  KeyEncoder encoder_;
  std::optional<KeyChanges> order_;
  Batch batch_;
  Column encoded_;
  size_t row_ = 0;
};

}  // namespace decant
