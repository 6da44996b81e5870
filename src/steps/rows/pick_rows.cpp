#include <algorithm>

#include "sdk/step.h"
#include "steps/rows/new_fields.h"
#include "values/digits.h"

namespace decant {
namespace {

struct PickOptions {
  Text rows;
  Text number_field;
};

void declare(PickOptions& pick, Options& options) {
  options.text(pick.rows, "rows")
      .xml("linesrange")
      .required()
      .help("Row numbers from 1 and ranges of them, such as: 1..10,20.");
  options.text(pick.number_field, "number_field")
      .xml("linenumfield")
      .help("A field to add, with each row's number in the input.");
}

struct RowRange {
  int64_t first;
  int64_t last;
};

std::optional<int64_t> row_number(std::string_view text) {
  return std::ranges::all_of(text, [](char each) { return is_digit(each); }) ? parse_integer(text)
                                                                             : std::nullopt;
}

/// In the order of their first rows.
std::vector<RowRange> parse_ranges(const std::string& text, const Scope& scope) {
  const bool kettle = scope.conventions().kettle;
  std::vector<RowRange> ranges;
  for (const std::string& part : split(text, ",")) {
    const std::vector<std::string> ends = split(kettle ? part : trim(part), "..");
    const auto first = ends.empty() ? std::nullopt : row_number(ends.front());
    const auto last = ends.empty() ? std::nullopt : row_number(ends.back());
    const bool is_range = first && last && ends.size() <= 2;
    if (is_range && *first <= *last) {
      ranges.push_back({*first, *last});
    } else if (kettle && !is_range) {
      scope.log().warn(
          message("{} is no row number or range, and picks no row", quoted_value(part)));
    } else {
      throw Error("bad_option", "{} is no row number, nor a range such as 1..10",
                  quoted_value(part));
    }
  }
  std::ranges::sort(ranges, {}, &RowRange::first);
  return ranges;
}

class PickRows : public Step {
 public:
  PickRows(std::vector<RowRange> ranges, SchemaPtr output)
      : ranges_(std::move(ranges)), output_(std::move(output)) {}

  void consume(const Batch& batch, StepContext& context) override {
    const bool numbers = output_->size() > batch.schema()->size();
    RepeatedRows out(batch, output_, context.batch_rows(), context);
    for (size_t row = 0; row < batch.rows() && range_ < ranges_.size(); ++row) {
      ++number_;
      if (number_ >= ranges_[range_].first && number_ <= ranges_[range_].last) {
        if (numbers) out[0].append_integer(number_);
        out.end_row(row);
      }
      while (range_ < ranges_.size() && ranges_[range_].last <= number_) ++range_;
    }
    out.flush();
  }

 private:
  std::vector<RowRange> ranges_;
  SchemaPtr output_;
  size_t range_ = 0;
  int64_t number_ = 0;
};

Bound bind(const PickOptions& options, BindContext& context) {
  const std::string name = context.resolve(options.number_field);
  const SchemaPtr output =
      name.empty() ? context.input() : extended(*context.input(), {new_counter(name, context)});
  std::vector<RowRange> ranges = parse_ranges(context.resolve(options.rows), context);
  std::erase_if(ranges, [](const RowRange& range) { return range.last == 0; });
  return {output, std::make_unique<PickRows>(std::move(ranges), output)};
}

void describe(StepSpec<PickOptions>& step) {
  step.name = "pick_rows";
  step.kettle = "SampleRows";
  step.family = "Rows";
  step.summary = "Keeps the rows with the given numbers.";
  step.example = "- pick_rows: 1..100";
  step.filters = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
