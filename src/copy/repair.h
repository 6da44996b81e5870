#pragma once

#include "copy/verify.h"
#include "copy/verify_rows.h"

namespace decant::copy {

/// The rows of both sides that have one key.
struct KeyGroup {
  /// At the first such row of each side.
  std::optional<SortedRows::Walk> source;
  std::optional<SortedRows::Walk> target;
  uint64_t in_source = 0;
  uint64_t in_target = 0;
};

/// What the target's sorted rows keep: `keys`, and then `carried`.
struct TargetFields {
  std::vector<Field> keys;
  /// It has columns that are neither compared nor added.
  bool has_others = false;
  /// Those, where a merge replaces whole rows, as it does in files.
  std::vector<Field> carried;
};

/// Gathers what would make a table's target agree, and then writes it in one commit.
class Repair {
 public:
  /// The source's sorted rows keep all of `source`.
  Repair(CopyPlan& plan, TableSpec table, const Verdict& verdict, const Schema& source,
         TargetFields target, const CopyContext& context);

  void note(DifferenceKind fault, const KeyGroup& group, bool key_has_null);
  /// Throws, and changes nothing, if one of the differences cannot be mended.
  void commit();

 private:
  std::optional<Error> obstacle_to(DifferenceKind fault, const KeyGroup& group,
                                   bool key_has_null) const;

  CopyPlan& plan_;
  /// As a merge by the verdict's key.
  TableSpec table_;
  SchemaPtr source_;
  TargetFields target_;
  std::stop_token stop_;
  ChosenRows keys_to_remove_;
  ChosenRows rows_to_write_;
  std::optional<Error> obstacle_;
};

}  // namespace decant::copy
