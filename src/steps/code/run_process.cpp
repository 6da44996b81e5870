#include "base/line_ends.h"
#include "script/process.h"
#include "sdk/siblings.h"
#include "sdk/step.h"
#include "steps/added_field.h"
#include "values/conversion.h"
#include "values/unicode.h"

namespace decant {
namespace {

struct RunProcessOptions {
  std::string command_field;
  std::vector<std::string> argument_fields;
  bool separate_arguments = true;
  Text output_field = "output";
  Text error_field = "error";
  Text status_field = "exit_status";
  Text line_delimiter = "\n";
  bool must_succeed = true;
};

void declare(RunProcessOptions& values, Options& options) {
  options.input_field(values.command_field, "command_field")
      .xml("processfield")
      .required()
      .help("The field with the program to run.");
  options.texts(values.argument_fields, "argument_fields")
      .xml("argumentFields/argumentField#argumentFieldName")
      .role(Role::InputField)
      .help("Fields that are one argument each, whatever they hold.");
  options.flag(values.separate_arguments, "separate_arguments")
      .xml("argumentsInFields")
      .help("Uses `argument_fields`. Otherwise the command is cut at blanks, and knows no quotes.");
  options.text(values.output_field, "output_field")
      .xml("resultfieldname")
      .help("A new field for what it prints.");
  options.text(values.error_field, "error_field")
      .xml("errorfieldname")
      .help("A new field for what it prints as errors.");
  options.text(values.status_field, "status_field")
      .xml("exitvaluefieldname")
      .help("A new field for its exit status.");
  options.text(values.line_delimiter, "line_delimiter")
      .xml("outputlinedelimiter")
      .help("What stands between the lines that it prints.");
  options.flag(values.must_succeed, "must_succeed")
      .xml("failwhennotsuccess")
      .help("Rejects the row unless the exit status is 0.");
}

class RunProcess : public Step {
 public:
  RunProcess(const RunProcessOptions& options, BindContext& context)
      : options_(options), delimiter_(context.resolve(options.line_delimiter)) {
    const Schema& input = *context.input();
    const Conventions& conventions = context.conventions();
    if (!context.input_was_empty() || input.size() > 0) find_words(input, conventions);
    Schema output = input;
    const std::array names = {options.output_field, options.error_field, options.status_field};
    for (size_t i = 0; i < names.size(); ++i) {
      const std::string name = context.resolve(names[i]);
      if (name.empty()) continue;
      const bool is_status = i == 2;
      output.add(added_field(name, is_status ? Type::Integer : Type::String, context,
                             is_status ? 10 : 100));
      wanted_.push_back(i);
    }
    output_ = share(std::move(output));
  }

  const SchemaPtr& output() const { return output_; }

  void start(StepContext& context) override { context.siblings().await_files(); }

  void consume(const Batch& batch, StepContext& context) override {
    for (size_t index = 0; index < batch.rows(); ++index) {
      const Batch row = batch.slice(index, 1);
      std::vector<Column> added;
      try {
        const std::array<Value, 3> results = run(row, context);
        for (const size_t i : wanted_) added.push_back(Column::repeat(results[i], 1));
      } catch (const Error& error) {
        if (!context.has_error_hop()) throw;
        context.reject(row, {{0, error.what(), options_.output_field.raw, "ExecProcess001"}});
        continue;
      }
      context.emit(row.extended(output_, added));
    }
  }

 private:
  void find_words(const Schema& input, const Conventions& conventions) {
    words_.push_back(input.index(options_.command_field));
    if (options_.separate_arguments) {
      for (const std::string& name : options_.argument_fields) words_.push_back(input.index(name));
    }
    for (const size_t field : words_) printers_.emplace_back(input[field], conventions);
  }

  /// The output, the errors and the status.
  std::array<Value, 3> run(const Batch& row, StepContext& context) {
    script::Command command;
    for (size_t i = 0; i < words_.size(); ++i) {
      command.words.push_back(printers_[i].print(row.value(0, words_[i])));
    }
    if (trim(command.words[0]).empty()) {
      throw Error("bad_value", "the command is empty").field(options_.command_field);
    }
    if (!options_.separate_arguments) command.words = script::command_words(command.words[0]);
    const std::string& program = command.words[0];
    if (std::exchange(last_program_, program) != program) context.cannot_undo("ran " + program);

    script::Finished finished;
    try {
      finished = script::capture_process(command, context.stop());
    } catch (const Error& error) {
      if (options_.must_succeed || error.code() != "cannot_start") throw;
      return {Value(), Value::of_text(error.what()), Value::of_integer(1)};
    }
    const std::string output = joined_lines(finished.output, context.conventions());
    const std::string errors = joined_lines(finished.errors, context.conventions());
    if (options_.must_succeed && finished.status != 0) {
      throw Error("command_failed", "\"{}\" ended with status {}: {}", program, finished.status,
                  errors.empty() ? output : errors);
    }
    return {Value::of_text(output), Value::of_text(errors), Value::of_integer(finished.status)};
  }

  std::string joined_lines(std::string_view bytes, const Conventions& conventions) const {
    std::string text = decode_text(bytes, conventions.charset);
    text = with_line_feeds(text);
    if (text.ends_with('\n')) text.pop_back();
    // Kettle drops the empty lines at the start.
    if (conventions.kettle) text.erase(0, text.find_first_not_of('\n'));
    return replace_all(text, "\n", delimiter_);
  }

  RunProcessOptions options_;
  std::string delimiter_;
  /// The fields of the command and its arguments.
  Rows words_;
  std::vector<TextPrinter> printers_;
  /// Which of the results have a field.
  Rows wanted_;
  SchemaPtr output_;
  std::string last_program_;
};

Bound bind(const RunProcessOptions& options, BindContext& context) {
  auto step = std::make_unique<RunProcess>(options, context);
  SchemaPtr output = step->output();
  return {std::move(output), std::move(step)};
}

void describe(StepSpec<RunProcessOptions>& step) {
  step.name = "run_process";
  step.kettle = "ExecProcess";
  step.family = "Code";
  step.summary = "Runs a program for each row, without a shell, and adds what it printed.";
  step.example = "- run_process: {command_field: program, argument_fields: [file]}";
  step.side_effects = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
