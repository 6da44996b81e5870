#pragma once

#include "graph/project.h"
#include "sqoop/command_line.h"

// What Sqoop takes from Hadoop: settings, and the meaning of a path.

namespace decant::sqoop {

/// From the command line, or else sqoop-site.xml in $SQOOP_CONF_DIR or $SQOOP_HOME/conf, or else
/// core-site.xml in $HADOOP_CONF_DIR or $HADOOP_HOME/etc/hadoop.
std::optional<std::string> setting(const CommandLine& line, std::string_view name);
bool is_set(const CommandLine& line, std::string_view name, bool otherwise = false);

/// The absolute path or HDFS address, without a final slash. One without a scheme follows
/// `fs.defaultFS`, and is local without that. Throws "unsupported_scheme" for any other file
/// system.
std::string resolve_path(const std::string& written, const CommandLine& line,
                         const graph::Project& project);

}  // namespace decant::sqoop
