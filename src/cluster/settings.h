#pragma once

#include <string>
#include <vector>

#include "base/log.h"

namespace decant::cluster {

/// In the place of a master: the stages run in this process, without Spark.
constexpr std::string_view kNoSpark = "none";

struct Settings {
  /// "yarn", "spark://host:port", "k8s://…", "local[4]", or kNoSpark.
  std::string master;
  /// Spark's own settings.
  std::vector<std::pair<std::string, std::string>> spark;
  /// Tasks in a stage; 0 goes by the size of the data.
  size_t partitions = 0;
  bool one_file = false;
  /// Whether tasks see the files of the driver's machine.
  bool shares_local_files = false;
  /// What each task's sorts and groups may hold.
  size_t memory = 0;
  size_t batch_rows = 0;
};

}  // namespace decant::cluster
