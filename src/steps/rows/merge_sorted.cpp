#include <algorithm>

#include "sdk/step.h"
#include "steps/rows/merging.h"

namespace decant {
namespace {

struct MergeKey {
  std::string name;
  bool descending = false;
};

struct MergeOptions {
  std::vector<MergeKey> by;
};

void declare_key(MergeKey& key, Options& options) {
  options.input_field(key.name, "name").required().injected("FIELD_NAME").help("The field.");
  options.flag(key.descending, "descending")
      .xml("ascending")
      .inverted()
      .injected("ASCENDING")
      .help("From the greatest down.");
}

void declare(MergeOptions& merge, Options& options) {
  options.list(merge.by, "by", declare_key)
      .xml("fields/field")
      .required()
      .help("The keys by which every input is sorted.");
}

struct Plan {
  SchemaPtr output;
  Rows keys;
  std::vector<Field> compared_as;
};

Plan plan_for(const Schema& input, const MergeOptions& options, const Conventions& conventions) {
  Plan plan;
  Schema output = input;
  // An input that ends without rows may never say what its fields are.
  for (size_t i = 0; input.size() > 0 && i < options.by.size(); ++i) {
    const size_t index = plan.keys.emplace_back(input.index(options.by[i].name));
    Field field = input[index];
    field.ordering.descending = options.by[i].descending;
    // Kettle compares as the step that sorted the rows said, and only labels its output so.
    plan.compared_as.push_back(conventions.kettle ? input[index] : field);
    output.replace(index, std::move(field));
  }
  plan.output = share(std::move(output));
  return plan;
}

class MergeSorted : public Step {
 public:
  explicit MergeSorted(MergeOptions options) : options_(std::move(options)) {}

  void finish(StepContext& context) override {
    kettle_ = context.conventions().kettle;
    open_inputs(context);
    std::vector<RowAddress> chosen;
    while (!waiting_.empty()) {
      const uint32_t least = waiting_.front();
      waiting_.erase(waiting_.begin());
      SortedInput& input = inputs_[least];
      chosen.push_back({least, static_cast<uint32_t>(input.row())});
      if (input.is_at_last_row()) {
        std::vector<Batch> batches;
        batches.reserve(inputs_.size());
        for (const SortedInput& each : inputs_) batches.push_back(each.batch());
        context.emit(Gatherer(batches).batch(plan_.output, std::exchange(chosen, {})));
      }
      input.advance();
      if (input.has_row()) waiting_.insert(place_for(least), least);
    }
  }

 private:
  /// Kettle starts from the last input: it gives the fields, and the first of equal rows.
  void open_inputs(StepContext& context) {
    const std::vector<InputQueue> queues = context.input_queues();
    std::optional<InputQueue> model;
    for (size_t i = 0; i < queues.size(); ++i) {
      const size_t queue = kettle_ ? queues.size() - 1 - i : i;
      std::optional<Batch> first = context.read_input(queue);
      if (!first) continue;
      if (!model)
        plan_ = plan_for(*model.emplace(queues[queue]).fields, options_, context.conventions());
      require_same_fields(*model, queues[queue], !kettle_);
      auto source = [&context, queue, first, fields = plan_.output]() mutable {
        const std::optional<Batch> batch =
            first ? std::exchange(first, {}) : context.read_input(queue);
        return batch ? std::optional(batch->relabelled(fields)) : std::nullopt;
      };
      waiting_.push_back(inputs_.size());
      inputs_
          .emplace_back(queues[queue], source, plan_.keys, plan_.compared_as, context.conventions())
          .load();
    }
    std::ranges::stable_sort(waiting_, {}, [&](uint32_t input) { return inputs_[input].key(); });
  }

  /// Equal rows come in the order of their inputs. Kettle puts a row before whichever equal one
  /// its binary search meets.
  std::vector<uint32_t>::iterator place_for(uint32_t input) {
    auto low = waiting_.begin();
    for (auto end = waiting_.end(); low != end;) {
      const auto middle = low + (end - low - 1) / 2;
      const int order = inputs_[*middle].key().compare(inputs_[input].key());
      if (order == 0 && kettle_) return middle;
      if (order < 0 || (order == 0 && *middle < input)) {
        low = middle + 1;
      } else {
        end = middle;
      }
    }
    return low;
  }

  MergeOptions options_;
  bool kettle_ = false;
  Plan plan_;
  std::vector<SortedInput> inputs_;
  /// The inputs that have a row, in the order of those rows.
  std::vector<uint32_t> waiting_;
};

Bound bind(const MergeOptions& options, BindContext& context) {
  std::optional<InputQueue> model;
  for (const InputQueue& queue : context.input_queues()) {
    if (queue.fields->size() == 0) continue;
    if (!model || context.conventions().kettle) model = queue;
    require_same_fields(*model, queue, true);
  }
  const Plan plan = plan_for(model ? *model->fields : Schema(), options, context.conventions());
  return {plan.output, std::make_unique<MergeSorted>(options)};
}

void describe(StepSpec<MergeOptions>& step) {
  step.name = "merge_sorted";
  step.kettle = "SortedMerge";
  step.family = "Rows";
  step.summary = "Merges sorted inputs, or the copies of a sort, into one sorted stream.";
  step.example = "- merge_sorted: ordered_at\n  from: [north, south]";
  step.reads_inputs_apart = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
