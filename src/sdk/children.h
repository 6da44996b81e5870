#pragma once

#include "sdk/entry.h"

namespace decant {

/// Rows that flow into and out of a child transformation while it runs. Its own threads call the
/// functions, each from one thread at a time.
struct ChildStreams {
  /// The child's step that is given rows until `next` has no more.
  std::string fed_step;
  std::function<std::optional<Batch>()> next;
  /// The child's step whose rows go to `take`.
  std::string tapped_step;
  std::function<void(const Batch&)> take;
};

/// Runs other files for a step whose type sets `runs_children`. Each child commits by itself.
class Children {
 public:
  virtual ~Children() = default;
  /// A child's failure is logged and shows in its result.
  virtual Result run(const graph::Transformation& transformation, const Child& child,
                     const ChildStreams& streams) = 0;
  virtual Result run(const graph::Job& job, const Child& child) = 0;
};

}  // namespace decant
