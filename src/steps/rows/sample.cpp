#include "sdk/step.h"
#include "steps/rows/keys.h"

namespace decant {
namespace {

struct SampleOptions {
  Text size = "100";
  Text seed = "1";
};

void declare(SampleOptions& sample, Options& options) {
  options.text(sample.size, "size")
      .xml("reservoir_sampling/sample_size")
      .absent("100")
      .help("How many rows to keep. With 0 all pass, and with less none.");
  options.text(sample.seed, "seed")
      .xml("reservoir_sampling/seed")
      .absent("1")
      .help("The same seed and input give the same sample.");
}

/// The generator that the documentation of java.util.Random defines.
class JavaRandom {
 public:
  explicit JavaRandom(int64_t seed) : state_((static_cast<uint64_t>(seed) ^ kMultiplier) & kMask) {}

  double next_double() {
    const uint64_t high = next(26);
    return static_cast<double>((high << 27) + next(27)) * 0x1p-53;
  }

 private:
  static constexpr uint64_t kMultiplier = 0x5DEECE66D;
  static constexpr uint64_t kMask = (uint64_t{1} << 48) - 1;

  uint64_t next(int bits) {
    state_ = (state_ * kMultiplier + 0xB) & kMask;
    return state_ >> (48 - bits);
  }

  uint64_t state_;
};

/// Every row that takes a place in the sample goes to a sort, by its place and the latest first.
/// So a sample may outgrow memory.
class Sample : public Step {
 public:
  Sample(size_t size, int64_t seed, const Conventions& conventions)
      : size_(size),
        random_(seed),
        latest_first_(std::vector<Field>{{.type = Type::Integer, .ordering = {.descending = true}}},
                      conventions) {
    constexpr int kDiscardedByKettle = 100;
    for (int i = 0; i < kDiscardedByKettle; ++i) random_.next_double();
  }

  void start(StepContext& context) override { sorter_.emplace(spill_settings(context)); }

  void consume(const Batch& batch, StepContext& context) override {
    // Kettle leaves the row at hand out of the count, which slightly favours later rows.
    const size_t own = context.conventions().kettle ? 0 : 1;
    const auto size = static_cast<double>(size_);
    Rows rows;
    Rows places;
    ColumnBuilder numbers(Type::Integer);
    for (size_t row = 0; row < batch.rows(); ++row, ++seen_) {
      if (seen_ >= size_ && random_.next_double() >= size / static_cast<double>(seen_ + own))
        continue;
      rows.push_back(row);
      places.push_back(seen_ < size_ ? seen_ : static_cast<size_t>(size * random_.next_double()));
      numbers.append_integer(static_cast<int64_t>(seen_));
    }
    if (rows.empty()) return;
    sorter_->add(
        batch.take(rows),
        numbered_keys(places, latest_first_.encode(std::vector{numbers.finish()}, rows.size())));
  }

  void finish(StepContext& context) override {
    size_t next_place = 0;
    sorter_->drain_with_keys([&](const Batch& batch, const Column& keys) {
      Rows rows;
      for (size_t row = 0; row < batch.rows(); ++row) {
        if (number_of_key(keys.text(row)) != next_place) continue;
        rows.push_back(row);
        ++next_place;
      }
      context.emit(batch.take(rows));
    });
  }

 private:
  size_t size_;
  JavaRandom random_;
  KeyEncoder latest_first_;
  std::optional<Sorter> sorter_;
  size_t seen_ = 0;
};

Bound bind(const SampleOptions& options, BindContext& context) {
  const int64_t size = context.resolve_integer(options.size, 0, "the size of the sample");
  const int64_t seed = context.resolve_integer(options.seed, 1, "the seed");
  if (size > 0)
    return {context.input(), std::make_unique<Sample>(size, seed, context.conventions())};
  return map_batches(context.input(), [size](const Batch& batch, Output& output) {
    if (size == 0) output.emit(batch);
  });
}

void describe(StepSpec<SampleOptions>& step) {
  step.name = "sample";
  step.kettle = "ReservoirSampling";
  step.family = "Rows";
  step.summary = "Keeps a fixed number of rows, chosen at random.";
  step.example = "- sample: {size: 1000, seed: 7}";
  step.filters = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
