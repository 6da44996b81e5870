#pragma once

#include "cli/copy_job.h"
#include "copy/copy_run.h"
#include "state/metastore.h"

namespace decant::cli {

/// A job with both its ends open and its tables listed.
class CopySession {
 public:
  /// The arguments give the memory.
  CopySession(const CopyJob& job, const Arguments& arguments, const Log& log);
  CopySession(const CopySession&) = delete;
  CopySession& operator=(const CopySession&) = delete;

  copy::CopyPlan& plan() { return plan_; }
  const copy::CopyContext& context() const { return context_; }
  /// Those that the ends logged in with.
  const std::vector<std::string>& passwords() const { return passwords_; }

 private:
  std::vector<std::string> passwords_;
  std::unique_ptr<Runtime> runtime_;
  copy::CopyContext context_;
  copy::CopyPlan plan_;
};

/// Plain lines on standard error, at the level that the arguments ask for.
Log log_of(const Arguments& arguments);

/// The one that --metastore or $DECANT_METASTORE names, or else the local one.
state::Metastore open_metastore(const Arguments& arguments);

}  // namespace decant::cli
