#pragma once

#include "documents/callee.h"
#include "sdk/entry.h"

// What the steps that use another file have in common.

namespace decant {

inline constexpr Callee kCalledTransformation{false, "trans_name", "directory_path"};
inline constexpr Callee kCalledJob{true, "job_name", "directory_path"};

struct PassedParameters {
  struct Item {
    std::string name;
    Text value;
    std::string field;
  };
  std::vector<Item> items;
  bool pass_others = true;
};

/// For a mapping, which has one set of values for all rows.
void declare_fixed_parameters(PassedParameters& parameters, Options& options);
/// For a file that is run many times, whose values may come from fields.
void declare_row_parameters(PassedParameters& parameters, Options& options);

/// The child with its variables and parameters. `row` has one row, or is null.
Child child_with(const PassedParameters& parameters, const graph::Document& callee,
                 const Batch* row, const Scope& scope);

}  // namespace decant
