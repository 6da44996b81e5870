#pragma once

#include <array>

#include "copy/copy_run.h"

namespace decant::copy {

enum class DifferenceKind { Missing, Extra, Changed, Repeated };

struct Difference {
  DifferenceKind fault = DifferenceKind::Missing;
  /// The whole row, where there is no key.
  std::vector<Value> key;
  /// Those that differ, in a changed row.
  std::vector<std::string> columns;
  /// How many rows have that key.
  uint64_t in_source = 0;
  uint64_t in_target = 0;
};

struct Comparison {
  uint64_t source_rows = 0;
  uint64_t target_rows = 0;
  bool lacks_table = false;
  std::vector<std::string> lacked_columns;
  /// By DifferenceKind: how many keys have it or, where there is no key, how many rows.
  std::array<uint64_t, 4> counts{};
  /// How many of those a repair leaves alone, since the next incremental run will append them.
  uint64_t due = 0;
  /// The first of each fault, in the order of their keys.
  std::vector<Difference> listed;

  uint64_t differences() const { return counts[0] + counts[1] + counts[2] + counts[3]; }
};

struct Verdict {
  std::string table;
  std::string target;
  /// The key's columns or, where there is no key, all of them.
  std::vector<std::string> key_columns;
  bool has_key = false;
  /// Before any repair.
  Comparison found;
  bool repaired = false;
  /// After a repair, the rows that are due do not count against it.
  bool agrees = false;
  std::optional<Diagnostic> error;
};

struct VerifyOptions {
  /// In place of the tables' own, without saying anything of how they are copied.
  std::vector<std::string> keys;
  /// The most differences of each fault that a table lists.
  uint64_t limit = 100;
  bool repair = false;
};

/// Compares each table with its target by what the values mean, in bounded memory. A repair mends a
/// table in one commit, and then compares again. A table's failure is in its verdict.
std::vector<Verdict> verify(CopyPlan& plan, const CopyContext& context,
                            const VerifyOptions& options);

}  // namespace decant::copy
