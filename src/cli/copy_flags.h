#pragma once

#include <initializer_list>

#include "cli/copy_job.h"

// The flags that `copy`, `verify` and `saved` share.

namespace decant::cli {

/// What to read and how: tables, columns, keys, and the settings of files.
const std::vector<Flag>& selection_flags();
/// How a copy writes. A saved job's run may override these.
const std::vector<Flag>& loading_flags();
/// The project's flags, password files, memory and the level of the log.
const std::vector<Flag>& surrounding_flags();

inline constexpr Flag kMetastoreFlag{
    "--metastore", "URL", "Where jobs are saved, if not in $DECANT_METASTORE or $DECANT_HOME"};
inline constexpr Flag kReportFlag{"--report", "OUT.json",
                                  "Writes the status, and each table's rows, time and bounds"};

/// The lists one after another, with each name once.
std::vector<Flag> joined(std::initializer_list<std::vector<Flag>> lists);

/// From the operands, a YAML file and the flags, with absolute paths. Throws usage errors.
CopyJob job_from(const Arguments& arguments);

/// Lets those of `loading_flags` and `surrounding_flags` that are given override the job's
/// settings.
void override_job(CopyJob& job, const Arguments& arguments);

/// Each value of a flag, cut at commas.
std::vector<std::string> names_of(const Arguments& arguments, std::string_view flag);

}  // namespace decant::cli
