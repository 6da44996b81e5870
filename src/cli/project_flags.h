#pragma once

#include "cli/command.h"
#include "engine/run.h"

namespace decant::cli {

/// -p, --map-path and --connection, followed by a command's own flags.
std::vector<Flag> with_project_flags(std::vector<Flag> own);

/// The project around a file or folder, with those flags applied.
graph::Project project_of(const std::string& path, const Arguments& arguments);

/// Where a URL, or the name of one of the project's connections, leads.
db::Address address_in(const graph::Project& project, const std::string& connection);

inline constexpr Flag kMemoryFlag{"--memory", "SIZE",
                                  "What sorts and groups may hold before they spill (512M)"};
inline constexpr Flag kLevelFlag{"--level", "LEVEL",
                                 "Nothing, Error, Minimal, Basic, Detailed, Debug or Rowlevel"};

/// The file that a flag names for JSON. Refuses a slip such as `--report load.ktr`.
std::string output_path(const Arguments& arguments, std::string_view flag);

/// Takes "64K", "512M", "2GB" and plain bytes.
size_t parse_size(std::string_view text);

/// Basic, unless kLevelFlag is given.
LogLevel log_level_of(const Arguments& arguments);

/// With the budget of kMemoryFlag, and the batch size of $DECANT_BATCH_ROWS.
std::unique_ptr<Runtime> make_runtime(graph::Project project,
                                      const std::optional<std::string>& memory);

}  // namespace decant::cli
