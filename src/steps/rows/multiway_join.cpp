#include <algorithm>
#include <deque>

#include "graph/transformation.h"
#include "sdk/step.h"
#include "steps/rows/merging.h"
#include "steps/rows/new_fields.h"
#include "steps/rows/pairs.h"

namespace decant {
namespace {

enum class MultiwayType { Inner, Full };

constexpr Choice kMultiwayTypes[] = {
    {MultiwayType::Inner, "inner", "INNER"},
    {MultiwayType::Full, "full", "FULL OUTER"},
};

using Names = std::vector<std::string>;

struct MultiwayOptions {
  const Names& keys_of(size_t input) const { return keys[keys.size() == 1 ? 0 : input]; }

  Names inputs;
  /// One list for all inputs, or one for each.
  std::vector<Names> keys;
  MultiwayType type = MultiwayType::Inner;
};

Names names_in(const Node& node) {
  if (node.kind == Node::Kind::Scalar) return {node.text};
  Names names;
  for (const Node& item : node.children) names.push_back(item.text);
  return names;
}

void read_keys(MultiwayOptions& join, const Node& node, Syntax syntax) {
  join.keys.clear();
  if (syntax == Syntax::Kettle) {
    for (const Node* keys : node.find_all("keys/key")) join.keys.push_back(split(keys->text, ","));
    join.inputs.clear();
    const int64_t count = parse_integer(node.text_at("number_input")).value_or(0);
    for (int64_t i = 0; i < std::min(count, std::ssize(node.children)); ++i) {
      join.inputs.push_back(node.text_at(message("step{}", i)));
    }
  } else if (!node.children.empty() && node.children.front().kind == Node::Kind::List) {
    for (const Node& keys : node.children) join.keys.push_back(names_in(keys));
  } else {
    join.keys.push_back(names_in(node));
  }
}

void write_keys(const MultiwayOptions& values, Node& node, Syntax syntax) {
  if (syntax == Syntax::Yaml) {
    node.kind = Node::Kind::List;
    for (const Names& keys : values.keys) {
      Node& list = node.add(Node::list());
      for (const std::string& key : keys) list.add(Node::scalar("", key));
    }
    return;
  }
  node.add_at("number_input", std::to_string(values.inputs.size()));
  for (size_t i = 0; i < values.inputs.size(); ++i) {
    node.add_at(message("step{}", i), values.inputs[i]);
    if (values.keys.size() == 1 || i < values.keys.size())
      node.add_at("keys/key", join(values.keys_of(i), ","));
  }
}

void declare(MultiwayOptions& join, Options& options) {
  // Kettle gives each input a tag of its own name, which the next option reads and writes.
  options.texts(join.inputs, "inputs")
      .xml("inputs/input")
      .role(Role::InfoStep)
      .required()
      .injected("INPUT_STEPS")
      .help("The steps to join, in the order of their fields.");
  const CustomOption keys{
      .read = [&join](const Node& node, Syntax syntax) { read_keys(join, node, syntax); },
      .write = [&join](Node& node, Syntax syntax) { write_keys(join, node, syntax); },
      .json_schema = R"({"type":["array","string"]})",
  };
  options.custom("keys", keys)
      .xml("")
      .required()
      .help(
          "The keys by which all are sorted, or a list of them for each input. NULL matches NULL.");
  options.choice(join.type, "type", kMultiwayTypes)
      .xml("join_type")
      .injected("JOIN_TYPE")
      .help("`full` keeps the keys that some inputs lack.");
  options.passes_over(
      "number_input|keys|step0|step1|step2|step3|step4|step5|step6|step7|step8|step9");
}

struct PlannedInput {
  InputQueue queue;
  Rows keys;
  /// Its own fields and those of the inputs after it.
  SchemaPtr tail_fields;
};

class MultiwayJoin {
 public:
  MultiwayJoin(const std::vector<PlannedInput>& planned, const std::vector<Field>& compared_as,
               bool keeps_unmatched, StepContext& context)
      : planned_(planned),
        keeps_unmatched_(keeps_unmatched),
        context_(context),
        paired_(planned.size()) {
    for (const PlannedInput& input : planned) {
      const auto source = [&] { return context.read_info(input.queue.step); };
      inputs_.emplace_back(input.queue, source, input.keys, compared_as, context.conventions())
          .load();
    }
  }

  void run() {
    std::vector<Range> groups(inputs_.size());
    while (const SortedInput* least = least_input()) {
      bool is_complete = true;
      bool may_go_on = false;
      for (size_t i = 0; i < inputs_.size(); ++i) {
        const SortedInput& input = inputs_[i];
        const bool has_key = input.has_row() && input.key() == least->key();
        groups[i] = has_key ? Range{input.row(), input.group_end()} : Range{};
        is_complete &= has_key;
        may_go_on |= has_key && groups[i].end == input.batch().rows();
      }
      const bool is_kept = is_complete || keeps_unmatched_;
      if (may_go_on) {
        flush();
        join_across_batches(groups, is_kept);
        continue;
      }
      if (is_kept) join_within_batches(groups);
      for (size_t i = 0; i < inputs_.size(); ++i) {
        if (groups[i].size() > 0) inputs_[i].advance(groups[i].size());
      }
    }
    flush();
    for (SortedInput& input : inputs_) input.skip_rest();
  }

 private:
  /// Rows of an input's batch.
  struct Range {
    size_t size() const { return end - first; }

    size_t first = kNoRow;
    size_t end = kNoRow;
  };

  /// Null when no more rows can come of the join.
  const SortedInput* least_input() const {
    const SortedInput* least = nullptr;
    for (const SortedInput& input : inputs_) {
      if (!input.has_row() && !keeps_unmatched_) return nullptr;
      if (input.has_row() && (least == nullptr || input.key() < least->key())) least = &input;
    }
    return least;
  }

  /// As in Kettle, the first input's rows change fastest.
  void join_within_batches(const std::vector<Range>& groups) {
    offsets_.assign(groups.size(), 0);
    for (size_t turning = 0; turning < groups.size();) {
      if (paired_.front().empty()) {
        size_t bytes = 0;
        for (const SortedInput& input : inputs_) bytes += row_bytes(input.batch());
        most_rows_ = rows_per_batch(bytes, context_.batch_rows());
      }
      for (size_t i = 0; i < groups.size(); ++i)
        paired_[i].push_back(groups[i].first + offsets_[i]);
      if (paired_.front().size() >= most_rows_) flush();
      turning = 0;
      while (turning < groups.size() && ++offsets_[turning] >= groups[turning].size())
        offsets_[turning++] = 0;
    }
  }

  void flush() {
    const size_t rows = paired_.front().size();
    if (rows == 0) return;
    std::vector<Column> columns;
    for (size_t i = 0; i < inputs_.size(); ++i) {
      const Batch part = inputs_[i].batch().take(std::exchange(paired_[i], {}));
      columns.insert(columns.end(), part.stored().begin(), part.stored().end());
    }
    context_.emit({planned_.front().tail_fields, std::move(columns), rows});
  }

  void join_across_batches(const std::vector<Range>& groups, bool is_kept) {
    std::deque<RowBuffer> held;
    for (size_t i = 0; i < inputs_.size(); ++i) {
      SortedInput& input = inputs_[i];
      RowBuffer& group = held.emplace_back(context_.memory());
      if (groups[i].size() == 0) {
        group.add(input.batch().take(Rows{kNoRow}));
        continue;
      }
      for (const std::string key(input.key()); input.has_row() && input.key() == key;) {
        const size_t rows = input.group_end() - input.row();
        if (is_kept) group.add(input.batch().slice(input.row(), rows));
        input.advance(rows);
      }
    }
    if (is_kept)
      held.back().for_each([&](const Batch& rows) { combine(rows, held.size() - 1, held); });
  }

  /// `tail` has the fields of the inputs from `first` on.
  void combine(const Batch& tail, size_t first, std::deque<RowBuffer>& held) {
    if (first == 0) return context_.emit(tail);
    for_all_pairs(tail, held[first - 1], context_.batch_rows(), [&](const Pairs& pairs) {
      const Batch outer = tail.take(pairs.outer_rows);
      combine(pairs.inner.take(pairs.inner_rows)
                  .extended(planned_[first - 1].tail_fields, outer.stored()),
              first - 1, held);
    });
  }

  const std::vector<PlannedInput>& planned_;
  bool keeps_unmatched_;
  StepContext& context_;
  std::vector<SortedInput> inputs_;
  /// For each input, the next rows of the output within its batch.
  std::vector<Rows> paired_;
  Rows offsets_;
  size_t most_rows_ = 0;
};

/// Kettle joins without an input whose hop is disabled.
bool is_disabled(const std::string& from, const Scope& scope) {
  const auto& hops = static_cast<const graph::Transformation&>(scope.document()).hops;
  return std::ranges::any_of(hops, [&](const graph::Hop& hop) {
    return !hop.enabled && equals_ignoring_case(hop.from, from) &&
           ("/" + scope.name()).ends_with("/" + hop.to);
  });
}

std::vector<PlannedInput> plan_inputs(const MultiwayOptions& options, BindContext& context) {
  if (options.keys.size() != 1 && options.keys.size() < options.inputs.size()) {
    throw Error("bad_option", "not every input has its keys");
  }
  std::vector<PlannedInput> inputs;
  Schema output;
  for (size_t i = 0; i < options.inputs.size(); ++i) {
    const std::string& step = options.inputs[i];
    if (is_disabled(step, context)) continue;
    const SchemaPtr fields = context.info_fields(step);
    if (options.keys_of(i).size() != options.keys_of(0).size()) {
      throw Error("bad_option", "every input must have as many keys");
    }
    try {
      // An input that ends without rows may never say what its fields are.
      inputs.push_back(
          {{step, fields}, fields->size() == 0 ? Rows() : indexes_of(*fields, options.keys_of(i))});
    } catch (Error& error) {
      error.note(message("it is a key of the input from \"{}\"", step));
      throw;
    }
    for (const Field& field : *fields) output.add(field);
  }
  auto first = output.begin();
  for (PlannedInput& input : inputs) {
    input.tail_fields = share(Schema(std::vector<Field>(first, output.end())));
    first += std::ssize(input.queue.fields->fields());
  }
  return inputs;
}

/// The first input's keys, in types that hold those of the others.
std::vector<Field> common_keys(const std::vector<PlannedInput>& inputs,
                               const Conventions& conventions) {
  std::vector<Field> common;
  for (const PlannedInput& input : inputs) {
    const std::vector<Field> keys = fields_at(*input.queue.fields, input.keys);
    if (common.empty()) common = keys;
    for (size_t i = 0; i < keys.size(); ++i) {
      if (!conventions.kettle && keys[i].type != common[i].type &&
          !are_kin(keys[i].type, common[i].type)) {
        throw Error("bad_option", "the keys {} ({}) and {} ({}) do not sort alike", common[i].name,
                    type_name(common[i].type), keys[i].name, type_name(keys[i].type))
            .help("give them the same type before they are sorted");
      }
      common[i].type = common_type(common[i].type, keys[i].type, conventions);
    }
  }
  return common;
}

Bound bind(const MultiwayOptions& options, BindContext& context) {
  const std::vector<PlannedInput> inputs = plan_inputs(options, context);
  if (inputs.empty()) return {share({}), std::make_unique<Step>()};
  const std::vector<Field> keys = common_keys(inputs, context.conventions());
  const bool full = options.type == MultiwayType::Full;
  return produce(inputs.front().tail_fields, [inputs, keys, full](StepContext& running) {
    MultiwayJoin(inputs, keys, full, running).run();
  });
}

void describe(StepSpec<MultiwayOptions>& step) {
  step.name = "multiway_join";
  step.kettle = "MultiwayMergeJoin";
  step.family = "Rows";
  step.summary = "Joins any number of inputs that are sorted by their keys.";
  step.example = "- multiway_join: {inputs: [people, phones, emails], keys: person_id, type: full}";
  step.source = true;
  step.filters = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
