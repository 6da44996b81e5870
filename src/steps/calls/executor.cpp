#include "steps/calls/executor.h"

#include <algorithm>
#include <chrono>
#include <mutex>

#include "base/cancellation.h"
#include "expr/random.h"
#include "sdk/children.h"
#include "values/comparison.h"
#include "values/conversion.h"

namespace decant {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kMostLogText = size_t{1} << 20;

struct Figure {
  std::string_view key;
  std::string_view tag;
  std::string_view help;
  Type type = Type::Integer;
  int length = 9;
};

constexpr size_t kResultFigure = 1;
constexpr size_t kErrorsFigure = 2;
constexpr size_t kLogFigure = 12;
constexpr Figure kFigures[ExecutorOptions::kFigures] = {
    {"time_field", "execution_time_field", "The field for its milliseconds.", Type::Integer, 15},
    {"result_field", "execution_result_field", "For whether it succeeded.", Type::Boolean, -1},
    {"errors_field", "execution_errors_field", "For its number of errors."},
    {"read_field", "execution_lines_read_field", "For the rows that its steps read."},
    {"written_field", "execution_lines_written_field", "For the rows that its steps wrote."},
    {"input_field", "execution_lines_input_field", "For the rows from files and tables."},
    {"output_field", "execution_lines_output_field", "For the rows to files and tables."},
    {"rejected_field", "execution_lines_rejected_field", "For the rejected rows."},
    {"updated_field", "execution_lines_updated_field", "For the updated rows."},
    {"deleted_field", "execution_lines_deleted_field", "For the deleted rows."},
    {"retrieved_field", "execution_files_retrieved_field", "For the files that it fetched."},
    {"exit_status_field", "execution_exit_status_field", "For its exit status.", Type::Integer, 3},
    {"log_field", "execution_log_text_field", "For the first 1 MB of its log.", Type::String, -1},
    {"id_field", "execution_log_channelid_field", "For a unique name of it.", Type::String, 50},
};

std::vector<Value> figures_of(const Result& result, Clock::duration time) {
  const auto count = [](auto number) { return Value::of_integer(static_cast<int64_t>(number)); };
  const Counts& rows = result.counts;
  return {count(std::chrono::duration_cast<std::chrono::milliseconds>(time).count()),
          Value::of_boolean(result.success),
          count(result.errors),
          count(rows.read),
          count(rows.written),
          count(rows.input),
          count(rows.output),
          count(rows.rejected),
          count(rows.updated),
          count(rows.deleted),
          count(result.files_retrieved),
          count(result.exit_status),
          Value::of_text(result.log_text),
          Value::of_text(expr::random_uuid())};
}

/// Whether some step learns of a child's failure. A Dummy that leads nowhere does not.
bool failures_are_seen(const ExecutorOptions& options, const Scope& scope) {
  if (options.figures[kResultFigure].empty() && options.figures[kErrorsFigure].empty())
    return false;
  const auto& graph = static_cast<const graph::Transformation&>(scope.document());
  const auto has_hop = [&](std::string graph::Hop::* end) {
    return std::ranges::any_of(graph.hops, [&](const graph::Hop& hop) {
      return hop.enabled && equals_ignoring_case(hop.*end, options.results_to);
    });
  };
  const bool is_dummy = std::ranges::any_of(graph.steps, [&](const graph::Step& step) {
    return equals_ignoring_case(step.name, options.results_to) &&
           find_step_type(step.type, step.syntax) == find_step_type("pass", Syntax::Yaml);
  });
  return has_hop(&graph::Hop::to) && (!is_dummy || has_hop(&graph::Hop::from));
}

class Executor : public Step {
 public:
  Executor(const ExecutorOptions& options, const Callee& callee, BindContext& context)
      : options_(options),
        callee_(callee),
        row_fields_(schema_of(options.row_fields, context.conventions())),
        file_fields_(schema_of({{options.file_field}}, context.conventions())) {
    const bool has_other_grouping = !options.group_field.empty() || !options.group_millis.empty();
    const int64_t otherwise = context.conventions().kettle || has_other_grouping ? -1 : 1;
    size_ = parse_integer(context.resolve(options.group_size)).value_or(otherwise);
    if (size_ < 0 && !options.group_field.empty()) {
      key_ = context.input()->index(context.resolve(options.group_field));
      const Field& key = (*context.input())[*key_];
      comparer_.emplace(key, key, context.conventions());
    } else if (size_ < 0) {
      period_ = std::chrono::milliseconds(
          parse_integer(context.resolve(options.group_millis)).value_or(0));
    }
    std::vector<DeclaredField> figures;
    for (size_t index = 0; index < ExecutorOptions::kFigures; ++index) {
      const Figure& figure = kFigures[index];
      figures.push_back({options.figures[index], static_cast<TypeOrNone>(figure.type),
                         figure.length, figure.type == Type::Integer ? 0 : -1});
    }
    figure_fields_ = schema_of(figures, context.conventions());
  }

  void start(StepContext& context) override {
    document_ = open_callee(options_.file, callee_, context);
  }

  void consume(const Batch& batch, StepContext& context) override {
    context.emit_to(options_.input_to, batch);
    const Column keys = key_ ? batch.column(*key_) : Column();
    size_t first = 0;
    const auto end_group_at = [&](size_t end) {
      if (end > first) group_.push_back(batch.slice(first, end - first));
      first = end;
      execute(context);
    };
    for (size_t row = 0; row < batch.rows(); ++row) {
      if (begins_group(keys, row)) end_group_at(row);
      if (++group_rows_ == size_) end_group_at(row + 1);
    }
    if (first < batch.rows()) group_.push_back(batch.slice(first, batch.rows() - first));
  }

  void finish(StepContext& context) override {
    execute(context);
    if (runs_ == 0) context.emit_to(options_.results_to, Batch(figure_fields_));
    if (!gave_rows_) give_rows(Batch(row_fields_), context);
    context.emit_to(options_.files_to, Batch(file_fields_));
    if (failures_ == 0 || failures_are_seen(options_, context)) return;
    // Kettle would report success.
    throw Error("child_failed", "{} of {} of {} failed", failures_, counted(runs_, "run"),
                common_part(document_).file)
        .note("those that succeeded stay done")
        .help("to go on regardless, send the execution results to a step that handles them");
  }

 private:
  bool begins_group(const Column& keys, size_t row) {
    if (!key_) return period_.count() > 0 && Clock::now() - group_began_ >= period_;
    const Value previous = std::exchange(last_key_, keys.value(row));
    // As in Kettle, a NULL key joins the group that follows it.
    const bool may_end = group_rows_ > 0 && !previous.is_null();
    return may_end && comparer_->compare(previous, last_key_) != 0;
  }

  void give_rows(const Batch& rows, StepContext& context) {
    gave_rows_ = true;
    const bool to_next_steps = options_.rows_to.empty() && !context.conventions().kettle;
    to_next_steps ? context.emit(rows) : context.emit_to(options_.rows_to, rows);
  }

  /// A job's rows count by position, under the names that the step gives them.
  Batch as_declared(const Batch& rows) const {
    if (!callee_.is_job || row_fields_->size() == 0) return rows;
    std::vector<Column> columns;
    for (const Field& field : *row_fields_) {
      const size_t index = columns.size();
      if (index >= rows.schema()->size() || rows.field(index).type != field.type) {
        throw Error("mixed_fields", "field {} of the job's result rows is not a {}", index + 1,
                    type_name(field.type))
            .field(field.name);
      }
      columns.push_back(rows.column(index));
    }
    return {row_fields_, std::move(columns), rows.rows()};
  }

  Result run_child(StepContext& context) {
    // Kettle takes a job's parameters from a group's first row, a transformation's from its last.
    const Batch row = callee_.is_job ? group_.front().slice(0, 1)
                                     : group_.back().slice(group_.back().rows() - 1, 1);
    Child child = child_with(options_.parameters, common_part(document_), &row, context);
    child.arguments = context.arguments();
    child.previous.rows = std::exchange(group_, {});
    std::mutex logging;
    std::string text;
    if (!options_.figures[kLogFigure].empty()) {
      child.log = child.log.also_to([&](std::string_view lines) {
        const std::scoped_lock lock(logging);
        if (text.size() < kMostLogText) text += lines;
      });
    }
    Result result = callee_.is_job ? context.children().run(std::get<graph::Job>(document_), child)
                                   : context.children().run(
                                         std::get<graph::Transformation>(document_), child, {});
    throw_if_stopped(context.stop());
    result.log_text = std::move(text);
    return result;
  }

  void execute(StepContext& context) {
    group_rows_ = 0;
    group_began_ = Clock::now();
    if (group_.empty()) return;
    if (runs_++ == 0) context.cannot_undo("ran " + common_part(document_).file);
    const Result result = run_child(context);
    failures_ += result.success ? 0 : 1;

    if (!options_.rows_to.empty() || !context.conventions().kettle) {
      for (const Batch& rows : result.rows) give_rows(as_declared(rows), context);
    }
    const std::vector<Value> all = figures_of(result, Clock::now() - group_began_);
    std::vector<Value> wanted;
    for (size_t index = 0; index < all.size(); ++index) {
      if (!options_.figures[index].empty()) wanted.push_back(all[index]);
    }
    context.emit_to(options_.results_to, Batch::of_row(figure_fields_, wanted));
    for (const ResultFile& file : result.files) {
      const bool as_url = context.conventions().kettle && file.path.starts_with('/');
      const Value path = Value::of_text((as_url ? "file://" : "") + file.path);
      context.emit_to(options_.files_to,
                      Batch::of_row(file_fields_, {&path, file_fields_->size()}));
    }
  }

  const ExecutorOptions& options_;
  const Callee& callee_;
  AnyDocument document_;
  SchemaPtr row_fields_;
  SchemaPtr file_fields_;
  SchemaPtr figure_fields_;

  int64_t size_ = -1;
  std::optional<size_t> key_;
  std::optional<Comparer> comparer_;
  std::chrono::milliseconds period_{0};

  std::vector<Batch> group_;
  int64_t group_rows_ = 0;
  Value last_key_;
  Clock::time_point group_began_ = Clock::now();
  uint64_t runs_ = 0;
  uint64_t failures_ = 0;
  bool gave_rows_ = false;
};

}  // namespace

void declare_executor(ExecutorOptions& executor, const Callee& callee, Options& options) {
  declare_callee(executor.file, callee, options);
  declare_row_parameters(executor.parameters, options);
  options.text(executor.group_size, "group_size")
      .help("The rows that one run gets as result rows; 0 for all. By default it runs for each.");
  options.text(executor.group_field, "group_field")
      .help("Without a size, a run gets the neighbouring rows with one value of this field.");
  options.text(executor.group_millis, "group_millis")
      .xml("group_time")
      .help("Without either, a run gets the rows of this many milliseconds.");
  options.text(executor.rows_to, "rows_to")
      .xml("result_rows_target_step")
      .role(Role::TargetStep)
      .help("The step that gets each run's result rows. By default, the next steps do.");
  options.list(executor.row_fields, "row_fields", declare_field)
      .xml("result_rows_field")
      .help("The fields of those rows.");
  options.text(executor.files_to, "files_to")
      .xml("result_files_target_step")
      .role(Role::TargetStep)
      .help("The step that gets a row for each result file.");
  options.text(executor.file_field, "file_field")
      .xml("result_files_file_name_field")
      .help("The field for the file's path.");
  options.text(executor.input_to, "input_to")
      .xml("executors_output_step")
      .role(Role::TargetStep)
      .help("The step that gets a copy of this step's input.");
  options.text(executor.results_to, "results_to")
      .xml("execution_result_target_step")
      .role(Role::TargetStep)
      .help("The step that gets a row about each run, with the fields named below.");
  for (size_t index = 0; index < ExecutorOptions::kFigures; ++index) {
    const Figure& figure = kFigures[index];
    options.text(executor.figures[index], figure.key).xml(figure.tag).help(figure.help);
  }
}

Bound bind_executor(const ExecutorOptions& options, const Callee& callee, BindContext& context) {
  return {nullptr, std::make_unique<Executor>(options, callee, context)};
}

}  // namespace decant
