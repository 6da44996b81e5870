#include "cluster/ranges.h"

#include <algorithm>

#include "cluster/frames.h"
#include "cluster/keys.h"

namespace decant::cluster {
namespace {

using Role = TaskStep::Role;

constexpr uint64_t kSamplesForEachBucket = 100;

/// What the surveys of a dataset's partitions say together.
struct Order {
  bool ascends = true;
  /// No two partitions share a key.
  bool is_cut_between_keys = true;
};

/// Runs one step on the rows where they are. It is the stage's second.
JobResult run_on(Jobs& jobs, const Dataset& dataset, TaskStep step, size_t input) {
  if (input > 0) step.keys = TaskStep::Keys::Right;
  Stage stage;
  stage.add(std::move(step), stage.add(input_step(dataset, "rows")));
  return jobs.run({.stage = std::move(stage), .view = jobs.in_place(dataset)});
}

Order survey(const JobResult& result, std::vector<std::string>& samples) {
  Order order;
  const std::string* before = nullptr;
  for (const std::optional<TaskReport>& report : result.reports) {
    if (!report || report->steps[1].counts.read == 0) continue;
    const KeySurvey& keys = report->steps[1].keys;
    order.ascends &= keys.ascends && (before == nullptr || *before <= keys.first);
    order.is_cut_between_keys &= before == nullptr || *before < keys.first;
    before = &keys.last;
    samples.insert(samples.end(), keys.samples.begin(), keys.samples.end());
  }
  return order;
}

std::vector<std::string> bounds_of(std::vector<std::string> samples, size_t buckets) {
  std::ranges::sort(samples);
  std::vector<std::string> bounds;
  for (size_t bucket = 1; bucket < buckets; ++bucket) {
    const std::string& bound = samples[samples.size() * bucket / buckets];
    if (bound != (bounds.empty() ? samples.front() : bounds.back())) bounds.push_back(bound);
  }
  return bounds;
}

/// Where they cannot, the step itself tells of the fault, or converts them.
bool keys_can_be_compared(const std::vector<Dataset>& inputs, const Partitioning& how,
                          const Conventions& conventions) {
  if (inputs.size() == 1) return true;
  try {
    return keys_agree(how, *FrameCodec(conventions).fields(inputs[0].fields),
                      *FrameCodec(conventions).fields(inputs[1].fields));
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

TaskStep input_step(const Dataset& dataset, const std::string& name) {
  TaskStep input{.role = Role::Input, .fields = dataset.fields};
  input.step.name = name;
  return input;
}

View by_key_range(Jobs& jobs, const std::vector<Dataset>& inputs, const TaskStep& keyed,
                  const Partitioning& how) {
  uint64_t bytes = 0;
  uint64_t rows = 0;
  for (const Dataset& input : inputs) {
    bytes += input.bytes;
    rows += input.total_rows();
  }
  const size_t buckets = std::min({jobs.portions().count_for(bytes), kMostBuckets, rows});
  if (buckets <= 1 || !keys_can_be_compared(inputs, how, jobs.conventions()))
    return jobs.by_bucket(inputs, 1);

  TaskStep step = keyed;
  step.is_tapped = false;
  step.role = Role::Survey;
  step.sample_every = rows / (buckets * kSamplesForEachBucket) + 1;
  std::vector<std::string> samples;
  for (size_t input = 0; input < inputs.size(); ++input) {
    const Order order = survey(run_on(jobs, inputs[input], step, input), samples);
    if (!order.ascends && how.kind == Partitioning::Kind::InKeyOrder)
      return jobs.by_bucket(inputs, 1);
    if (order.ascends && order.is_cut_between_keys && inputs.size() == 1)
      return jobs.in_place(inputs[0]);
  }

  step.role = Role::Output;
  step.routing = TaskStep::Routing::Range;
  step.bounds = bounds_of(std::move(samples), buckets);
  step.buckets = step.bounds.size() + 1;
  if (step.buckets == 1) return jobs.by_bucket(inputs, 1);
  std::vector<Dataset> routed;
  routed.reserve(inputs.size());
  for (const Dataset& input : inputs)
    routed.push_back(run_on(jobs, input, step, routed.size()).dataset(1));
  return jobs.by_bucket(routed, step.buckets);
}

}  // namespace decant::cluster
