#include "documents/project_file.h"

#include <filesystem>

#include "documents/kettle_settings.h"
#include "documents/yaml.h"
#include "documents/yaml_document.h"
#include "documents/yaml_outline.h"
#include "values/calendar.h"

namespace decant {

namespace fs = std::filesystem;

std::string find_project_file(const std::string& folder) {
  for (fs::path place = fs::absolute(folder.empty() ? "." : folder).lexically_normal();;
       place = place.parent_path()) {
    std::error_code unreadable;
    if (fs::is_regular_file(place / "decant.yaml", unreadable)) return place / "decant.yaml";
    if (place == place.parent_path()) return {};
  }
}

void read_project_file(const std::string& path, graph::Project& project) {
  const Node root = read_yaml_file(path);
  const YamlOutline yaml(path);
  yaml.allow_keys(root, {"decant", "variables", "paths", "connections", "repository", "charset",
                         "locale", "zone", "line_end"});
  yaml.check_version(root, false);
  const auto resolved = [&](const std::string& text) {
    return project.variables.over_environment().resolve(text);
  };
  const auto beside = [&](const std::string& text) {
    std::string place = resolved(text);
    if (place.find("://") != std::string::npos) return place;
    return (fs::path(path).parent_path() / place).lexically_normal().string();
  };
  for (const Node& entry : yaml.entries(root, "variables")) {
    project.set_parameter(entry.name, resolved(yaml.text(entry)));
  }
  for (const Node& entry : yaml.entries(root, "paths")) {
    project.path_maps.push_back({entry.name, beside(yaml.text(entry))});
  }
  for (const Node& entry : yaml.entries(root, "connections")) {
    project.connections.push_back(read_yaml_connection(entry, path));
  }
  if (const Node* value = root.find("repository")) project.repository = beside(yaml.text(*value));
  if (const Node* value = root.find("charset")) project.charset = yaml.text(*value);
  if (const Node* value = root.find("locale")) project.locale = yaml.text(*value);
  if (const Node* value = root.find("zone")) {
    try {
      project.zone = Zone(yaml.text(*value)).name();
    } catch (Error& error) {
      error.at({path, value->line});
      throw;
    }
  }
  if (const Node* value = root.find("line_end")) {
    const std::string word = to_lower(yaml.text(*value));
    if (word != "lf" && word != "crlf") throw yaml.error(*value, "\"line_end\" takes lf or crlf");
    project.line_end = word == "lf" ? "\n" : "\r\n";
  }
}

graph::Project load_project(const std::string& path) {
  graph::Project project = read_kettle_settings();
  std::string file = find_project_file(path);
  if (file.empty()) file = find_project_file(".");
  if (!file.empty()) {
    read_project_file(file, project);
    publish_conventions(project);
  }
  return project;
}

}  // namespace decant
