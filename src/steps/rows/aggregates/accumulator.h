#pragma once

#include <memory>

#include "spill/sorter.h"

namespace decant {

/// Computes one aggregate for many groups at once. Groups are numbered from 0 in the order in
/// which they first come, and each one's values arrive in the order of its rows.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  /// Takes values with the group of each. There are `count` groups so far.
  virtual void add(const Column& values, std::span<const size_t> groups, size_t count) = 0;
  /// The results of `count` groups, of which the last may have no rows. It then starts afresh.
  virtual Column finish(size_t count) = 0;
  /// What it holds and cannot spill.
  virtual size_t bytes() const = 0;
};

using AccumulatorPtr = std::unique_ptr<Accumulator>;

/// Gives each row the aggregate of its group up to that row.
class RunningAccumulator {
 public:
  virtual ~RunningAccumulator() = default;
  virtual Column add(const Column& values, std::span<const size_t> groups, size_t count) = 0;
  virtual void reset() = 0;
};

// Sums, in arithmetic.cpp. Their values are Integers, Numbers or BigNumbers, as `type` says.

enum class Total {
  Sum,
  /// In the values' own type, so that of Integers is cut to a whole number.
  Average,
  /// The same, but that of Integers is a Number.
  ExactAverage,
};

AccumulatorPtr total_accumulator(Type type, Total total);
/// The sum of some of a group's Integers, which may be too large for one, as a Binary.
AccumulatorPtr partial_sum_accumulator();
/// The Integer that such partial sums add up to.
AccumulatorPtr merged_sum_accumulator();
std::unique_ptr<RunningAccumulator> running_accumulator(Type type, Total total);
/// Of Numbers.
AccumulatorPtr deviation_accumulator(bool of_sample, const Conventions& conventions);
/// With `skips_nulls` false it never looks at the values.
AccumulatorPtr count_accumulator(bool skips_nulls, const Conventions& conventions);

// One of the values, or all of them joined, in picks.cpp.

struct Pick {
  enum class Which { First, Last, Least, Greatest };
  enum class Skip { Nothing, Null, NullOrEmpty };

  Which which;
  /// Values that count only in a group's first row.
  Skip skip;
};

/// The field orders the values. For First and Last, they may be its lazy text and then stay so.
AccumulatorPtr pick_accumulator(const Field& field, Pick pick, const Conventions& conventions);
/// Of Strings.
AccumulatorPtr concat_accumulator(std::string separator, const Conventions& conventions);

// What needs all of a group's values, and so sorts them within the budget, in ranks.cpp.

enum class Ranking { Interpolated, NearestRank };

/// Of Numbers. The percentage is above 0, and 100 at most.
AccumulatorPtr percentile_accumulator(double percent, Ranking ranking, const SpillSettings& spill,
                                      const Conventions& conventions);
AccumulatorPtr distinct_accumulator(Type type, bool none_is_null, const SpillSettings& spill,
                                    const Conventions& conventions);

}  // namespace decant
