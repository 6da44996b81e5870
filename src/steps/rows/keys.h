#pragma once

#include "sdk/step_context.h"
#include "spill/sorter.h"
#include "values/comparison.h"

// What the steps that sort, group and join do with their key fields.

namespace decant {

/// Throws "unknown_field" for a name that the schema lacks.
Rows indexes_of(const Schema& schema, std::span<const std::string> names);
/// The same, but no names stand for all fields.
Rows indexes_or_all(const Schema& schema, std::span<const std::string> names);
/// The fields that are not among these.
Rows indexes_except(const Schema& schema, const Rows& indexes);
std::vector<Field> fields_at(const Schema& schema, const Rows& indexes);
/// In their own types.
std::vector<Column> columns_at(const Batch& batch, const Rows& indexes);

/// Encodes keys so that only the very same values are equal, as in Java's hash maps: letter case
/// and blanks count whatever the fields say. With Kettle's behaviour a BigNumber's scale does too.
KeyEncoder exact_key_encoder(std::vector<Field> keys, const Conventions& conventions);

/// Whether both are numbers or both are times, and so sort alike in either type.
constexpr bool are_kin(Type left, Type right) {
  return (is_numeric(left) && is_numeric(right)) || (is_temporal(left) && is_temporal(right));
}

/// Compares each row's keys with those of the row before, across batches.
class KeyChanges {
 public:
  struct Change {
    size_t row;
    /// The first key that differs.
    size_t key;
    /// Whether the row sorts after the one before.
    bool in_order;
  };

  KeyChanges(std::vector<Field> keys, const Conventions& conventions);

  /// In row order. The very first row is no change.
  std::vector<Change> next(const std::vector<Column>& keys, size_t rows);
  /// The error for a change in the last batch that should not be there.
  Error unsorted(const Change& change, std::string_view input) const;

 private:
  std::vector<Field> fields_;
  Conventions conventions_;
  std::vector<Comparer> comparers_;
  /// The last batch's keys, and the one row before them.
  std::vector<Column> keys_;
  std::vector<Column> before_;
  size_t rows_ = 0;
  size_t rows_before_ = 0;
};

/// Finds where groups of adjacent rows begin. Without Kettle's behaviour a key may go up or down,
/// but not both: then a group could come twice.
class GroupStarts {
 public:
  /// `advice` is the help for an input that is not sorted.
  GroupStarts(std::vector<Field> keys, const Conventions& conventions, std::string_view advice);

  /// The very first row is not among them.
  Rows next(const std::vector<Column>& keys, size_t rows);

 private:
  std::vector<std::optional<bool>> directions_;
  KeyChanges changes_;
  bool requires_order_;
  std::string advice_;
};

/// `folder` is a step's own choice for its temporary files.
SpillSettings spill_settings(StepContext& context, const Text& folder = {});

}  // namespace decant
