#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include "sdk/result.h"

namespace decant {

/// What a copy of a step had done when it ended.
struct EndedStep {
  std::string name;
  /// In Kettle's spelling where the run has Kettle's behaviour.
  std::string type;
  Counts counts;
  int64_t milliseconds = 0;
};

/// The other steps of a run, for a step that must come after them.
///
/// A step that waits sets `StepType::waits`, which lets the steps after it see what the awaited
/// ones wrote to databases. It must take all its input before it waits, since that may come from
/// whatever feeds the awaited step.
class Siblings {
 public:
  virtual ~Siblings() = default;

  /// 0 for a step that takes no part in this run.
  virtual int copies(std::string_view step) const = 0;
  /// These two take a copy that there is.
  virtual bool has_ended(std::string_view step, int copy) const = 0;
  /// Throws Cancelled once the run stops.
  virtual EndedStep wait_for(std::string_view step, int copy, const std::stop_token& stop) = 0;

  /// For a step that has held its rows back: puts the files that are complete in place, so that
  /// the steps after it can read them. A failure of the run still undoes that.
  virtual void reveal_files() = 0;
  /// For a step that is about to look at files. If a step before it writes any, this waits for the
  /// end of its input, which is kept for it, and reveals them. Returns whether they were revealed.
  virtual bool await_files() = 0;
};

}  // namespace decant
