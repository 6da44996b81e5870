#pragma once

#include "expr/program.h"
#include "options/field_options.h"
#include "steps/fields/edits.h"

// Fields that an expression computes, in whichever language.

namespace decant {

struct Partitioning;

struct ComputedOptions {
  struct Item {
    std::string name;
    std::string expression;
    TypeOrNone type = TypeOrNone::None;
    int length = -1;
    int precision = -1;
    std::string replace;
  };

  std::vector<Item> fields;
};

using Compile = expr::Program (*)(std::string_view, const Schema*, std::optional<Type>,
                                  const Conventions&);

void declare_computed(ComputedOptions& values, Options& options);
/// Finds the faults that do not depend on the fields.
void check_computed(const ComputedOptions& options, Compile compile, const Scope& scope);
Bound bind_computed(const ComputedOptions& options, Compile compile, std::string error_code,
                    BindContext& context);

/// Row-wise, unless it may ask for the time or a random number: a task that was run again could
/// then give other rows than those that later tasks have already read.
Partitioning partitioning_of(const Text& expression, const Scope& scope);
Partitioning partition_computed(const ComputedOptions& options, const Scope& scope);

/// A program's value for each row. A row for which it throws gets NULL, and is rejected.
Column run_program(const expr::Program& program, const std::string& field, Draft& draft);

}  // namespace decant
