#pragma once

#include <functional>
#include <set>

#include "check/file_check.h"

namespace decant {

/// A file among others.
struct SurveyedFile : FileCheck {
  /// False for a file that was reached only through a call.
  bool was_asked_for = true;
  bool is_called = false;
  /// Indexes of the files that it calls.
  std::vector<size_t> callees;
  /// What stops it or a file that it calls, in words that files with the same need share.
  std::set<std::string> blockers;
  /// Calls, its own or further down, whose file was not found.
  size_t lost_calls = 0;
};

/// Checks the files, the pipelines under the folders, and all that they call. A job that calls a
/// file which cannot run cannot run either.
std::vector<SurveyedFile> survey(
    const std::vector<std::string>& paths,
    const std::function<graph::Project(const std::string&)>& project_of);

struct RankedBlocker {
  std::string what;
  /// Of the given files: those that it blocks, and those that run once it and all before it are
  /// gone.
  size_t blocks = 0;
  size_t frees = 0;
};

/// An order in which to remove blockers, so that these files are freed early.
std::vector<RankedBlocker> rank_blockers(const std::vector<const SurveyedFile*>& files);

}  // namespace decant
