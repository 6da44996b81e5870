#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

namespace decant::files::hdfs {

using Properties = std::map<std::string, std::string, std::less<>>;

/// The properties in a file such as core-site.xml, as they are written.
Properties read_site_file(const std::string& path);

/// Hadoop's settings.
class Settings {
 public:
  explicit Settings(Properties properties) : properties_(std::move(properties)) {}
  /// From core-site.xml and hdfs-site.xml in $HADOOP_CONF_DIR or $HADOOP_HOME/etc/hadoop.
  static Settings of_this_machine();
  /// Before any use: `of_this_machine` gives these instead, as a task takes its driver's.
  static void take_over(Properties properties);

  /// With ${other.property} and ${env.NAME} filled in. An empty value is none.
  std::optional<std::string> get(std::string_view name) const;
  const Properties& all() const { return properties_; }

 private:
  Properties properties_;
};

}  // namespace decant::files::hdfs
