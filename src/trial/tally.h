#pragma once

#include "spill/sorter.h"

namespace decant::trial {

/// The records that only one side has.
struct Surplus {
  uint64_t count = 0;
  /// The first few, in byte order.
  std::vector<std::string> examples;
};

struct Differences {
  uint64_t ours = 0;
  Surplus only_ours;
  Surplus only_theirs;
};

/// How our records relate to those that are there.
enum class Relation {
  Replace,  ///< They should be the same.
  Append,   ///< Each of ours should be among theirs.
  Change,   ///< Ours began as a copy of theirs, and what was added should be among theirs.
};

/// Compares two bags of records of any size.
class Tally {
 public:
  explicit Tally(const SpillSettings& settings);

  void add(std::string_view record, bool is_ours);
  Differences finish(Relation relation);

 private:
  void flush();

  Sorter sorter_;
  BatchBuilder sides_;
  ColumnBuilder keys_{Type::Binary};
};

}  // namespace decant::trial
