#include <cmath>
#include <deque>
#include <limits>
#include <map>

#include "sdk/step.h"
#include "steps/rows/aggregates/accumulator.h"
#include "steps/rows/keys.h"
#include "steps/rows/new_fields.h"
#include "values/conversion.h"
#include "values/decimal.h"

namespace decant {
namespace {

struct Described {
  std::string name;
  bool count = true;
  bool mean = true;
  bool deviation = true;
  bool min = true;
  bool max = true;
  bool median = true;
  std::string percentile;
  bool interpolate = true;
};

struct StatisticsOptions {
  std::vector<Described> fields;
};

void declare_field(Described& field, Options& options) {
  options.input_field(field.name, "name")
      .xml("source_field_name")
      .required()
      .help("A numeric field. Its NULLs are skipped.");
  options.flag(field.count, "count").xml("N").absent("Y").help("Gives `NAME(N)`.");
  options.flag(field.mean, "mean").absent("Y").help("Gives `NAME(mean)`.");
  options.flag(field.deviation, "deviation")
      .xml("stdDev")
      .absent("Y")
      .help("Gives `NAME(stdDev)`, that of a sample.");
  options.flag(field.min, "min").absent("Y").help("Gives `NAME(min)`.");
  options.flag(field.max, "max").absent("Y").help("Gives `NAME(max)`.");
  options.flag(field.median, "median").absent("Y").help("Gives `NAME(median)`.");
  options.text(field.percentile, "percentile")
      .help("A share from 0 to 1: 0.9 gives `NAME(90th percentile)`.");
  options.flag(field.interpolate, "interpolate")
      .absent("Y")
      .help("A percentile may lie anywhere between two values.");
}

void declare(StatisticsOptions& statistics, Options& options) {
  options.list(statistics.fields, "fields", declare_field)
      .xml("univariate_stats")
      .required()
      .help("The fields to describe.");
}

/// Kettle writes -1 for none.
std::optional<double> share_of(const Described& field, const Conventions& conventions) {
  const std::optional<Decimal> number = Decimal::parse(trim(field.percentile));
  const bool is_none =
      conventions.kettle ? !number || number->sign() < 0 : field.percentile.empty();
  if (is_none) return std::nullopt;
  if (number && number->sign() >= 0 && number->to_number() <= 1) return number->to_number();
  throw Error("bad_option", "the percentile {} is not a share from 0 to 1",
              quoted_value(field.percentile))
      .field(field.name);
}

/// What is known of one field's values.
class Distribution {
 public:
  Distribution(Described options, const BindContext& context)
      : options_(std::move(options)),
        kettle_(context.conventions().kettle),
        share_(share_of(options_, context.conventions())),
        index_(context.input()->index(options_.name)),
        to_number_((*context.input())[index_], Type::Number, context.conventions()),
        encoder_(number_->fields(), context.conventions()),
        deviation_(deviation_accumulator(true, context.conventions())) {
    const Field& field = to_number_.from();
    if (!is_numeric(field.type)) {
      throw Error("bad_option", "statistics need numbers, and this is a {}", type_name(field.type))
          .field(field.name);
    }
    // Kettle starts from the least positive number, which stays the greatest of negative ones.
    if (kettle_) max_ = std::numeric_limits<double>::denorm_min();
  }

  void start(StepContext& context) {
    if (options_.median || share_) sorter_.emplace(spill_settings(context));
  }

  std::vector<std::string> names(const Conventions& conventions) const {
    std::string percentile;
    if (share_) {
      const TextPrinter printer({.type = Type::Number, .format = {.mask = "0.##"}}, conventions);
      percentile = printer.print(Value::of_number(*share_ * 100)) + "th percentile";
    }
    std::vector<std::string> names =
        chosen<std::string>({"N", "mean", "stdDev", "min", "max", "median", percentile});
    for (std::string& name : names) name = message("{}({})", options_.name, name);
    return names;
  }

  void add(const Batch& batch) {
    const Column all = to_number_.convert(batch.column(index_));
    Rows rows;
    for (size_t row = 0; row < all.size(); ++row) {
      if (all.is_null(row)) continue;
      const double value = all.number(row);
      sum_ += value;
      squares_ += value * value;
      min_ = std::min(min_, value);
      max_ = std::max(max_, value);
      rows.push_back(row);
    }
    count_ += static_cast<double>(rows.size());
    const Batch values(number_, {all.take(rows)}, rows.size());
    if (!kettle_) deviation_->add(values.stored().front(), Rows(rows.size(), 0), 1);
    if (sorter_ && !values.empty())
      sorter_->add(values, encoder_.encode(values.stored(), values.rows()));
  }

  std::vector<Value> finish(bool has_rows) {
    const auto of = Value::of_number;
    if (count_ == 0 && !(kettle_ && has_rows)) {
      const Value none(Type::Number);
      return chosen<Value>({of(0), none, none, none, none, none, none});
    }
    const Place median = place_of(0.5);
    const Place other = place_of(share_.value_or(0));
    std::map<size_t, double> ranked = {
        {median.rank, 0}, {median.rank + 1, 0}, {other.rank, 0}, {other.rank + 1, 0}};
    if (sorter_) find_ranks(ranked);
    const auto at = [&](const Place& place) {
      if (place.extreme) return of(*place.extreme);
      if (place.weight == 0) return of(ranked[place.rank]);
      return of((1 - place.weight) * ranked[place.rank] + place.weight * ranked[place.rank + 1]);
    };
    return chosen<Value>(
        {of(count_), of(sum_ / count_), deviation(), of(min_), of(max_), at(median), at(other)});
  }

 private:
  /// Between the value of this rank, from 1, and the next; or else the least or greatest.
  struct Place {
    size_t rank = 0;
    double weight = 0;
    std::optional<double> extreme;
  };

  template <typename T>
  std::vector<T> chosen(const std::vector<T>& all) const {
    const bool wanted[] = {options_.count, options_.mean,   options_.deviation, options_.min,
                           options_.max,   options_.median, share_.has_value()};
    std::vector<T> some;
    for (size_t i = 0; i < all.size(); ++i) {
      if (wanted[i]) some.push_back(all[i]);
    }
    return some;
  }

  Place place_of(double share) const {
    const double place = share * (options_.interpolate ? count_ + 1 : count_);
    if (place <= (options_.interpolate ? 1 : 0)) return {.extreme = min_};
    if (place >= count_) return {.extreme = max_};
    const auto rank = static_cast<size_t>(place);
    const double fraction = place - std::floor(place);
    if (options_.interpolate) return {rank, fraction};
    return fraction > 0 ? Place{rank + 1} : Place{rank, 0.5};
  }

  void find_ranks(std::map<size_t, double>& ranked) {
    size_t before = 0;
    sorter_->drain([&](const Batch& values) {
      for (auto& [rank, value] : ranked) {
        if (rank > before && rank <= before + values.rows())
          value = values.stored().front().number(rank - before - 1);
      }
      before += values.rows();
    });
  }

  /// Kettle works from the sum of squares, and gives infinity for a single value.
  Value deviation() const {
    if (!kettle_) return deviation_->finish(1).value(0);
    if (count_ == 1) return Value::of_number(std::numeric_limits<double>::infinity());
    const double variance = (squares_ - sum_ * sum_ / count_) / (count_ - 1);
    return Value::of_number(std::sqrt(std::max(variance, 0.0)));
  }

  SchemaPtr number_ = share(Schema({Field{.type = Type::Number}}));
  Described options_;
  bool kettle_;
  std::optional<double> share_;
  size_t index_;
  Converter to_number_;
  KeyEncoder encoder_;
  AccumulatorPtr deviation_;
  std::optional<Sorter> sorter_;
  double count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
  double min_ = std::numeric_limits<double>::max();
  double max_ = std::numeric_limits<double>::lowest();
};

class Statistics : public Step {
 public:
  Statistics(const StatisticsOptions& options, const BindContext& context) {
    Schema fields;
    for (const Described& field : options.fields) {
      for (const std::string& name :
           fields_.emplace_back(field, context).names(context.conventions())) {
        fields.add(new_field(name, Type::Number, context));
      }
    }
    output_ = share(std::move(fields));
  }

  const SchemaPtr& output() const { return output_; }

  void start(StepContext& context) override {
    for (Distribution& field : fields_) field.start(context);
  }

  void consume(const Batch& batch, StepContext& /*context*/) override {
    has_rows_ = true;
    for (Distribution& field : fields_) field.add(batch);
  }

  void finish(StepContext& context) override {
    std::vector<Value> values;
    for (Distribution& field : fields_) {
      for (Value& value : field.finish(has_rows_)) values.push_back(std::move(value));
    }
    context.emit(Batch::of_row(output_, values));
  }

 private:
  std::deque<Distribution> fields_;
  SchemaPtr output_;
  bool has_rows_ = false;
};

Bound bind(const StatisticsOptions& options, BindContext& context) {
  auto step = std::make_unique<Statistics>(options, context);
  return {step->output(), std::move(step)};
}

void describe(StepSpec<StatisticsOptions>& step) {
  step.name = "statistics";
  step.kettle = "UnivariateStats";
  step.family = "Rows";
  step.summary = "Gives one row with the count, mean, spread, extremes and percentiles of fields.";
  step.example = "- statistics: [price, {name: weight, percentile: 0.9}]";
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
