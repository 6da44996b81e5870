#include <cmath>
#include <cstring>

#include "base/diagnostic.h"
#include "steps/rows/aggregates/accumulator.h"
#include "values/comparison.h"
#include "values/decimal.h"
#include "values/digits.h"

namespace decant {
namespace {

// Each of these adds values in the order of their rows, as Kettle does, so that Numbers round
// alike.

struct IntegerSum {
  static Type type(Total total) {
    return total == Total::ExactAverage ? Type::Number : Type::Integer;
  }

  void add(const Column& values, size_t row) { sum += values.integer(row); }
  void append(Total total, int64_t count, ColumnBuilder& out) const {
    if (total == Total::ExactAverage) return out.append_number(static_cast<double>(sum) / count);
    const __int128 result = total == Total::Sum ? sum : sum / count;
    if (result < INT64_MIN || result > INT64_MAX) {
      throw Error("number_too_large", "a sum is too large for an Integer")
          .help("make the field a BigNumber before it is summed");
    }
    out.append_integer(static_cast<int64_t>(result));
  }

  __int128 sum = 0;
};

struct PartialIntegerSum {
  static Type type(Total /*total*/) { return Type::Binary; }

  void add(const Column& values, size_t row) { sum += values.integer(row); }
  void append(Total /*total*/, int64_t /*count*/, ColumnBuilder& out) const {
    out.append_text({reinterpret_cast<const char*>(&sum), sizeof(sum)});
  }

  __int128 sum = 0;
};

struct MergedIntegerSum {
  static Type type(Total /*total*/) { return Type::Integer; }

  void add(const Column& values, size_t row) {
    __int128 partial = 0;
    std::memcpy(&partial, values.text(row).data(), sizeof(partial));
    whole.sum += partial;
  }
  void append(Total total, int64_t count, ColumnBuilder& out) const {
    whole.append(total, count, out);
  }

  IntegerSum whole;
};

struct NumberSum {
  static Type type(Total /*total*/) { return Type::Number; }

  void add(const Column& values, size_t row) { sum += values.number(row); }
  void append(Total total, int64_t count, ColumnBuilder& out) const {
    out.append_number(total == Total::Sum ? sum : sum / count);
  }

  /// Adding to minus zero changes no value, not even minus zero.
  double sum = -0.0;
};

/// Values of an everyday size are added as a count of billionths, which allocates nothing.
struct DecimalSum {
  static constexpr size_t kScale = 9;
  /// With these digits, it takes a million million values to overflow.
  static constexpr size_t kWholeDigits = 15;
  static Type type(Total /*total*/) { return Type::BigNumber; }

  void add(const Column& values, size_t row) {
    const std::string_view text = values.text(row);
    const size_t point = std::min(text.find('.'), text.size());
    const std::string_view fraction = text.substr(std::min(point + 1, text.size()));
    const auto whole = read_short_integer(text.substr(0, point));
    if (!whole || point > kWholeDigits || fraction.size() > kScale) {
      others = others ? *others + Decimal(text) : Decimal(text);
      return;
    }
    const int64_t part =
        read_short_integer(fraction).value_or(0) * kPowersOfTen[kScale - fraction.size()];
    billionths += __int128{*whole} * kPowersOfTen[kScale] + (text.front() == '-' ? -part : part);
    scale = std::max(scale, fraction.size());
  }

  void append(Total total, int64_t count, ColumnBuilder& out) const {
    constexpr int64_t kSplit = kPowersOfTen[2 * kScale];
    static const Decimal billionth("0.000000001");
    const Decimal high = Decimal(static_cast<int64_t>(billionths / kSplit)) * Decimal(kSplit);
    const Decimal low(static_cast<int64_t>(billionths % kSplit));
    Decimal sum = ((high + low) * billionth).with_scale(scale, Rounding::Down);
    if (others) sum = sum + *others;
    out.append_text(total == Total::Sum ? sum.text() : sum.divided_by(Decimal(count)).text());
  }

  __int128 billionths = 0;
  size_t scale = 0;
  std::optional<Decimal> others;
};

template <typename Sum>
struct CountedSum {
  void add(const Column& values, size_t row) {
    if (values.is_null(row)) return;
    sum.add(values, row);
    ++count;
  }
  void append(Total total, ColumnBuilder& out) const {
    if (count == 0) return out.append_null();
    sum.append(total, count, out);
  }

  Sum sum;
  int64_t count = 0;
};

template <typename Sum>
class Totals : public Accumulator {
 public:
  explicit Totals(Total total) : total_(total) {}

  void add(const Column& values, std::span<const size_t> groups, size_t count) override {
    sums_.resize(count);
    for (size_t row = 0; row < groups.size(); ++row) sums_[groups[row]].add(values, row);
  }

  Column finish(size_t count) override {
    sums_.resize(count);
    ColumnBuilder out(Sum::type(total_), count);
    for (const auto& sum : std::exchange(sums_, {})) sum.append(total_, out);
    return out.finish();
  }

  size_t bytes() const override { return sums_.size() * sizeof(CountedSum<Sum>); }

 private:
  Total total_;
  std::vector<CountedSum<Sum>> sums_;
};

template <typename Sum>
class RunningTotals : public RunningAccumulator {
 public:
  explicit RunningTotals(Total total) : total_(total) {}

  Column add(const Column& values, std::span<const size_t> groups, size_t count) override {
    sums_.resize(count);
    ColumnBuilder out(Sum::type(total_), groups.size());
    for (size_t row = 0; row < groups.size(); ++row) {
      sums_[groups[row]].add(values, row);
      sums_[groups[row]].append(total_, out);
    }
    return out.finish();
  }

  void reset() override { sums_.clear(); }

 private:
  Total total_;
  std::vector<CountedSum<Sum>> sums_;
};

template <typename Base, template <typename> class Kind>
std::unique_ptr<Base> for_type(Type type, Total total) {
  if (type == Type::Integer) return std::make_unique<Kind<IntegerSum>>(total);
  if (type == Type::BigNumber) return std::make_unique<Kind<DecimalSum>>(total);
  return std::make_unique<Kind<NumberSum>>(total);
}

/// By Welford's method.
class Deviations : public Accumulator {
 public:
  Deviations(bool of_sample, bool kettle) : of_sample_(of_sample), kettle_(kettle) {}

  void add(const Column& values, std::span<const size_t> groups, size_t count) override {
    moments_.resize(count);
    for (size_t row = 0; row < groups.size(); ++row) {
      if (values.is_null(row)) continue;
      Moments& group = moments_[groups[row]];
      const double distance = values.number(row) - group.mean;
      group.mean += distance / ++group.count;
      group.squares += distance * (values.number(row) - group.mean);
    }
  }

  Column finish(size_t count) override {
    moments_.resize(count);
    ColumnBuilder out(Type::Number, count);
    for (const Moments& group : std::exchange(moments_, {})) {
      const double divisor = of_sample_ ? group.count - 1 : group.count;
      // For a sample of one, Kettle divides zero by zero.
      if (group.count == 0 || (divisor == 0 && !kettle_)) {
        out.append_null();
      } else {
        out.append_number(std::sqrt(group.squares / divisor));
      }
    }
    return out.finish();
  }

  size_t bytes() const override { return moments_.size() * sizeof(Moments); }

 private:
  struct Moments {
    double count = 0;
    double mean = 0;
    double squares = 0;
  };

  bool of_sample_;
  bool kettle_;
  std::vector<Moments> moments_;
};

class Counter : public Accumulator {
 public:
  Counter(bool skips_nulls, Conventions conventions)
      : skips_nulls_(skips_nulls), conventions_(std::move(conventions)) {}

  void add(const Column& values, std::span<const size_t> groups, size_t count) override {
    counts_.resize(count);
    for (size_t row = 0; row < groups.size(); ++row) {
      if (!skips_nulls_ || !counts_as_null(values, row, conventions_)) ++counts_[groups[row]];
    }
  }

  Column finish(size_t count) override {
    counts_.resize(count);
    ColumnBuilder out(Type::Integer, count);
    for (const int64_t rows : std::exchange(counts_, {})) out.append_integer(rows);
    return out.finish();
  }

  size_t bytes() const override { return counts_.size() * sizeof(int64_t); }

 private:
  bool skips_nulls_;
  Conventions conventions_;
  std::vector<int64_t> counts_;
};

}  // namespace

AccumulatorPtr total_accumulator(Type type, Total total) {
  return for_type<Accumulator, Totals>(type, total);
}

AccumulatorPtr partial_sum_accumulator() {
  return std::make_unique<Totals<PartialIntegerSum>>(Total::Sum);
}

AccumulatorPtr merged_sum_accumulator() {
  return std::make_unique<Totals<MergedIntegerSum>>(Total::Sum);
}

std::unique_ptr<RunningAccumulator> running_accumulator(Type type, Total total) {
  return for_type<RunningAccumulator, RunningTotals>(type, total);
}

AccumulatorPtr deviation_accumulator(bool of_sample, const Conventions& conventions) {
  return std::make_unique<Deviations>(of_sample, conventions.kettle);
}

AccumulatorPtr count_accumulator(bool skips_nulls, const Conventions& conventions) {
  return std::make_unique<Counter>(skips_nulls, conventions);
}

}  // namespace decant
