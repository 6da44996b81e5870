#pragma once

#include "options/options.h"
#include "sdk/step_context.h"

// What the two steps that keep unique rows do with the others.

namespace decant {

struct DuplicateOptions {
  bool reject = false;
  Text description;
};

void declare_duplicates(DuplicateOptions& duplicates, Options& options);

/// Drops duplicates, or sends them to the error hop.
class Duplicates {
 public:
  Duplicates(const DuplicateOptions& options, const std::vector<std::string>& keys,
             std::string code, const BindContext& context);

  bool are_rejected() const { return rejected_; }
  /// Takes all rows of the batch but the kept ones, which are in order.
  void take_others(const Batch& batch, const Rows& kept, Output& output) const;

 private:
  bool rejected_;
  Rejection rejection_;
};

}  // namespace decant
