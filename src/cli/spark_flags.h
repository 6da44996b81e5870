#pragma once

#include "cli/command.h"
#include "cluster/settings.h"
#include "engine/run.h"

namespace decant::cli {

/// --spark and those that go with it.
const std::vector<Flag>& spark_flags();
inline constexpr Flag kOneFileFlag{
    "--one-file", "", "With --spark, each file output is one file, not a folder of parts"};

/// For a master that those flags or the caller name.
cluster::Settings cluster_settings(const std::string& master, const Arguments& arguments,
                                   const Runtime& runtime);

/// Gives the runtime the cluster that the flags name, if they name one. For the old tools, whose
/// command lines must stay as they are, $DECANT_SPARK may name it too.
void use_cluster(Runtime& runtime, const Arguments& arguments);
void use_cluster_for_old_tool(Runtime& runtime, const Arguments& arguments);

/// Takes the flags, with their values, out of an old tool's words.
Arguments take_spark_flags(std::vector<std::string>& words);

/// A line for a JSON report, with its comma, or nothing where Spark did not start.
std::string application_member(const Runtime& runtime);

}  // namespace decant::cli
