#include "script/row_script.h"

#include <algorithm>

#include "script/cells.h"
#include "script/usage.h"
#include "script/variable.h"

namespace decant::script {
namespace {

/// The values of trans_Status.
enum Status { kError = -2, kAbort = -1, kContinue = 0, kSkip = 1 };

}  // namespace

std::vector<Source> RowScriptPlan::all_scripts() const {
  std::vector<Source> all = {each_row, start, end};
  all.insert(all.end(), tabs.begin(), tabs.end());
  return all;
}

class RowScript::Run {
 public:
  Run(RowScriptPlan plan, Host host, RowOutlet outlet)
      : plan_(std::move(plan)),
        host_(std::move(host)),
        outlet_(std::move(outlet)),
        engine_(host_.stop),
        status_(engine_, "trans_Status"),
        built_(plan_.output->size()) {
    provide_formats(engine_, host_);
    provide_system(engine_, host_);
    provide_rows();
    const std::vector<Source> scripts = plan_.all_scripts();
    const Usage usage(scripts);
    step_ = engine_.require("step");
    choose_fields(usage);
    set_up(usage);
    each_row_ = engine_.compile(plan_.each_row);
  }

  bool process(const Batch& batch) {
    try {
      take_columns(batch);
    } catch (const Error& error) {
      // Lazy text that does not convert. Halving finds its row.
      if (!outlet_.reject) throw;
      const size_t half = batch.rows() / 2;
      if (half > 0)
        return process(batch.slice(0, half)) && process(batch.slice(half, batch.rows() - half));
      reject(batch, {0, error.what(), "", "SCR-001"});
      return true;
    }
    bool goes_on = true;
    for (row_ = 0; goes_on && row_ < batch.rows(); ++row_) {
      try {
        goes_on = process_row();
      } catch (const Error& error) {
        if (!outlet_.reject) throw Error(error).note(message("in row {}", with_commas(read_)));
        for (std::optional<ColumnBuilder>& column : built_) {
          if (column) column->truncate(kept_.size());
        }
        reject(batch.slice(row_, 1), {0, error.what(), "", "SCR-001"});
      }
    }
    flush();
    return goes_on;
  }

  void finish() {
    // Kettle runs no script of a step that got no rows.
    if (read_ == 0 && kettle()) return;
    if (read_ == 0) engine_.run(engine_.compile(plan_.start));
    engine_.run(engine_.compile(plan_.end));
    flush();
  }

 private:
  /// A field that the scripts see as a variable.
  struct Input {
    Input(Engine& engine, const std::string& name) : variable(engine, name) {}
    Variable variable;
    size_t field = 0;
    /// Makes the script's value of a cell. Needed for every cell, or else only for a BigInt.
    Js convert;
    bool always_converts = false;
    Column column;
  };
  struct Output {
    Output(Engine& engine, const std::string& name) : variable(engine, name) {}
    Variable variable;
    size_t field = 0;
    Js convert;
    bool warned = false;
  };

  bool kettle() const { return host_.conventions.kettle; }
  Js converter(const char* kind, const Field& field) {
    return engine_.call(engine_.get(step_, kind), {engine_.text(type_name(field.type)).get()});
  }

  void choose_fields(const Usage& usage) {
    whole_rows_ = usage.may_name("createRowCopy") || usage.may_name("putRow") ||
                  (usage.may_name("row") && !plan_.input->find("row"));
    for (size_t index = 0; index < plan_.input->size(); ++index) {
      const Field& field = (*plan_.input)[index];
      // Kettle's own test, which decides whether a field hides a function of its name.
      const bool in_text = plan_.each_row.text.find(field.name) != std::string::npos;
      if (whole_rows_ || (plan_.compatible && in_text)) carried_.push_back(index);
      if (plan_.compatible && in_text) named_.push_back(engine_.number(static_cast<double>(index)));
      if (plan_.compatible || (kettle() && !in_text)) continue;
      const bool is_result =
          std::ranges::count(plan_.results, field.name, &RowScriptPlan::Result::variable) > 0;
      if (is_result || usage.builds_names() || usage.may_name(field.name)) add_input(index, usage);
    }
    for (const RowScriptPlan::Result& result : plan_.results) {
      const Field& field = (*plan_.output)[result.field];
      // In compatibility mode Kettle writes a field's Value over what replaces the field.
      if (plan_.compatible && result.field < plan_.input->size()) {
        const Field& old = (*plan_.input)[result.field];
        if (old.type == field.type && plan_.each_row.text.find(old.name) != std::string::npos)
          continue;
      }
      Output& output = outputs_.emplace_back(engine_, result.variable);
      output.field = result.field;
      output.convert = converter("writerOf", field);
      built_[result.field].emplace(field.type);
    }
    for (const size_t field : carried_) {
      returned_.push_back(built_[field] ? kNoRow : field);
      built_[field].emplace((*plan_.output)[field].type);
    }
  }

  void add_input(size_t index, const Usage& usage) {
    const Field& field = (*plan_.input)[index];
    Input& input = inputs_.emplace_back(engine_, field.name);
    input.field = index;
    input.convert = converter("readerOf", field);
    const bool is_plain = field.type == Type::String || field.type == Type::Integer ||
                          field.type == Type::Number || field.type == Type::Boolean;
    // Kettle hands these over as objects, which is slow and which few scripts can tell.
    input.always_converts = !is_plain || (kettle() && !usage.sees_only_value(field.name));
  }

  void set_up(const Usage& usage) {
    std::vector<Js> carried;
    std::vector<Js> returned;
    for (size_t i = 0; i < carried_.size(); ++i) {
      carried.push_back(engine_.number(static_cast<double>(carried_[i])));
      returned.push_back(engine_.boolean(returned_[i] != kNoRow));
    }
    const Js tabs = engine_.object({});
    for (const Source& tab : plan_.tabs)
      engine_.set(tabs, tab.name.c_str(), engine_.text(tab.text));
    const Js settings =
        engine_.object({{"input", fields_of(engine_, *plan_.input)},
                        {"output", fields_of(engine_, *plan_.output)},
                        {"carried", engine_.list(std::move(carried))},
                        {"returned", engine_.list(std::move(returned))},
                        {"named", engine_.list(std::move(named_))},
                        {"compatible", engine_.boolean(plan_.compatible)},
                        {"wholeRows", engine_.boolean(whole_rows_)},
                        {"tracksMatches", engine_.boolean(usage.may_name("RegExp"))},
                        {"copy", engine_.number(outlet_.copy)},
                        {"tabs", tabs}});
    engine_.call(engine_.get(step_, "setUp"), {settings.get()});
    begin_row_ = engine_.get(step_, "beginRow");
    end_row_ = engine_.get(step_, "endRow");
    has_status_ = usage.may_name("trans_Status");
  }

  void provide_rows() {
    engine_.provide("rowCounts", [this](auto /*in*/) {
      const auto count = [this](uint64_t rows) {
        return engine_.number(static_cast<double>(rows));
      };
      return engine_.object({{"r", count(read_)}, {"w", count(written_)}, {"e", count(rejected_)}});
    });
    engine_.provide("putRow", [this](auto in) {
      const std::vector<Js> cells = engine_.to_list(in[0]);
      fatal_on_failure([&] {
        for (size_t i = 0; i < built_.size(); ++i) append(cells.at(i), i);
        keep_row();
      });
      return Js();
    });
    engine_.provide("putError", [this](auto in) {
      const std::vector<Js> cells = engine_.to_list(in[0]);
      BatchBuilder row(plan_.input);
      for (size_t i = 0; i < plan_.input->size(); ++i) append_cell(engine_, cells.at(i), row[i]);
      row.end_row();
      Rejection rejection{0, engine_.to_text(in[2]), engine_.to_text(in[3]),
                          engine_.to_text(in[4])};
      rejection.count = static_cast<int>(engine_.to_integer(in[1]));
      fatal_on_failure([&] { reject(row.finish(), rejection); });
      return Js();
    });
  }

  void take_columns(const Batch& batch) {
    batch_ = batch;
    for (Input& input : inputs_) input.column = batch.column(input.field);
    carried_columns_.clear();
    for (const size_t field : carried_) carried_columns_.push_back(batch.column(field));
  }

  bool process_row() {
    ++read_;
    set_fields();
    if (read_ == 1) {
      fatal_on_failure([this] { engine_.run(engine_.compile(plan_.start)); });
      set_fields();
    }
    if (has_status_ && !kettle()) status_.set(engine_.number(kContinue));
    engine_.run(each_row_);
    // Kettle heeds trans_Status only if the first row left it defined.
    if (std::exchange(first_to_end_, false)) has_status_ = status_.exists();
    const int64_t status = has_status_ ? engine_.to_integer(status_.get()) : int64_t{kContinue};
    if (status == kContinue) take_results();
    if (status == kError) {
      fatal_on_failure([this] {
        throw Error("aborted", "the script set trans_Status to ERROR_TRANSFORMATION in row {}",
                    with_commas(read_));
      });
    }
    return status != kAbort;
  }

  void set_fields() {
    if (whole_rows_ || !carried_.empty()) {
      std::vector<Js> cells;
      cells.reserve(carried_.size());
      for (const Column& column : carried_columns_) cells.push_back(cell_of(engine_, column, row_));
      engine_.call(begin_row_, {engine_.list(std::move(cells)).get()});
    }
    for (const Input& input : inputs_) {
      Js value = cell_of(engine_, input.column, row_);
      const bool converts =
          input.always_converts || JS_IsBigInt(engine_.context(), value.get()) != 0;
      if (converts && !value.is_nothing()) value = engine_.call(input.convert, {value.get()});
      input.variable.set(std::move(value));
    }
  }

  void take_results() {
    for (Output& output : outputs_) {
      const Field& field = (*plan_.output)[output.field];
      try {
        // Of two results for one field, the later counts.
        if (built_[output.field]->size() > kept_.size())
          built_[output.field]->truncate(kept_.size());
        append(result_of(output, field), output.field);
      } catch (Error& error) {
        throw error.field(field.name);
      }
    }
    if (!carried_.empty()) {
      const std::vector<Js> cells = engine_.to_list(engine_.call(end_row_));
      for (size_t i = 0; i < returned_.size(); ++i) {
        if (returned_[i] != kNoRow) append(cells[i], returned_[i]);
      }
    }
    keep_row();
  }

  Js result_of(Output& output, const Field& field) {
    Js value = output.variable.get();
    if (is_cell(value, field.type, kettle())) return value;
    if (!value.is_nothing() || output.variable.exists()) {
      try {
        return engine_.call(output.convert, {value.get()});
      } catch (const Error& error) {
        const std::string_view what = error.what();
        throw Error("bad_value", "{}", what.substr(what.find("Error: ") + 7));
      }
    }
    if (!kettle() || field.type != Type::String) {
      throw Error("unset_result", "the script set no variable for the field \"{}\"", field.name)
          .help("declare it with var, in the letter case that the list of fields has");
    }
    if (!std::exchange(output.warned, true)) {
      host_.log.warn(message("the script set no variable for \"{}\", which is NULL", field.name));
    }
    return engine_.null();
  }

  void append(const Js& cell, size_t field) { append_cell(engine_, cell, *built_[field]); }

  void keep_row() {
    ++written_;
    kept_.push_back(row_);
    if (kept_.size() >= outlet_.batch_rows ||
        (kept_.size() % 16 == 0 && bytes() > 8 * kBatchBytes)) {
      fatal_on_failure([this] { flush(); });
    }
  }

  size_t bytes() const {
    size_t total = 0;
    for (const std::optional<ColumnBuilder>& column : built_) total += column ? column->bytes() : 0;
    return total;
  }

  void reject(const Batch& row, const Rejection& rejection) {
    if (!outlet_.reject) {
      throw Error("rejected_row", "the script rejected a row: {}", rejection.message)
          .help("give the step an error hop");
    }
    ++rejected_;
    outlet_.reject(row, rejection);
  }

  void flush() {
    if (kept_.empty()) return;
    const bool is_a_run = kept_.back() - kept_.front() + 1 == kept_.size();
    std::vector<Column> columns;
    for (size_t field = 0; field < built_.size(); ++field) {
      if (built_[field]) {
        columns.push_back(built_[field]->finish());
      } else {
        const Column& given = batch_.stored()[field];
        columns.push_back(is_a_run ? given.slice(kept_.front(), kept_.size()) : given.take(kept_));
      }
    }
    const Batch rows(plan_.output, std::move(columns), kept_.size());
    kept_.clear();
    outlet_.emit(rows);
  }

  RowScriptPlan plan_;
  Host host_;
  RowOutlet outlet_;
  Engine engine_;
  Js step_;
  Js each_row_;
  Js begin_row_;
  Js end_row_;
  Variable status_;
  bool has_status_ = false;
  bool first_to_end_ = true;

  std::deque<Input> inputs_;
  std::deque<Output> outputs_;
  /// Whether the scripts handle rows as such. Then every field is carried.
  bool whole_rows_ = false;
  /// The input fields that the scripts may change in place, and for each the same index, or kNoRow
  /// if a result replaces it.
  Rows carried_;
  Rows returned_;
  /// Those of them that are variables too.
  std::vector<Js> named_;

  Batch batch_;
  std::vector<Column> carried_columns_;
  size_t row_ = 0;
  /// For each output field, nothing where it is the input's own column.
  std::vector<std::optional<ColumnBuilder>> built_;
  /// The input row of each output row that waits.
  Rows kept_;
  uint64_t read_ = 0;
  uint64_t written_ = 0;
  uint64_t rejected_ = 0;
};

RowScript::RowScript(RowScriptPlan plan, Host host, RowOutlet outlet) {
  unwrapping_fatal(
      [&] { run_ = std::make_unique<Run>(std::move(plan), std::move(host), std::move(outlet)); });
}

RowScript::~RowScript() = default;

bool RowScript::process(const Batch& batch) {
  bool goes_on = true;
  unwrapping_fatal([&] { goes_on = run_->process(batch); });
  return goes_on;
}

void RowScript::finish() {
  unwrapping_fatal([this] { run_->finish(); });
}

}  // namespace decant::script
