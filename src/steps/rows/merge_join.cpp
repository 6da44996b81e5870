#include <algorithm>

#include "sdk/partitioning.h"
#include "spill/row_buffer.h"
#include "steps/rows/keys.h"
#include "values/conversion.h"

namespace decant {
namespace {

enum class JoinType { Inner, Left, Right, Full };

constexpr Choice kJoinTypes[] = {
    {JoinType::Inner, "inner", "INNER"},
    {JoinType::Left, "left", "LEFT OUTER"},
    {JoinType::Right, "right", "RIGHT OUTER"},
    {JoinType::Full, "full", "FULL OUTER"},
};

struct JoinOptions {
  std::string left;
  std::string right;
  std::vector<std::string> keys;
  std::vector<std::string> right_keys;
  JoinType type = JoinType::Inner;
};

const std::vector<std::string>& right_keys_of(const JoinOptions& join) {
  return join.right_keys.empty() ? join.keys : join.right_keys;
}

/// A Kettle file spells them out even where they are the left side's.
CustomOption right_keys_option(JoinOptions& join) {
  return {
      .read =
          [&join](const Node& node, Syntax syntax) {
            if (syntax == Syntax::Yaml && !node.text.empty()) join.right_keys = {node.text};
            for (const Node& key : node.children) join.right_keys.push_back(key.text);
          },
      .write =
          [&join](Node& node, Syntax syntax) {
            const bool yaml = syntax == Syntax::Yaml;
            if (yaml && right_keys_of(join) == join.keys) return;
            node.kind = yaml ? Node::Kind::List : Node::Kind::Map;
            for (const std::string& key : right_keys_of(join))
              node.add(Node::scalar(yaml ? "" : "key", key));
          },
      .json_schema = R"({"type":["array","string"]})",
  };
}

void declare(JoinOptions& join, Options& options) {
  options.text(join.left, "left")
      .xml("step1")
      .role(Role::InfoStep)
      .required()
      .help("The step whose fields come first.");
  options.text(join.right, "right")
      .xml("step2")
      .role(Role::InfoStep)
      .required()
      .help("The other step. A name that both have gets `_1` on this side.");
  options.texts(join.keys, "keys")
      .xml("keys_1/key")
      .required()
      .help("The left side's keys. Both sides must be sorted by theirs. NULL matches NULL.");
  options.custom("right_keys", right_keys_option(join))
      .xml("keys_2")
      .help("The right side's keys, where they have other names.");
  options.choice(join.type, "type", kJoinTypes)
      .xml("join_type")
      .help("Which side's rows are kept without a match.");
}

/// One input, read a batch at a time.
struct Side {
  bool has_row() const { return row < batch.rows(); }

  std::string step;
  Rows keys;
  KeyChanges changes;
  /// For each key that both sides have: what gives it the type in which they are compared.
  std::vector<std::optional<Converter>> converters;
  bool keeps_unmatched;

  Batch batch;
  size_t row = 0;
  std::vector<Column> compared;
  /// Whether each row of the batch has other keys than the row before.
  std::vector<bool> starts_group;
  /// The next rows of the output, within `batch`.
  Rows paired;
};

class MergeJoin : public Step {
 public:
  MergeJoin(Side left, Side right, std::vector<Comparer> comparers, SchemaPtr output)
      : left_(std::move(left)),
        right_(std::move(right)),
        comparers_(std::move(comparers)),
        output_(std::move(output)) {}

  void finish(StepContext& context) override {
    context_ = &context;
    RowBuffer group(context.memory());
    load(left_);
    load(right_);
    while (left_.has_row() || right_.has_row()) {
      const int order = !right_.has_row() ? -1 : (left_.has_row() ? compare() : 1);
      if (order == 0) {
        join_groups(group);
      } else if (order < 0) {
        if (left_.keeps_unmatched) pair(left_.row, kNoRow);
        advance(left_);
      } else {
        if (right_.keeps_unmatched) pair(kNoRow, right_.row);
        advance(right_);
      }
    }
    flush();
  }

 private:
  int compare() const {
    for (size_t key = 0; key < comparers_.size(); ++key) {
      const int order =
          comparers_[key].compare(left_.compared[key], left_.row, right_.compared[key], right_.row);
      if (order != 0) return order;
    }
    return 0;
  }

  void advance(Side& side) {
    if (++side.row == side.batch.rows()) load(side);
  }

  /// At the end of the input the last batch stays, and `has_row` is false.
  void load(Side& side) {
    flush();
    std::optional<Batch> batch = context_->read_info(side.step);
    if (!batch) return;
    side.batch = std::move(*batch);
    side.row = 0;
    side.compared = columns_at(side.batch, side.keys);
    side.starts_group.assign(side.batch.rows(), false);
    for (const auto& change : side.changes.next(side.compared, side.batch.rows())) {
      if (!change.in_order && !context_->conventions().kettle) {
        throw side.changes.unsorted(change, message("the input from \"{}\"", side.step))
            .help("sort both sides by their keys, in the same way, or use a lookup step");
      }
      side.starts_group[change.row] = true;
    }
    for (size_t key = 0; key < side.converters.size(); ++key) {
      const auto& converter = side.converters[key];
      if (converter) side.compared[key] = converter->convert(side.compared[key]);
    }
  }

  /// Where the right group that goes on at `first` ends within its batch.
  size_t right_group_end(size_t first) const {
    while (first < right_.batch.rows() && !right_.starts_group[first]) ++first;
    return first;
  }

  template <typename Visit>
  void for_each_left_in_group(const Visit& visit) {
    do {
      visit();
      advance(left_);
    } while (left_.has_row() && !left_.starts_group[left_.row]);
  }

  void pair_with_range(size_t first, size_t end) {
    for (size_t row = first; row < end; ++row) pair(left_.row, row);
  }

  void join_groups(RowBuffer& group) {
    const size_t end = right_group_end(right_.row + 1);
    if (end < right_.batch.rows()) {
      for_each_left_in_group([&] { pair_with_range(right_.row, end); });
      right_.row = end;
      return;
    }
    buffer_right_group(group);
    flush();
    // The group's rows stand in for the right side's batch while they are paired.
    Batch following = std::move(right_.batch);
    if (std::optional<Batch> whole = group.as_one_batch()) {
      right_.batch = std::move(*whole);
      for_each_left_in_group([&] { pair_with_range(0, right_.batch.rows()); });
      flush();
    } else {
      for_each_left_in_group([&] {
        group.for_each([&](const Batch& part) {
          right_.batch = part;
          pair_with_range(0, part.rows());
          flush();
        });
      });
    }
    right_.batch = std::move(following);
    group.clear();
  }

  void buffer_right_group(RowBuffer& group) {
    do {
      const size_t end = right_group_end(right_.row + 1);
      group.add(right_.batch.slice(right_.row, end - right_.row));
      right_.row = end - 1;
      advance(right_);
    } while (right_.has_row() && !right_.starts_group[right_.row]);
  }

  void pair(size_t left_row, size_t right_row) {
    if (left_.paired.empty()) {
      // One wide row may be repeated many times.
      const auto width = [](const Batch& batch) { return batch.bytes() / (batch.rows() + 1); };
      const size_t fitting = kBatchBytes / (width(left_.batch) + width(right_.batch) + 1) + 1;
      most_pairs_ = std::min(context_->batch_rows(), fitting);
    }
    left_.paired.push_back(left_row);
    right_.paired.push_back(right_row);
    if (left_.paired.size() >= most_pairs_) flush();
  }

  void flush() {
    if (left_.paired.empty()) return;
    const Batch right = right_.batch.take(right_.paired);
    context_->emit(left_.batch.take(left_.paired).extended(output_, right.stored()));
    left_.paired.clear();
    right_.paired.clear();
  }

  Side left_;
  Side right_;
  std::vector<Comparer> comparers_;
  SchemaPtr output_;
  StepContext* context_ = nullptr;
  size_t most_pairs_ = 0;
};

/// An input that ended without rows and without saying what its fields are has no keys to find.
Rows find_keys(const Schema& fields, const std::vector<std::string>& names,
               const std::string& step) {
  try {
    return fields.size() == 0 ? Rows() : indexes_of(fields, names);
  } catch (Error& error) {
    error.note(message("it is a key of the input from \"{}\"", step));
    throw;
  }
}

/// Gives `key` the type, and returns what does so to its values.
std::optional<Converter> widen(Field& key, Type type, const Conventions& conventions) {
  if (key.type == type) return std::nullopt;
  Converter converter(key, type, conventions);
  key.type = type;
  return converter;
}

Bound bind(const JoinOptions& options, BindContext& context) {
  const Conventions& conventions = context.conventions();
  const auto& right_names = right_keys_of(options);
  if (!conventions.kettle && right_names.size() != options.keys.size()) {
    throw Error("bad_option", "\"keys\" and \"right_keys\" must name as many fields");
  }
  if (equals_ignoring_case(options.left, options.right)) {
    throw Error("bad_option", "a merge join needs two different steps to read from");
  }
  const SchemaPtr left_fields = context.info_fields(options.left);
  const SchemaPtr right_fields = context.info_fields(options.right);
  const Rows left_indexes = find_keys(*left_fields, options.keys, options.left);
  const Rows right_indexes = find_keys(*right_fields, right_names, options.right);
  const std::vector<Field> left_keys = fields_at(*left_fields, left_indexes);
  std::vector<Field> right_keys = fields_at(*right_fields, right_indexes);

  std::vector<Comparer> comparers;
  std::vector<std::optional<Converter>> left_converters;
  std::vector<std::optional<Converter>> right_converters;
  for (size_t i = 0; i < std::min(left_keys.size(), right_keys.size()); ++i) {
    Field one = left_keys[i];
    Field two = right_keys[i];
    const bool kin = are_kin(one.type, two.type);
    if (!conventions.kettle) {
      if (!kin && one.type != two.type) {
        throw Error("bad_option", "the keys {} ({}) and {} ({}) do not sort alike", one.name,
                    type_name(one.type), two.name, type_name(two.type))
            .help("give them the same type before they are sorted");
      }
      // The left side's order decides the join, so the right side must keep to it.
      right_keys[i].ordering = one.ordering;
    }
    const Type common = common_type(one.type, two.type, conventions);
    left_converters.push_back(kin ? widen(one, common, conventions) : std::nullopt);
    right_converters.push_back(kin ? widen(two, common, conventions) : std::nullopt);
    comparers.emplace_back(one, two, conventions);
  }

  Schema fields = *left_fields;
  for (const Field& field : *right_fields) fields.add(field);
  const SchemaPtr output = share(std::move(fields));
  const bool full = options.type == JoinType::Full;
  Side left{options.left,
            left_indexes,
            {left_keys, conventions},
            left_converters,
            full || options.type == JoinType::Left,
            Batch(left_fields)};
  Side right{options.right,
             right_indexes,
             {right_keys, conventions},
             right_converters,
             full || options.type == JoinType::Right,
             Batch(right_fields)};
  return {output,
          std::make_unique<MergeJoin>(std::move(left), std::move(right), comparers, output)};
}

Partitioning partitioning(const JoinOptions& options, const Scope& /*scope*/) {
  return {.kind = Partitioning::Kind::InKeyOrder,
          .keys = options.keys,
          .left = options.left,
          .right = options.right,
          .right_keys = right_keys_of(options)};
}

void describe(StepSpec<JoinOptions>& step) {
  step.name = "merge_join";
  step.kettle = "MergeJoin";
  step.family = "Rows";
  step.summary = "Joins two inputs that are sorted by their keys.";
  step.example = "- merge_join: {left: orders, right: customers, keys: customer_id, type: left}";
  step.source = true;
  step.filters = true;
  step.implement(declare, bind);
  step.partitioned_by(partitioning);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
