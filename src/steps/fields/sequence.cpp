#include <mutex>

#include "db/rows/sequence_values.h"
#include "sdk/database_link.h"
#include "sdk/stand_ins.h"
#include "sdk/step.h"
#include "sdk/transactions.h"
#include "values/conversion.h"

namespace decant {
namespace {

struct SequenceOptions {
  std::string field;
  Text start = "1";
  Text increment = "1";
  Text max = "9223372036854775807";
  Text counter;
  Text connection;
  Text schema;
  /// Nothing where a counter gives the numbers.
  std::optional<Text> sequence;
};

/// Kettle keeps a name even where it uses a counter, and two flags that say which.
CustomOption sequence_option(std::optional<Text>& sequence) {
  return {
      .read =
          [&sequence](const Node& node, Syntax syntax) {
            if (syntax == Syntax::Yaml) {
              sequence = node.text;
            } else if (node.flag_at("use_database")) {
              sequence = node.text_at("seqname");
            }
          },
      .write =
          [&sequence](Node& node, Syntax syntax) {
            if (syntax == Syntax::Kettle) {
              node.add_at("use_database", sequence ? "Y" : "N");
              node.add_at("use_counter", sequence ? "N" : "Y");
              node.add_at("seqname", sequence.value_or("").raw);
            } else if (sequence) {
              node = Node::scalar("", sequence->raw);
            }
          },
      .json_schema = R"({"type":"string"})",
  };
}

void declare(SequenceOptions& sequence, Options& options) {
  options.text(sequence.field, "field").xml("valuename").required().help("The new field's name.");
  options.text(sequence.start, "start").xml("start_at").help("The first number.");
  options.text(sequence.increment, "increment")
      .xml("increment_by")
      .help("What is added for each row; it may be negative.");
  options.text(sequence.max, "max")
      .xml("max_value")
      .help("The last number before it starts again.");
  options.text(sequence.counter, "counter")
      .xml("counter_name")
      .help(
          "Steps of one transformation that name the same counter share it. With Kettle's "
          "behaviour the default is the field's name.");
  options.custom("sequence", sequence_option(sequence.sequence))
      .xml("")
      .help("A database sequence to take the numbers from instead.");
  options.text(sequence.connection, "connection")
      .role(Role::Connection)
      .help("The database of that sequence.");
  options.text(sequence.schema, "schema").help("Its schema.");
  options.after_kettle([&sequence](const Node& /*step*/) {
    if (!sequence.sequence) sequence.connection = sequence.schema = {};
  });
  options.passes_over("use_database|use_counter|seqname");
}

struct Range {
  int64_t start;
  int64_t increment;
  int64_t max;

  bool operator==(const Range&) const = default;
};

/// Any thread may use it.
class Counter {
 public:
  explicit Counter(Range range) : range_(range), next_(range.start) {}

  const Range& range() const { return range_; }

  Column take(size_t count) {
    const auto [start, increment, max] = range_;
    // As in Kettle, a maximum on the other side of the start is never reached.
    const bool rises_to_max = increment > 0 && max > start;
    const bool falls_to_max = increment < 0 && max < start;
    ColumnBuilder numbers(Type::Integer, count);
    const std::scoped_lock lock(mutex_);
    for (size_t row = 0; row < count; ++row) {
      if (next_ > INT64_MAX || next_ < INT64_MIN) {
        throw Error("number_too_large", "the sequence has gone past what an Integer holds");
      }
      numbers.append_integer(static_cast<int64_t>(next_));
      next_ += increment;
      if ((rises_to_max && next_ > max) || (falls_to_max && next_ < max)) next_ = start;
    }
    return numbers.finish();
  }

 private:
  Range range_;
  std::mutex mutex_;
  __int128 next_;
};

class CounterSequence : public Step {
 public:
  CounterSequence(SequenceOptions options, SchemaPtr output)
      : options_(std::move(options)), output_(std::move(output)) {}

  void start(StepContext& context) override {
    const Range range{context.resolve_integer(options_.start, 1, "the start"),
                      context.resolve_integer(options_.increment, 1, "the increment"),
                      context.resolve_integer(options_.max, INT64_MAX, "the maximum")};
    std::string name = context.resolve(options_.counter);
    if (name.empty()) name = context.conventions().kettle ? options_.field : context.name();
    counter_ = std::static_pointer_cast<Counter>(context.share_in_run(
        message("counter {} of {}", name, static_cast<const void*>(&context.document())),
        std::make_shared<Counter>(range)));
    if (counter_->range() != range) {
      throw Error("bad_option", "steps that share the counter \"{}\" count differently", name)
          .help("give them the same start, increment and maximum, or counters of their own");
    }
  }

  void consume(const Batch& batch, StepContext& context) override {
    const Column numbers = counter_->take(batch.rows());
    context.emit(batch.extended(output_, {&numbers, 1}));
  }

 private:
  SequenceOptions options_;
  SchemaPtr output_;
  std::shared_ptr<Counter> counter_;
};

class DatabaseSequence : public Step {
 public:
  explicit DatabaseSequence(SchemaPtr output) : output_(std::move(output)) {}

  void start(StepContext& context) override {
    if (context.purpose() == Purpose::Trial) throw beyond_a_trial("take a sequence's values");
    link_ = context.transactions().link(context.name());
  }

  void consume(const Batch& batch, StepContext& context) override {
    const Column numbers = fetch(batch.rows(), context.conventions());
    context.emit(batch.extended(output_, {&numbers, 1}));
  }

 private:
  Column fetch(size_t count, const Conventions& conventions) {
    const Turn turn(*link_);
    const db::TableName sequence = turn.dialect().table(link_->use().schema, link_->use().table);
    return db::next_values(turn.database(), sequence, count, conventions);
  }

  SchemaPtr output_;
  std::unique_ptr<DatabaseLink> link_;
};

std::vector<DatabaseUse> database_uses(const SequenceOptions& options, const Scope& scope) {
  if (!options.sequence) return {};
  return {{.kind = DatabaseUse::Kind::Lookup,
           .connection = options.connection,
           .table = scope.resolve(*options.sequence),
           .schema = scope.resolve(options.schema)}};
}

Bound bind(const SequenceOptions& options, BindContext& context) {
  if (options.sequence.has_value() == options.connection.empty()) {
    throw Error("bad_option", "a database sequence needs both \"sequence\" and \"connection\"");
  }
  Field field = make_field(options.field, Type::Integer, context.conventions());
  field.origin = context.name();
  Schema fields = *context.input();
  fields.add(std::move(field));
  const SchemaPtr output = share(std::move(fields));
  if (options.sequence) return {output, std::make_unique<DatabaseSequence>(output)};
  return {output, std::make_unique<CounterSequence>(options, output)};
}

void describe(StepSpec<SequenceOptions>& step) {
  step.name = "sequence";
  step.kettle = "Sequence";
  step.family = "Fields";
  step.summary = "Numbers the rows, from a counter or a database sequence.";
  step.example = "- sequence: {field: id, start: 1000}";
  step.implement(declare, bind);
  step.uses_databases(database_uses);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
