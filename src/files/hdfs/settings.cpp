#include "files/hdfs/settings.h"

#include <cstdlib>
#include <pugixml.hpp>

#include "base/file_text.h"
#include "files/local_volume.h"

namespace decant::files::hdfs {
namespace {

/// As in Hadoop.
constexpr int kMostSubstitutions = 20;

std::optional<Properties>& taken_over() {
  static std::optional<Properties> properties;
  return properties;
}

}  // namespace

Properties read_site_file(const std::string& path) {
  const std::string text = read_whole_file(path);
  pugi::xml_document document;
  if (const auto result = document.load_buffer(text.data(), text.size()); !result)
    throw Error("bad_xml", "the settings are not XML: {}", result.description()).at({path});
  Properties settings;
  for (const pugi::xml_node property : document.document_element().children("property"))
    settings[std::string(trim(property.child_value("name")))] = trim(property.child_value("value"));
  return settings;
}

void Settings::take_over(Properties properties) { taken_over() = std::move(properties); }

Settings Settings::of_this_machine() {
  if (taken_over()) return Settings(*taken_over());
  const char* named = std::getenv("HADOOP_CONF_DIR");
  const char* home = std::getenv("HADOOP_HOME");
  Properties properties;
  if (named == nullptr && home == nullptr) return Settings(properties);
  const std::string folder = named != nullptr ? named : message("{}/etc/hadoop", home);
  for (const char* name : {"hdfs-site.xml", "core-site.xml"}) {
    const std::string path = message("{}/{}", folder, name);
    if (local_volume().info(path)) properties.merge(read_site_file(path));
  }
  return Settings(std::move(properties));
}

std::optional<std::string> Settings::get(std::string_view name) const {
  const auto found = properties_.find(name);
  if (found == properties_.end() || found->second.empty()) return std::nullopt;
  std::string value = found->second;
  for (int round = 0; round < kMostSubstitutions; ++round) {
    const size_t start = value.find("${");
    const size_t end = value.find('}', start);
    if (end == std::string::npos) break;
    const std::string other = value.substr(start + 2, end - start - 2);
    const char* text = other.starts_with("env.") ? std::getenv(other.substr(4).c_str()) : nullptr;
    if (properties_.contains(other)) text = properties_.at(other).c_str();
    if (text == nullptr) break;
    value.replace(start, end + 1 - start, text);
  }
  return value;
}

}  // namespace decant::files::hdfs
