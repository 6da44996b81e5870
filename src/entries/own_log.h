#pragma once

#include "options/options.h"
#include "sdk/result.h"
#include "sdk/scope.h"

namespace decant {

/// The file that a job entry may write its log to as well.
struct OwnLogOptions {
  bool wanted = false;
  Text file;
  Text extension;
  bool date = false;
  bool time = false;
  bool append = false;
  bool create_folder = false;
  LogLevel level = LogLevel::Basic;
};

void declare_own_log(OwnLogOptions& log, Options& options);

/// The entry's log. If it has a file, that is opened and added to the result's files.
Log open_own_log(const OwnLogOptions& log, const Scope& scope, Result& result);

}  // namespace decant
