#include "cluster/task_steps.h"

#include "copy/spread_part.h"
#include "files/attempt_folder.h"
#include "spill/sorter.h"

namespace decant::cluster {
namespace {

using Role = TaskStep::Role;

/// Finds the keys only when rows come, since a stale branch that gets none does no harm.
class Keyed : public Step {
 protected:
  Keyed(const TaskPlace& place, Partitioning how) : place_(place), how_(std::move(how)) {}

  const KeyMaker& keys(const BindContext& context) {
    if (!keys_) keys_ = key_maker(place_.step, how_, *context.input(), context.conventions());
    return keys_;
  }

  const TaskPlace& place_;

 private:
  Partitioning how_;
  KeyMaker keys_;
};

class FrameOutput final : public Keyed {
 public:
  FrameOutput(const TaskPlace& place, Partitioning how, const Scope& scope)
      : Keyed(place, std::move(how)),
        channel_(place.step, place.number, place.task.number, scope.conventions(), place.output,
                 place.report) {}

  void consume(const Batch& batch, StepContext& context) override {
    channel_.write(batch, place_.step.buckets > 1 ? keys(context) : KeyMaker());
  }
  void finish(StepContext& context) override { channel_.close(context.input()); }

 private:
  Channel channel_;
};

class Survey final : public Keyed {
 public:
  Survey(const TaskPlace& place, Partitioning how) : Keyed(place, std::move(how)) {}

  void consume(const Batch& batch, StepContext& context) override {
    // The start of a key serves as a bound too.
    constexpr size_t kLongestSample = 256;
    const Column all = keys(context)(batch);
    KeySurvey& survey = place_.report.keys;
    if (rows_ == 0) survey.first = survey.last = all.text(0);
    std::string_view before = survey.last;
    for (size_t row = 0; row < batch.rows(); ++row) {
      survey.ascends = survey.ascends && before <= all.text(row);
      before = all.text(row);
      if (rows_++ % place_.step.sample_every == 0)
        survey.samples.emplace_back(before.substr(0, kLongestSample));
    }
    survey.last = before;
  }

 private:
  uint64_t rows_ = 0;
};

class Number final : public Step {
 public:
  Number(SchemaPtr output, size_t task)
      : output_(std::move(output)), next_(static_cast<int64_t>(task) << kRowBits) {}

  void consume(const Batch& batch, StepContext& context) override {
    ColumnBuilder positions(Type::Integer, batch.rows());
    for (size_t row = 0; row < batch.rows(); ++row) positions.append_integer(next_++);
    context.emit(batch.extended(output_, std::vector{positions.finish()}));
  }

 private:
  static constexpr int kRowBits = 44;
  SchemaPtr output_;
  int64_t next_;
};

class Reorder final : public Keyed {
 public:
  Reorder(const TaskPlace& place, Partitioning how, SchemaPtr output)
      : Keyed(place, std::move(how)), output_(std::move(output)) {}

  void start(StepContext& context) override {
    sorter_.emplace(SpillSettings{context.memory(), context.batch_rows(), context.stop()});
  }
  void consume(const Batch& batch, StepContext& context) override {
    const std::vector<Column> columns(batch.stored().begin(), batch.stored().end() - 1);
    sorter_->add({output_, columns, batch.rows()}, keys(context)(batch));
  }
  void finish(StepContext& context) override {
    sorter_->drain([&](const Batch& rows) { context.emit(rows); });
  }

 private:
  SchemaPtr output_;
  std::optional<Sorter> sorter_;
};

Bound bind_input(const TaskPlace& place) {
  return produce(nullptr, [&place](StepContext& context) {
    FrameCodec codec(context.conventions());
    context.emit(Batch(codec.fields(place.step.fields)));
    while (std::optional<std::string> frame = place.input())
      context.emit(codec.batch(std::move(*frame)));
  });
}

Bound bind_number(const TaskPlace& place, const BindContext& context) {
  Schema fields = *context.input();
  fields.add({"position of the row", Type::Integer});
  const SchemaPtr output = share(std::move(fields));
  return {output, std::make_unique<Number>(output, place.task.number)};
}

Bound bind_reorder(const TaskPlace& place, Partitioning how, const BindContext& context) {
  const SchemaPtr output = share(Schema({context.input()->begin(), context.input()->end() - 1}));
  return {output, std::make_unique<Reorder>(place, std::move(how), output)};
}

Bound bind_copy(const TaskPlace& place) {
  return produce(nullptr, [&place](StepContext& context) {
    place.report.receipt = copy::run_part(
        place.task.part, [&](const Batch& batch) { context.emit(batch); }, context.stop());
  });
}

}  // namespace

Bound bind_role(const TaskPlace& place, const StepType* type, const void* options,
                BindContext& context) {
  const TaskStep& step = place.step;
  Partitioning how;
  if (type != nullptr && type->partitioning) how = type->partitioning(options, context);
  switch (step.role) {
    case Role::Input:
      return bind_input(place);
    case Role::Output:
      return {context.input(), std::make_unique<FrameOutput>(place, std::move(how), context)};
    case Role::ReadPart:
      return how.read_part(context, place.task.part);
    case Role::WritePart:
      place.report.file = files::attempt_file(step.attempts, step.extension);
      return how.write_part(context, {place.report.file, step.settled, &place.report.receipt});
    case Role::Number:
      return bind_number(place, context);
    case Role::BeforeShuffle:
      return how.before_shuffle(context);
    case Role::AfterShuffle:
      return how.after_shuffle ? how.after_shuffle(context) : type->bind(options, context);
    case Role::Reorder:
      return bind_reorder(place, std::move(how), context);
    case Role::Survey:
      return {context.input(), std::make_unique<Survey>(place, std::move(how))};
    default:
      return bind_copy(place);
  }
}

}  // namespace decant::cluster
