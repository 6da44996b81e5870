#include "sdk/step.h"
#include "spill/key_table.h"
#include "steps/rows/keys.h"
#include "steps/rows/new_fields.h"
#include "values/conversion.h"

namespace decant {
namespace {

struct ClosureOptions {
  std::string parent;
  std::string child;
  std::string distance_field = "distance";
  bool zero_is_root = false;
};

void declare(ClosureOptions& closure, Options& options) {
  options.input_field(closure.parent, "parent")
      .xml("parent_id_field")
      .required()
      .help("The field with a node's parent, NULL at a root. In the output it holds an ancestor.");
  options.input_field(closure.child, "child")
      .xml("child_id_field")
      .required()
      .help("The field with the node. Of several rows for one node, the last counts.");
  options.text(closure.distance_field, "distance_field")
      .help("The field for how far apart they are.");
  options.flag(closure.zero_is_root, "zero_is_root")
      .xml("is_root_zero")
      .help("The Integer 0 also stands for no parent.");
}

/// The tree is held in memory. Its nodes are numbered as they first come, as parents or children.
class Closure : public Step {
 public:
  Closure(const ClosureOptions& options, const BindContext& context)
      : parent_(context.input()->index(options.parent)),
        child_(context.input()->index(options.child)),
        zero_is_root_(options.zero_is_root && (*context.input())[parent_].type == Type::Integer),
        as_parent_((*context.input())[child_], (*context.input())[parent_].type,
                   context.conventions()),
        encoder_(exact_key_encoder({(*context.input())[parent_]}, context.conventions())),
        nodes_((*context.input())[parent_].type),
        children_((*context.input())[child_].type) {
    const Field distance = new_counter(options.distance_field, context);
    output_ = extended(Schema(fields_at(*context.input(), {parent_, child_})), {distance});
  }

  const SchemaPtr& output() const { return output_; }

  void start(StepContext& context) override { share_.emplace(context.memory()); }

  void consume(const Batch& batch, StepContext& /*context*/) override {
    const Column children = batch.column(child_);
    const Column parents = batch.column(parent_);
    const Rows child_nodes = number(as_parent_.convert(children));
    const Rows parent_nodes = number(parents);
    for (size_t row = 0; row < batch.rows(); ++row) {
      const size_t node = child_nodes[row];
      if (!is_child_[node]) {
        is_child_[node] = true;
        child_nodes_.push_back(node);
        children_.append(children, row);
      }
      const bool is_root = parents.is_null(row) || (zero_is_root_ && parents.integer(row) == 0);
      parent_of_[node] = is_root ? kNoRow : parent_nodes[row];
    }
    share_->hold(table_.bytes() + nodes_.bytes() + children_.bytes() +
                 2 * sizeof(size_t) * table_.size());
  }

  void finish(StepContext& context) override {
    const Column nodes = nodes_.finish();
    const Column children = children_.finish();
    require_no_loop(nodes, context.conventions());
    BatchBuilder out(output_);
    for (size_t child = 0; child < child_nodes_.size(); ++child) {
      int64_t distance = 0;
      for (size_t node = child_nodes_[child]; node != kNoRow; node = parent_of_[node]) {
        out[0].append(nodes, node);
        out[1].append(children, child);
        out[2].append_integer(distance++);
        out.end_row();
        if (out.rows() >= context.batch_rows()) context.emit(out.finish());
      }
    }
    context.emit(out.finish());
  }

 private:
  Rows number(const Column& values) {
    Rows numbers = table_.insert(encoder_.encode({&values, 1}, values.size()));
    for (size_t row = 0; row < numbers.size(); ++row) {
      if (numbers[row] == nodes_.size()) nodes_.append(values, row);
    }
    parent_of_.resize(table_.size(), kNoRow);
    is_child_.resize(table_.size());
    return numbers;
  }

  void require_no_loop(const Column& nodes, const Conventions& conventions) const {
    Rows reached_from(parent_of_.size(), kNoRow);
    for (size_t start = 0; start < parent_of_.size(); ++start) {
      size_t node = start;
      for (; node != kNoRow && reached_from[node] == kNoRow; node = parent_of_[node])
        reached_from[node] = start;
      if (node == kNoRow || reached_from[node] != start) continue;
      const Field& field = (*output_)[0];
      throw Error("bad_value", "{} is its own ancestor",
                  quoted_value(TextPrinter(field, conventions).print(nodes.value(node))))
          .field(field.name)
          .help("give a root NULL for its parent");
    }
  }

  size_t parent_;
  size_t child_;
  bool zero_is_root_;
  Converter as_parent_;
  KeyEncoder encoder_;
  SchemaPtr output_;
  KeyTable table_;
  std::optional<MemoryShare> share_;
  /// By node.
  ColumnBuilder nodes_;
  Rows parent_of_;
  std::vector<bool> is_child_;
  /// By child, in the order of their first rows.
  ColumnBuilder children_;
  Rows child_nodes_;
};

Bound bind(const ClosureOptions& options, BindContext& context) {
  auto step = std::make_unique<Closure>(options, context);
  return {step->output(), std::move(step)};
}

void describe(StepSpec<ClosureOptions>& step) {
  step.name = "closure";
  step.kettle = "ClosureGenerator";
  step.family = "Rows";
  step.summary = "Pairs each node of a tree with itself and with each of its ancestors.";
  step.example = "- closure: {parent: manager_id, child: employee_id}";
  step.filters = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
