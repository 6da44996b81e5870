#pragma once

#include "cluster/jobs.h"
#include "files/attempt_folder.h"
#include "files/staging.h"

namespace decant::cluster {

/// The driver's side of a file output that each task writes a part of.
class PartFolder {
 public:
  /// Makes the folder. Throws if it holds anything but the parts of an earlier run.
  PartFolder(std::string path, files::Staging& staging);

  /// Tells the step where attempts write.
  void prepare(TaskStep& step) const;
  /// Has the run publish one attempt's file for each task that had rows, in place of the old parts.
  void adopt(const JobResult& result, size_t step);

 private:
  std::string path_;
  files::Staging& staging_;
  std::vector<std::string> old_parts_;
  std::optional<files::AttemptFolder> attempts_;
};

/// The reports of the tasks whose files count: those with rows, or else the first.
std::vector<const StepReport*> written_parts(const JobResult& result, size_t step);

}  // namespace decant::cluster
