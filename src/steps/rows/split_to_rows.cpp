#include "files/regex.h"
#include "sdk/partitioning.h"
#include "sdk/step.h"
#include "steps/rows/new_fields.h"
#include "values/conversion.h"

namespace decant {
namespace {

struct SplitOptions {
  Text field;
  Text separator = ",";
  std::string into = "part";
  bool regex = false;
  bool number = false;
  Text number_field = "part_number";
  bool restart = true;
};

void declare(SplitOptions& split, Options& options) {
  options.text(split.field, "field")
      .xml("splitfield")
      .role(Role::InputField)
      .required()
      .injected("FIELD_TO_SPLIT")
      .help("The text to split. A NULL gives one row.");
  options.text(split.separator, "separator")
      .xml("delimiter")
      .injected("DELIMITER")
      .help("What stands between the parts.");
  options.text(split.into, "into")
      .xml("newfield")
      .injected("NEW_FIELD_NAME")
      .help("The field for a part.");
  options.flag(split.regex, "regex")
      .xml("delimiter_is_regex")
      .injected("DELIMITER_IS_REGEX")
      .help("The separator is a regular expression.");
  options.flag(split.number, "number")
      .xml("rownum")
      .injected("INCLUDE_ROWNUM")
      .help("Adds each part's number, from 1.");
  options.text(split.number_field, "number_field")
      .xml("rownum_field")
      .injected("ROWNUM_FIELD_NAME")
      .help("The field for that number.");
  options.flag(split.restart, "restart")
      .xml("resetrownumber")
      .injected("RESET_ROWNUM")
      .help("The numbers start again for each row that is split.");
}

class SplitToRows : public Step {
 public:
  SplitToRows(SplitOptions options, SchemaPtr output, const BindContext& context)
      : options_(std::move(options)),
        output_(std::move(output)),
        field_(context.input()->index(context.resolve(options_.field))),
        printer_((*context.input())[field_], context.conventions()),
        separator_(context.resolve(options_.separator)) {
    if (options_.regex || separator_.empty()) pattern_.emplace(separator_);
  }

  void consume(const Batch& batch, StepContext& context) override {
    const Column texts = printer_.print(batch.column(field_));
    // Kettle splits a NULL as an empty text.
    const bool keeps_null = !context.conventions().kettle;
    RepeatedRows out(batch, output_, context.batch_rows(), context);
    for (size_t row = 0; row < batch.rows(); ++row) {
      if (options_.restart) number_ = 0;
      for (const std::string_view part : parts_of(texts.text(row))) {
        if (keeps_null && texts.is_null(row)) {
          out[0].append_null();
        } else {
          out[0].append_text(part);
        }
        if (options_.number) out[1].append_integer(++number_);
        out.end_row(row);
      }
    }
    out.flush();
  }

 private:
  const std::vector<std::string_view>& parts_of(std::string_view text) {
    if (pattern_) return parts_ = pattern_->split(text, -1);
    parts_.clear();
    for (size_t end = text.find(separator_); end != std::string_view::npos;
         end = text.find(separator_)) {
      parts_.push_back(text.substr(0, end));
      text.remove_prefix(end + separator_.size());
    }
    parts_.push_back(text);
    return parts_;
  }

  SplitOptions options_;
  SchemaPtr output_;
  size_t field_;
  TextPrinter printer_;
  std::string separator_;
  std::optional<files::Regex> pattern_;
  std::vector<std::string_view> parts_;
  int64_t number_ = 0;
};

Bound bind(const SplitOptions& options, BindContext& context) {
  std::vector<Field> added = {new_field(options.into, Type::String, context)};
  if (options.number) added.push_back(new_counter(context.resolve(options.number_field), context));
  const SchemaPtr output = extended(*context.input(), added);
  return {output, std::make_unique<SplitToRows>(options, output, context)};
}

Partitioning partitioning(const SplitOptions& options, const Scope& /*scope*/) {
  if (options.number && !options.restart) return {};
  return {Partitioning::Kind::RowWise};
}

void describe(StepSpec<SplitOptions>& step) {
  step.name = "split_to_rows";
  step.kettle = "SplitFieldToRows3";
  step.family = "Rows";
  step.summary = "Gives a row for each part of a text.";
  step.example = "- split_to_rows: {field: tags, separator: \";\", into: tag}";
  step.filters = true;
  step.implement(declare, bind);
  step.partitioned_by(partitioning);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
