#pragma once

#include <functional>

#include "copy/endpoint.h"
#include "engine/run.h"

namespace decant::copy {

/// Both ends of a copy, and its tables.
struct CopyPlan {
  CopySpec spec;
  std::unique_ptr<Source> source;
  std::unique_ptr<Target> target;
  /// Patterns and the control table expanded, each with the defaults and its `target` filled in.
  std::vector<TableSpec> tables;
  /// An incremental read leaves the rows from this cursor value on for a later run.
  std::optional<state::Mark> waits_from;
  /// On a cluster, the ranges of a table; 0 goes by its size.
  size_t ranges = 0;
};

enum class End { Source, Target };

/// What a copy runs with.
struct CopyContext {
  Runtime& runtime;
  Log log;
  std::stop_token stop;
  /// Sees each database address before it is used, and may add a password.
  std::function<void(db::Address&, End)> complete_address;
};

/// Opens both ends and lists the tables. It changes nothing.
CopyPlan plan_copy(const CopySpec& spec, const CopyContext& context);

struct TableOutcome {
  std::string table;
  std::string target;
  Status status = Status::Failed;
  Mode mode = Mode::Unset;
  uint64_t rows = 0;
  /// Beside those, the rows that the target's own rules passed over.
  uint64_t rows_dropped = 0;
  double seconds = 0;
  std::optional<Diagnostic> error;
  /// What it did to the target's columns, or in a dry run would do.
  std::vector<std::string> changes;

  // These are empty for a full copy.

  std::string cursor;
  /// The greatest cursor value delivered, before and after the run; empty for none.
  std::string last_value_before;
  std::string last_value;
  /// No row can still appear below this.
  std::string settled_value;
  /// One line: what the run could promise about rows that commit late.
  std::string guarantee;
};

/// Copies every table, each whole or not at all. It logs each outcome, and does not throw.
/// A dry run only finds the modes, changes and refusals.
std::vector<TableOutcome> run_copy(CopyPlan& plan, const CopyContext& context,
                                   bool dry_run = false);

/// Where an incremental table stands, as its target says: the outcome's cursor and values.
TableOutcome current_position(CopyPlan& plan, const TableSpec& table);

/// Moves a table's position, so that the next run reads the rows above `value`, or with "start" all
/// of them. Returns a sentence on what will be read again. A dry run only says it.
std::string reset_position(CopyPlan& plan, const TableSpec& table, const std::string& value,
                           bool dry_run = false);

}  // namespace decant::copy
