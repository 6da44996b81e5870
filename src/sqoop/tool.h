#pragma once

#include <functional>
#include <stop_token>

#include "base/log.h"
#include "sqoop/command_line.h"

namespace decant {
struct Runtime;
}

namespace decant::sqoop {

/// What a tool runs with.
struct Session {
  Runtime& runtime;
  std::stop_token stop;
  /// Standard output and standard error.
  Log::Sink print;
  Log::Sink tell;
  bool verbose = false;

  /// Hadoop's log lines, "26/01/31 02:00:00 INFO tool.ImportTool: text", without secrets. Scripts
  /// look for the name of Sqoop's class, which is the `source`.
  void info(std::string_view source, std::string_view text) const;
  void warn(std::string_view source, std::string_view text) const;
  void error(std::string_view source, std::string_view text) const;
  /// For the rest of decant, in the same form. It leaves errors out: a tool throws those.
  Log log() const;
};

struct Tool {
  std::string_view name;
  std::string_view summary;
  /// Its bit in the table of flags.
  Tools flags = 0;
  /// Begins the line that reports its failure.
  std::string_view failure = "tool.BaseSqoopTool: Failed";
  /// It fails by throwing.
  std::function<void(const CommandLine&, const Session&)> run;
};

/// At the end of a tool's file: `const bool registered = register_tool({...});`
bool register_tool(Tool tool);
/// Throws "usage" for an unknown one, and "unsupported_tool" for one of Sqoop's that decant lacks.
const Tool& find_tool(std::string_view name);

/// Runs the tool that the words name, and returns Sqoop's exit status: 0, or 1 for any failure.
int run_sqoop(const Words& words, Session session);

}  // namespace decant::sqoop
