#pragma once

#include "engine/run.h"
#include "sdk/children.h"

namespace decant {

/// Runs the files that one step copy calls, under its own run.
class ChildRuns final : public Children {
 public:
  ChildRuns(const Launch& parent, const Scope& step) : parent_(parent), step_(step) {}

  Result run(const graph::Transformation& transformation, const Child& child,
             const ChildStreams& streams) override;
  Result run(const graph::Job& job, const Child& child) override;

 private:
  Launch launch_of(const Child& child) const;

  const Launch& parent_;
  const Scope& step_;
};

}  // namespace decant
