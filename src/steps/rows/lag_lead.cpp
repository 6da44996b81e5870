#include <algorithm>

#include "sdk/partitioning.h"
#include "steps/rows/keys.h"
#include "steps/rows/new_fields.h"

namespace decant {
namespace {

enum class Direction { Lead, Lag };

constexpr Choice kDirections[] = {
    {Direction::Lead, "lead", "LEAD|LEAD \"N\" rows FORWARD and get Subject"},
    {Direction::Lag, "lag", "LAG|LAG \"N\" rows BACKWARD in get Subject"},
};

struct Neighbour {
  std::string name;
  std::string source;
  Direction direction = Direction::Lag;
  int rows = 1;
};

struct LagLeadOptions {
  std::vector<Neighbour> fields;
  std::vector<std::string> by;
};

void declare_neighbour(Neighbour& neighbour, Options& options) {
  options.text(neighbour.name, "name")
      .xml("aggregate")
      .required()
      .injected("OUTPUT.AGGREGATE_FIELD")
      .help("The new field.");
  options.input_field(neighbour.source, "field")
      .xml("subject")
      .required()
      .injected("OUTPUT.SUBJECT_FIELD")
      .help("The field of the other row.");
  options.choice(neighbour.direction, "function", kDirections)
      .xml("type")
      .absent("LEAD")
      .forgiving()
      .injected("OUTPUT.AGGREGATE_TYPE")
      .help("`lag` looks back and `lead` ahead. Past the group's edge it is NULL.");
  options.number(neighbour.rows, "rows")
      .xml("valuefield")
      .injected("OUTPUT.VALUE_FIELD")
      .help("How far.");
}

void declare(LagLeadOptions& values, Options& options) {
  options.list(values.fields, "fields", declare_neighbour)
      .xml("fields/field")
      .required()
      .help("What to add.");
  options.texts(values.by, "by")
      .xml("group/field#name")
      .role(Role::InputField)
      .injected("GROUP_FIELDS")
      .help("The keys of a group, by which the input must be sorted.");
}

class LagLead : public Step {
 public:
  LagLead(const LagLeadOptions& options, const BindContext& context)
      : keys_(indexes_of(*context.input(), options.by)),
        starts_(fields_at(*context.input(), keys_), context.conventions(),
                "sort it by the fields in `by`") {
    const Schema& input = *context.input();
    std::vector<Field> added;
    for (const Neighbour& field : options.fields) {
      const int64_t offset = field.direction == Direction::Lead ? field.rows : -int64_t{field.rows};
      sources_.emplace_back(input.index(field.source), offset);
      added.push_back(copy_of(input[sources_.back().first], field.name, context));
      size_t& reach = offset < 0 ? behind_ : ahead_;
      reach = std::max<size_t>(reach, std::abs(offset));
    }
    output_ = extended(input, added);
  }

  const SchemaPtr& output() const { return output_; }

  void consume(const Batch& batch, StepContext& context) override {
    const size_t before = groups_.size();
    for (const size_t start : starts_.next(columns_at(batch, keys_), batch.rows())) {
      groups_.resize(before + start, group_++);
    }
    groups_.resize(before + batch.rows(), group_);
    window_.add(batch);
    // Waiting for as many new rows as are kept bounds the copying, however far the reach.
    if (window_.rows() > 2 * (behind_ + ahead_)) emit_up_to(window_.rows() - ahead_, context);
  }

  void finish(StepContext& context) override {
    if (window_.rows() > done_) emit_up_to(window_.rows(), context);
  }

 private:
  void emit_up_to(size_t end, Output& output) {
    const Batch rows = Batch::concatenate(window_.take());
    std::vector<Column> columns;
    for (const auto& [source, offset] : sources_) {
      Rows others;
      others.reserve(end - done_);
      for (size_t row = done_; row < end; ++row) {
        // Before the first row it wraps around, to a number past the last.
        const size_t other = row + offset;
        others.push_back(other < rows.rows() && groups_[other] == groups_[row] ? other : kNoRow);
      }
      columns.push_back(rows.stored()[source].take(others));
    }
    output.emit(rows.slice(done_, end - done_).extended(output_, columns));
    done_ = std::min(end, behind_);
    const size_t dropped = end - done_;
    window_.add(rows.slice(dropped, rows.rows() - dropped));
    groups_.erase(groups_.begin(), groups_.begin() + static_cast<ptrdiff_t>(dropped));
  }

  Rows keys_;
  GroupStarts starts_;
  /// For each new field, the field that it is read from and the distance to its row.
  std::vector<std::pair<size_t, int64_t>> sources_;
  size_t behind_ = 0;
  size_t ahead_ = 0;
  SchemaPtr output_;
  /// The rows still needed, of which the first `done_` were emitted, and the group of each.
  BatchPile window_;
  size_t done_ = 0;
  Rows groups_;
  size_t group_ = 0;
};

Bound bind(const LagLeadOptions& options, BindContext& context) {
  auto step = std::make_unique<LagLead>(options, context);
  return {step->output(), std::move(step)};
}

Partitioning partitioning(const LagLeadOptions& options, const Scope& /*scope*/) {
  if (options.by.empty()) return Partitioning::single("all its rows are one group");
  return {Partitioning::Kind::InKeyOrder, options.by};
}

void describe(StepSpec<LagLeadOptions>& step) {
  step.name = "lag_lead";
  step.kettle = "AnalyticQuery";
  step.family = "Rows";
  step.summary = "Adds values from earlier or later rows of the same group.";
  step.example =
      "- lag_lead:\n"
      "    by: account\n"
      "    fields: {name: previous_balance, field: balance, function: lag}";
  step.implement(declare, bind);
  step.partitioned_by(partitioning);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
