#include <algorithm>
#include <deque>
#include <set>

#include "base/cancellation.h"
#include "expr/predicate.h"
#include "sdk/step.h"
#include "steps/rows/keys.h"
#include "steps/rows/new_fields.h"
#include "steps/rows/pairs.h"

namespace decant {
namespace {

struct CrossJoinOptions {
  expr::Condition where;
  std::string main;
  Text temp_folder;
};

/// Kettle's condition that nobody has filled in keeps every row here.
bool is_blank(const expr::Condition& condition) {
  const bool is_constant = condition.test == expr::Condition::Test::True;
  return condition.parts.empty() && condition.left.empty() && !(is_constant && condition.negated);
}

CustomOption where_option(expr::Condition& where) {
  CustomOption option = expr::condition_option(where);
  option.read = [read = option.read](const Node& node, Syntax syntax) {
    const bool unfilled = syntax == Syntax::Kettle && node.text_at("condition/leftvalue").empty() &&
                          node.find("condition/conditions/condition") == nullptr &&
                          node.text_at("condition/function") != "TRUE";
    if (!unfilled) read(node, syntax);
  };
  option.write = [&where, write = option.write](Node& node, Syntax syntax) {
    if (!is_blank(where)) write(node, syntax);
  };
  return option;
}

void declare(CrossJoinOptions& join, Options& options) {
  options.custom("where", where_option(join.where))
      .xml("compare")
      .help("Keeps only the combinations that meet this condition.");
  options.text(join.main, "main")
      .role(Role::Step)
      .injected("MAIN_STEP")
      .help(
          "The input whose rows flow through, and whose fields come first; by default the first. "
          "The others are held.");
  options.text(join.temp_folder, "temp_folder")
      .xml("directory")
      .role(Role::Folder)
      .injected("TEMP_DIR")
      .help("Where rows go that outgrow `--memory`; $TMPDIR by default.");
  options.passes_over("prefix|cache_size");
}

/// The rows of one step, from all its copies.
struct Side {
  std::string step;
  Rows queues;
  SchemaPtr fields;
  /// Those of the sides before it, and its own.
  SchemaPtr joined;
};

/// The condition, bound to just the fields that it reads, so that only those are paired up before
/// it is tested.
struct Test {
  SchemaPtr fields;
  /// Within the output.
  Rows indexes;
  expr::Predicate predicate;
};

class CrossJoin : public Step {
 public:
  CrossJoin(std::vector<Side> sides, std::optional<Test> test, Text temp_folder)
      : sides_(std::move(sides)), test_(std::move(test)), temp_folder_(std::move(temp_folder)) {}

  void finish(StepContext& context) override {
    const SpillSettings spill = spill_settings(context, temp_folder_);
    bool has_pairs = true;
    for (const Side& side : std::span(sides_).subspan(1)) {
      RowBuffer& held = held_.emplace_back(spill.budget, spill.folder);
      has_pairs &= read(side, context, [&](const Batch& batch) { held.add(batch); });
    }
    read(sides_.front(), context, [&](const Batch& batch) {
      if (!has_pairs) return;
      if (held_.empty() && test_)
        return context.emit(batch.take(met(batch.selected(test_->fields, test_->indexes))));
      combine(batch, 0, context);
    });
  }

 private:
  /// Returns whether there was a row.
  static bool read(const Side& side, StepContext& context,
                   const std::function<void(const Batch&)>& visit) {
    bool has_rows = false;
    for (const size_t queue : side.queues) {
      while (const std::optional<Batch> batch = context.read_input(queue)) {
        has_rows = true;
        visit(batch->relabelled(side.fields));
      }
    }
    return has_rows;
  }

  void combine(const Batch& outer, size_t level, StepContext& context) {
    if (level == held_.size()) return context.emit(outer);
    const bool tests = test_ && level + 1 == held_.size();
    const SchemaPtr& fields = sides_[level + 1].joined;
    const std::optional<Batch> only = held_[level].as_one_batch();
    if (only && only->rows() == 1 && !tests) {
      const Batch repeated =
          only->take(Rows(rows_per_batch(only->bytes() - sizeof(Batch), outer.rows()), 0));
      for (size_t first = 0; first < outer.rows(); first += repeated.rows()) {
        const size_t rows = std::min(repeated.rows(), outer.rows() - first);
        combine(outer.slice(first, rows).extended(fields, repeated.slice(0, rows).stored()),
                level + 1, context);
      }
      return;
    }
    for_all_pairs(outer, held_[level], context.batch_rows(), [&](const Pairs& all) {
      throw_if_stopped(context.stop());
      const Pairs pairs = tests ? those_met(outer, all) : all;
      if (pairs.outer_rows.empty()) return;
      const Batch inner = pairs.inner.take(pairs.inner_rows);
      combine(outer.take(pairs.outer_rows).extended(fields, inner.stored()), level + 1, context);
    });
  }

  Rows met(const Batch& tested) const {
    const std::vector<uint8_t> verdicts = test_->predicate.test(tested);
    Rows rows;
    for (size_t row = 0; row < verdicts.size(); ++row) {
      if (verdicts[row] != 0) rows.push_back(row);
    }
    return rows;
  }

  Pairs those_met(const Batch& outer, const Pairs& all) const {
    const size_t width = outer.schema()->size();
    std::vector<Column> columns;
    for (const size_t index : test_->indexes) {
      columns.push_back(index < width ? outer.stored()[index].take(all.outer_rows)
                                      : all.inner.stored()[index - width].take(all.inner_rows));
    }
    Pairs pairs{all.inner};
    for (const size_t row : met({test_->fields, std::move(columns), all.outer_rows.size()})) {
      pairs.outer_rows.push_back(all.outer_rows[row]);
      pairs.inner_rows.push_back(all.inner_rows[row]);
    }
    return pairs;
  }

  std::vector<Side> sides_;
  std::optional<Test> test_;
  Text temp_folder_;
  std::deque<RowBuffer> held_;
};

std::vector<Side> sides_of(const CrossJoinOptions& options, BindContext& context) {
  std::vector<Side> sides;
  const std::vector<InputQueue> queues = context.input_queues();
  for (size_t queue = 0; queue < queues.size(); ++queue) {
    const auto& [step, fields] = queues[queue];
    if (sides.empty() || sides.back().step != step) sides.push_back({step, {}, fields});
    sides.back().queues.push_back(queue);
    if (sides.back().fields->size() == 0) sides.back().fields = fields;
  }
  const auto main = std::ranges::find_if(
      sides, [&](const Side& side) { return equals_ignoring_case(side.step, options.main); });
  if (main != sides.end()) {
    // Kettle exchanges the two, so the first input's fields take the main one's place.
    if (context.conventions().kettle) {
      std::iter_swap(sides.begin(), main);
    } else {
      std::rotate(sides.begin(), main, main + 1);
    }
  } else if (!options.main.empty() && !context.conventions().kettle) {
    throw Error("missing_hop", "no hop leads here from the main step \"{}\"", options.main)
        .help("name it in `from`");
  }
  SchemaPtr joined;
  for (Side& side : sides)
    joined = side.joined = joined ? extended(*joined, side.fields->fields()) : side.fields;
  return sides;
}

void find_fields(const expr::Condition& condition, const Schema& fields, std::set<size_t>& found) {
  for (const expr::Condition& part : condition.parts) find_fields(part, fields, found);
  for (const std::string& name : {condition.left, condition.right}) {
    if (const std::optional<size_t> index = fields.find(name)) found.insert(*index);
  }
}

Test bind_test(const expr::Condition& where, const Schema& output, const Scope& scope) {
  // Against all fields first, so that a misspelt name gets the right suggestion.
  std::ignore = expr::Predicate(where, output, scope.conventions(), scope.variables());
  std::set<size_t> found;
  find_fields(where, output, found);
  const Rows indexes(found.begin(), found.end());
  const SchemaPtr fields = share(Schema(fields_at(output, indexes)));
  return {fields, indexes, {where, *fields, scope.conventions(), scope.variables()}};
}

Bound bind(const CrossJoinOptions& options, BindContext& context) {
  const std::vector<Side> sides = sides_of(options, context);
  if (sides.empty()) return {context.input(), std::make_unique<Step>()};
  const SchemaPtr output = sides.back().joined;
  std::optional<Test> test;
  try {
    if (!is_blank(options.where)) test = bind_test(options.where, *output, context);
  } catch (const Error& error) {
    // An input that ends without rows may never say what its fields are.
    const auto is_unknown = [](const Side& side) { return side.fields->size() == 0; };
    const auto unknown = std::ranges::find_if(sides, is_unknown);
    if (error.code() != "unknown_field" || unknown == sides.end()) throw;
    return produce(output, [error, queue = unknown->queues.front()](StepContext& running) {
      if (running.read_input(queue)) throw Error(error);
    });
  }
  return {output, std::make_unique<CrossJoin>(sides, test, options.temp_folder)};
}

void describe(StepSpec<CrossJoinOptions>& step) {
  step.name = "cross_join";
  step.kettle = "JoinRows";
  step.family = "Rows";
  step.summary = "Combines every row of each input with every row of the others.";
  step.example = "- cross_join: amount >= low and amount < high\n  from: [orders, bands]";
  step.reads_inputs_apart = true;
  step.filters = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
