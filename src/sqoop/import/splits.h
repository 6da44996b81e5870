#pragma once

#include "sqoop/import/options.h"
#include "values/batch.h"

namespace decant::sqoop {

/// The least and the greatest value of the split column, as a database prints them.
using Bounds = std::pair<std::string, std::string>;

/// Which part file each row goes to. Unlike Sqoop's conditions, it has a place for every row.
class Splits {
 public:
  /// Deals the rows out in turn, a thousand at a time.
  explicit Splits(size_t count = 1) : count_(count) {}
  /// By Sqoop's ranges of a column, or by a hash where its type has none. Without bounds there is
  /// one range.
  Splits(size_t column, Type type, const std::optional<Bounds>& bounds,
         const ImportOptions& options);

  static bool has_ranges(Type type) { return type != Type::String && type != Type::Binary; }

  /// The files that are made even if they stay empty. Rows whose value is NULL get one more.
  size_t count() const { return count_; }
  /// The rows of each file.
  std::vector<Rows> route(const Batch& batch);

 private:
  size_t part_of(const Column& values, size_t row) const;

  size_t count_ = 1;
  std::optional<size_t> column_;
  /// Where each range but the first begins, in one of these.
  std::vector<int64_t> whole_starts_;
  std::vector<double> starts_;
  uint64_t dealt_ = 0;
};

}  // namespace decant::sqoop
