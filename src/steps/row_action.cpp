#include "steps/row_action.h"

#include "base/cancellation.h"
#include "base/secrets.h"
#include "files/staging.h"
#include "sdk/siblings.h"

namespace decant {
namespace {

class ActOnEachRow : public Step {
 public:
  ActOnEachRow(SchemaPtr output, std::vector<size_t> named, std::string code, RowAction action)
      : output_(std::move(output)),
        named_(std::move(named)),
        code_(std::move(code)),
        action_(std::move(action)) {
    for (size_t i = output_->size() - named_.size(); i < output_->size(); ++i) {
      added_.emplace_back((*output_)[i].type);
    }
  }

  void consume(const Batch& batch, StepContext& context) override {
    const Batch plain = batch.converted();
    for (size_t row = 0; row < batch.rows(); ++row) {
      throw_if_stopped(context.stop());
      std::vector<Value> values;
      try {
        values = action_(plain, row, context);
      } catch (const Error& error) {
        const Diagnostic& problem = error.diagnostic();
        const std::string text = without_secrets(problem.message);
        flush(batch, context);
        context.reject(batch, {{row, text, problem.field, code_, {}, problem.help}});
        continue;
      }
      kept_.push_back(row);
      for (size_t i = 0; i < named_.size(); ++i) {
        added_[i].append(values[named_[i]]);
        bytes_ += values[named_[i]].text().size();
      }
      if (bytes_ >= kBatchBytes) flush(batch, context);
    }
    flush(batch, context);
  }

 private:
  void flush(const Batch& batch, Output& output) {
    if (kept_.empty()) return;
    std::vector<Column> columns;
    columns.reserve(added_.size());
    for (ColumnBuilder& column : added_) columns.push_back(column.finish());
    output.emit(batch.take(kept_).extended(output_, columns));
    kept_.clear();
    bytes_ = 0;
  }

  SchemaPtr output_;
  /// Which of the action's values become fields.
  std::vector<size_t> named_;
  std::string code_;
  RowAction action_;
  Rows kept_;
  std::vector<ColumnBuilder> added_;
  size_t bytes_ = 0;
};

}  // namespace

FieldText::FieldText(std::string_view name, const BindContext& context) {
  if (name.empty()) return;
  index_ = context.input()->index(name);
  printer_.emplace((*context.input())[index_], context.conventions());
}

FieldText FieldText::required(std::string_view name, std::string_view what,
                              const BindContext& context) {
  if (name.empty()) throw Error("missing_option", "no field is chosen for {}", what);
  return {name, context};
}

bool FieldText::is_null(const Batch& batch, size_t row) const {
  return !printer_ || batch.value(row, index_).is_null();
}

std::string FieldText::of(const Batch& batch, size_t row) const {
  if (!printer_) return {};
  const Value value = batch.value(row, index_);
  return value.type() == Type::Binary ? value.text() : printer_->print(value);
}

void refuse_unpublished(const std::string& path, StepContext& context) {
  if (path.empty() || context.siblings().await_files()) return;
  if (!context.staging().has_opened(path)) return;
  throw Error("unpublished_file", "{} appears only when this transformation has succeeded", path)
      .help("put this step after the one that writes it, or into a later entry of the job");
}

Bound act_on_each_row(const BindContext& context, std::vector<Field> added, std::string code,
                      RowAction action) {
  Schema fields = *context.input();
  std::vector<size_t> named;
  for (size_t i = 0; i < added.size(); ++i) {
    if (added[i].name.empty()) continue;
    named.push_back(i);
    fields.add(std::move(added[i]));
  }
  const SchemaPtr output = share(std::move(fields));
  return {output, std::make_unique<ActOnEachRow>(output, std::move(named), std::move(code),
                                                 std::move(action))};
}

}  // namespace decant
