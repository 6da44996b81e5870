#include "steps/rows/duplicates.h"

namespace decant {

void declare_duplicates(DuplicateOptions& duplicates, Options& options) {
  options.flag(duplicates.reject, "reject_duplicates")
      .xml("reject_duplicate_row")
      .help("A duplicate is an error, which `on_error` can take. By default it is dropped.");
  options.text(duplicates.description, "error_description").help("What that error says.");
}

Duplicates::Duplicates(const DuplicateOptions& options, const std::vector<std::string>& keys,
                       std::string code, const BindContext& context)
    : rejected_(options.reject && (context.has_error_hop() || !context.conventions().kettle)),
      rejection_{.message = context.resolve(options.description),
                 .field = join(keys, ","),
                 .code = std::move(code)} {
  if (rejection_.message.empty() && !context.conventions().kettle) {
    rejection_.message = "an earlier row has the same keys";
  }
}

void Duplicates::take_others(const Batch& batch, const Rows& kept, Output& output) const {
  if (!rejected_) return;
  Rejections rejections;
  auto next_kept = kept.begin();
  for (size_t row = 0; row < batch.rows(); ++row) {
    if (next_kept != kept.end() && *next_kept == row) {
      ++next_kept;
    } else {
      rejections.emplace_back(rejection_).row = row;
    }
  }
  output.reject(batch, rejections);
}

}  // namespace decant
