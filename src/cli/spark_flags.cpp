#include "cli/spark_flags.h"

#include <algorithm>

#include "base/environment.h"
#include "base/secrets.h"
#include "cluster/cluster.h"

namespace decant::cli {
namespace {

void use_master(const std::optional<std::string>& master, Runtime& runtime,
                const Arguments& arguments, bool one_file = false) {
  if (master) {
    cluster::Settings settings = cluster_settings(*master, arguments, runtime);
    settings.one_file |= one_file;
    runtime.spreader = cluster::make_cluster(std::move(settings));
    return;
  }
  for (const Flag& flag : spark_flags()) {
    if (arguments.has(flag.name)) throw usage_error(message("{} needs --spark", flag.name));
  }
}

}  // namespace

const std::vector<Flag>& spark_flags() {
  static const std::vector<Flag> flags = {
      {"--spark", "MASTER", "Runs on Spark: yarn, spark://HOST:PORT, k8s://URL or local[N]"},
      {"--spark-conf", "NAME=VALUE", "Sets one of Spark's properties"},
      {"--partitions", "N", "The tasks in each stage; by default, by the size of the data"},
      {"--local-files", "tasks|driver", "Who reads and writes the paths that are not on HDFS"},
  };
  return flags;
}

cluster::Settings cluster_settings(const std::string& master, const Arguments& arguments,
                                   const Runtime& runtime) {
  const bool is_here =
      master == cluster::kNoSpark || master == "local" || master.starts_with("local[");
  const bool is_standalone = master.starts_with("spark://") || master.starts_with("local-cluster[");
  if (!is_here && !is_standalone && master != "yarn" && !master.starts_with("k8s://")) {
    throw usage_error(message("{} is no Spark master", quoted_value(master)))
        .help("give yarn, spark://HOST:PORT, k8s://URL or local[N]");
  }
  const std::string files =
      arguments.value("--local-files").value_or(is_here || is_standalone ? "tasks" : "driver");
  if (files != "tasks" && files != "driver")
    throw usage_error("--local-files takes tasks or driver");
  cluster::Settings settings{
      .master = master,
      .spark = arguments.assignments("--spark-conf"),
      .partitions = static_cast<size_t>(arguments.count("--partitions").value_or(0)),
      .one_file = arguments.has(kOneFileFlag.name),
      .shares_local_files = files == "tasks",
      .memory = runtime.memory.limit(),
      .batch_rows = runtime.batch_rows};
  if (settings.partitions > Portions::kMost)
    throw usage_error(message("--partitions takes at most {}", with_commas(Portions::kMost)));
  for (const auto& [name, value] : settings.spark) {
    if (names_a_secret(name)) remember_secret(value);
  }
  return settings;
}

void use_cluster(Runtime& runtime, const Arguments& arguments) {
  use_master(arguments.value("--spark"), runtime, arguments);
}

void use_cluster_for_old_tool(Runtime& runtime, const Arguments& arguments) {
  std::optional<std::string> master = arguments.value("--spark");
  if (const std::string named = environment_value("DECANT_SPARK"); !master && !named.empty())
    master = named;
  // The script around the tool expects the files that it always got.
  use_master(master, runtime, arguments, true);
}

Arguments take_spark_flags(std::vector<std::string>& words) {
  std::vector<std::string> taken;
  std::vector<std::string> left;
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index];
    const std::string_view name = std::string_view(word).substr(0, word.find('='));
    if (std::ranges::count(spark_flags(), name, &Flag::name) == 0) {
      left.push_back(word);
      continue;
    }
    taken.push_back(word);
    if (name == word && index + 1 < words.size()) taken.push_back(words[++index]);
  }
  words = std::move(left);
  return {taken, spark_flags()};
}

std::string application_member(const Runtime& runtime) {
  const std::string id = runtime.spreader ? runtime.spreader->application() : "";
  return id.empty() ? "" : message("  \"spark_application\":{},\n", json_string(id));
}

}  // namespace decant::cli
