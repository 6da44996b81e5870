#pragma once

#include "sqoop/command_line.h"

namespace decant::sqoop {

/// A job as Sqoop's own metastore holds it.
struct StoredJob {
  std::string tool;
  /// Such as "db.table".
  CommandLine::Values options;
  /// Hadoop's settings, as from -D.
  CommandLine::Values settings;
};

/// ~/.sqoop/metastore.db.script
std::string usual_script_path();

/// The jobs in the script of an HSQLDB metastore, by name. It only reads. Throws "bad_metastore"
/// with the line for anything else.
std::map<std::string, StoredJob> read_hsqldb_script(const std::string& path);

/// Whether the script at the usual path can be read, and has this job.
bool sqoop_has_job(const std::string& name);

/// Throws "unfinished_metastore" if the log beside the script holds changes that the script lacks.
/// Only HSQLDB can tell which of those it would keep.
void refuse_unfinished_log(const std::string& script_path);

}  // namespace decant::sqoop
