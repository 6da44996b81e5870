#pragma once

#include "graph/job.h"
#include "sdk/entry.h"

namespace decant {

struct PlannedEntry {
  struct Next {
    size_t entry;
    graph::Follow follow;
  };

  const graph::Entry* entry;
  /// Null for a type that decant does not have.
  const EntryType* type;
  AnyOptions options;
  /// In the order of the hops.
  std::vector<Next> next;
};

/// The entries that enabled hops can reach, the start entry first. The job can run only if no
/// error was appended.
std::vector<PlannedEntry> plan_job(const graph::Job& job, std::vector<Diagnostic>& problems);

}  // namespace decant
