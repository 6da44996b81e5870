#include <algorithm>
#include <cmath>

#include "spill/key_table.h"
#include "steps/rows/aggregates/accumulator.h"
#include "steps/rows/keys.h"

namespace decant {
namespace {

/// The rows that have a value, with keys that sort them by group and then by value.
struct Present {
  Present(const Column& all, std::span<const size_t> all_groups, const KeyEncoder& encoder,
          const Conventions& conventions) {
    Rows rows;
    for (size_t row = 0; row < all_groups.size(); ++row) {
      if (counts_as_null(all, row, conventions)) continue;
      rows.push_back(row);
      groups.push_back(all_groups[row]);
    }
    values = rows.size() == all.size() ? all : all.take(rows);
    keys = numbered_keys(groups, encoder.encode({&values, 1}, values.size()));
  }

  Rows groups;
  Column values;
  Column keys;
};

class Percentiles : public Accumulator {
 public:
  Percentiles(double percent, Ranking ranking, const SpillSettings& spill,
              const Conventions& conventions)
      : percent_(percent),
        ranking_(ranking),
        conventions_(conventions),
        encoder_(fields_->fields(), conventions),
        sorter_(spill) {}

  void add(const Column& values, std::span<const size_t> groups, size_t count) override {
    groups_.resize(count);
    const Present present(values, groups, encoder_, conventions_);
    for (const size_t group : present.groups) ++groups_[group].count;
    sorter_.add(Batch(fields_, {present.values}, present.values.size()), present.keys);
  }

  Column finish(size_t count) override {
    groups_.resize(count);
    sorter_.drain_with_keys([&](const Batch& rows, const Column& keys) {
      const Column values = rows.column(0);
      for (size_t row = 0; row < rows.rows(); ++row) {
        visit(groups_[number_of_key(keys.text(row))], values.number(row));
      }
    });
    ColumnBuilder out(Type::Number, count);
    for (const Group& group : std::exchange(groups_, {})) {
      // Kettle's library gives NaN for no values.
      if (group.count > 0 || (conventions_.kettle && ranking_ == Ranking::Interpolated)) {
        out.append_number(group.result);
      } else {
        out.append_null();
      }
    }
    return out.finish();
  }

  size_t bytes() const override { return groups_.size() * sizeof(Group); }

 private:
  struct Group {
    double count = 0;
    double visited = 0;
    double result = std::nan("");
  };

  /// Where the result lies among so many sorted values, counting from 1.
  double position(double count) const {
    const double place = ranking_ == Ranking::NearestRank ? std::ceil(percent_ / 100 * count)
                                                          : percent_ * (count + 1) / 100;
    return std::clamp(place, 1.0, count);
  }

  void visit(Group& group, double value) const {
    const double wanted = position(group.count);
    const double below = std::floor(wanted);
    if (++group.visited == below) {
      group.result = value;
    } else if (group.visited == below + 1 && wanted > below) {
      group.result += (wanted - below) * (value - group.result);
    }
  }

  double percent_;
  Ranking ranking_;
  Conventions conventions_;
  SchemaPtr fields_ = share(Schema({{.type = Type::Number}}));
  KeyEncoder encoder_;
  Sorter sorter_;
  std::vector<Group> groups_;
};

class DistinctCounts : public Accumulator {
 public:
  DistinctCounts(Type type, bool none_is_null, const SpillSettings& spill,
                 const Conventions& conventions)
      : none_is_null_(none_is_null),
        conventions_(conventions),
        encoder_(std::vector<Field>{{.type = type}}, conventions),
        most_recent_bytes_(std::min<size_t>(spill.budget.limit() / 32, 8 << 20)),
        sorter_(spill) {}

  void add(const Column& values, std::span<const size_t> groups, size_t /*count*/) override {
    if (recent_.bytes() > most_recent_bytes_) recent_ = KeyTable();
    const Column keys = Present(values, groups, encoder_, conventions_).keys;
    const size_t known = recent_.size();
    const Rows numbers = recent_.insert(keys);
    Rows fresh;
    for (size_t row = 0; row < numbers.size(); ++row) {
      if (numbers[row] == known + fresh.size()) fresh.push_back(row);
    }
    sorter_.add(Batch(no_fields_, {}, fresh.size()), keys.take(fresh));
  }

  Column finish(size_t count) override {
    recent_ = KeyTable();
    std::vector<int64_t> counts(count);
    KeyBoundaries boundaries;
    sorter_.drain_with_keys([&](const Batch& /*rows*/, const Column& keys) {
      for (const size_t row : boundaries.next(keys)) ++counts[number_of_key(keys.text(row))];
    });
    ColumnBuilder out(Type::Integer, count);
    for (const int64_t distinct : counts) {
      if (distinct == 0 && none_is_null_) {
        out.append_null();
      } else {
        out.append_integer(distinct);
      }
    }
    return out.finish();
  }

  size_t bytes() const override { return recent_.bytes(); }

 private:
  bool none_is_null_;
  Conventions conventions_;
  SchemaPtr no_fields_ = share({});
  KeyEncoder encoder_;
  /// Keeps most repeats away from the sorter, which finds the rest.
  KeyTable recent_;
  size_t most_recent_bytes_;
  Sorter sorter_;
};

}  // namespace

AccumulatorPtr percentile_accumulator(double percent, Ranking ranking, const SpillSettings& spill,
                                      const Conventions& conventions) {
  return std::make_unique<Percentiles>(percent, ranking, spill, conventions);
}

AccumulatorPtr distinct_accumulator(Type type, bool none_is_null, const SpillSettings& spill,
                                    const Conventions& conventions) {
  return std::make_unique<DistinctCounts>(type, none_is_null, spill, conventions);
}

}  // namespace decant
