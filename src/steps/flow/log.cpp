#include <algorithm>
#include <numeric>

#include "sdk/step.h"
#include "steps/flow/row_printer.h"

namespace decant {
namespace {

constexpr Choice kLevels[] = {
    {LogLevel::Nothing, "nothing", "log_level_nothing"},
    {LogLevel::Error, "error", "log_level_error"},
    {LogLevel::Minimal, "minimal", "log_level_minimal"},
    {LogLevel::Basic, "basic", "log_level_basic"},
    {LogLevel::Detailed, "detailed", "log_level_detailed"},
    {LogLevel::Debug, "debug", "log_level_debug"},
    {LogLevel::Rowlevel, "rowlevel", "log_level_rowlevel"},
};

struct LogOptions {
  Text message;
  std::vector<std::string> fields;
  LogLevel level = LogLevel::Basic;
  bool names = true;
  std::optional<int64_t> limit;
};

/// Kettle keeps a flag beside the number.
CustomOption limit_option(std::optional<int64_t>& limit) {
  return {
      .read =
          [&limit](const Node& node, Syntax syntax) {
            if (syntax == Syntax::Yaml) {
              limit = parse_integer(node.text);
              if (!limit) throw Error("bad_option", "\"limit\" takes a whole number");
            } else if (node.flag_at("limitRows")) {
              // Kettle tests the limit only after it has logged a row.
              const auto number = parse_integer(node.text_at("limitRowsNumber"));
              limit = std::max<int64_t>(1, number.value_or(5));
            }
          },
      .write =
          [&limit](Node& node, Syntax syntax) {
            if (syntax == Syntax::Kettle) {
              node.add_at("limitRows", limit ? "Y" : "N");
              node.add_at("limitRowsNumber", std::to_string(limit.value_or(0)));
            } else if (limit) {
              node = Node::scalar("", std::to_string(*limit));
            }
          },
      .json_schema = R"({"type":"integer"})",
  };
}

void declare(LogOptions& log, Options& options) {
  options.text(log.message, "message").xml("logmessage").help("A text before each row's values.");
  options.texts(log.fields, "fields")
      .xml("fields/field#name")
      .role(Role::InputField)
      .help("The fields to log; all of them by default.");
  options.choice(log.level, "level", kLevels)
      .xml("loglevel")
      .absent("log_level_basic")
      .forgiving()
      .help("The log level from which the rows show.");
  options.flag(log.names, "names").xml("displayHeader").help("Puts its name before each value.");
  options.custom("limit", limit_option(log.limit))
      .xml("")
      .help("How many rows to log; all of them by default.");
  options.passes_over("limitRows|limitRowsNumber");
}

class LogRows : public Step {
 public:
  explicit LogRows(LogOptions options) : options_(std::move(options)) {}

  void consume(const Batch& batch, StepContext& context) override {
    if (context.log().shows(options_.level) && wants_more()) write(batch, context);
    context.emit(batch);
  }

 private:
  bool wants_more() const { return !options_.limit || logged_ < *options_.limit; }

  Rows chosen_fields(const Schema& schema) const {
    Rows fields(options_.fields.empty() ? schema.size() : 0);
    std::iota(fields.begin(), fields.end(), 0);
    for (const std::string& name : options_.fields) fields.push_back(schema.index(name));
    return fields;
  }

  void write(const Batch& batch, StepContext& context) {
    const Rows fields = chosen_fields(*batch.schema());
    const RowPrinter printer(batch, context.conventions());
    const std::string heading = context.resolve(options_.message);
    for (size_t row = 0; row < batch.rows() && wants_more(); ++row) {
      std::vector<std::string> values;
      for (const size_t field : fields) {
        const std::string name = options_.names ? batch.field(field).name + " = " : "";
        values.push_back(name + printer.value(row, field));
      }
      ++logged_;
      context.log().write(options_.level, context.conventions().kettle
                                              ? kettle_block(heading, values)
                                              : one_line(heading, values));
    }
  }

  std::string kettle_block(const std::string& heading,
                           const std::vector<std::string>& values) const {
    std::string text = message("\n------------> Linenr {}{:-<30}\n", logged_, "");
    if (!heading.empty()) text += heading + "\n\n";
    for (const std::string& value : values) text += value + "\n";
    return text + "\n====================";
  }

  static std::string one_line(const std::string& heading, const std::vector<std::string>& values) {
    return heading + (heading.empty() || values.empty() ? "" : ": ") + join(values, ", ");
  }

  LogOptions options_;
  int64_t logged_ = 0;
};

Bound bind(const LogOptions& options, BindContext& context) {
  for (const std::string& name : options.fields) context.input()->index(name);
  return {context.input(), std::make_unique<LogRows>(options)};
}

void describe(StepSpec<LogOptions>& step) {
  step.name = "log";
  step.kettle = "WriteToLog";
  step.family = "Flow";
  step.summary = "Writes rows to the log, and passes them on.";
  step.example = "- log: {message: Rejected, fields: [id, error], limit: 20}";
  step.any_fields = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
