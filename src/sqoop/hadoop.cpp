#include "sqoop/hadoop.h"

#include <cstdlib>
#include <filesystem>
#include <pugixml.hpp>

#include "base/file_text.h"

namespace decant::sqoop {
namespace {

CommandLine::Values site_settings(const char* folder_variable, const char* home_variable,
                                  std::string_view below_home, std::string_view name) {
  const char* folder = std::getenv(folder_variable);
  const char* home = std::getenv(home_variable);
  if (folder == nullptr && home == nullptr) return {};
  const std::string path = folder != nullptr ? message("{}/{}", folder, name)
                                             : message("{}/{}/{}", home, below_home, name);
  return std::filesystem::exists(path) ? read_hadoop_settings(path) : CommandLine::Values();
}

/// Empty for none.
std::string scheme_of(std::string_view path) {
  const size_t colon = path.find(":/");
  return colon < path.find('/') ? to_lower(path.substr(0, colon)) : "";
}

}  // namespace

CommandLine::Values read_hadoop_settings(const std::string& path) {
  const std::string text = read_whole_file(path);
  pugi::xml_document document;
  if (const auto result = document.load_buffer(text.data(), text.size()); !result)
    throw Error("bad_xml", "the settings are not XML: {}", result.description()).at({path});
  CommandLine::Values settings;
  for (const pugi::xml_node property : document.document_element().children("property"))
    settings[std::string(trim(property.child_value("name")))] = trim(property.child_value("value"));
  return settings;
}

std::optional<std::string> setting(const CommandLine& line, std::string_view name) {
  CommandLine::Values all = line.properties;
  all.merge(site_settings("SQOOP_CONF_DIR", "SQOOP_HOME", "conf", "sqoop-site.xml"));
  all.merge(site_settings("HADOOP_CONF_DIR", "HADOOP_HOME", "etc/hadoop", "core-site.xml"));
  const auto found = all.find(name);
  return found != all.end() ? std::optional(found->second) : std::nullopt;
}

bool is_set(const CommandLine& line, std::string_view name, bool otherwise) {
  const std::optional<std::string> value = setting(line, name);
  return value ? equals_ignoring_case(trim(*value), "true") : otherwise;
}

std::string resolve_path(const std::string& written, const CommandLine& line,
                         const graph::Project& project) {
  const std::string home =
      setting(line, "fs.defaultFS").value_or(setting(line, "fs.default.name").value_or(""));
  const std::string mapped = project.local_path(written);
  const std::string scheme =
      scheme_of(mapped != written || !scheme_of(written).empty() ? mapped : home);
  if (!scheme.empty() && scheme != "file") {
    throw Error("unsupported_scheme", "{} is on {}, which decant does not reach", written, scheme)
        .note(scheme_of(written).empty() ? "fs.defaultFS is " + home : "only local paths work")
        .help("for a local folder, write file:///PATH or give -fs file:///");
  }
  std::string path = std::filesystem::absolute(mapped).lexically_normal();
  if (path.size() > 1 && path.ends_with('/')) path.pop_back();
  return path;
}

}  // namespace decant::sqoop
