#include "cli/project_flags.h"

#include <charconv>
#include <cmath>

#include "documents/document.h"
#include "documents/project_file.h"
#include "engine/surroundings.h"

namespace decant::cli {

std::vector<Flag> with_project_flags(std::vector<Flag> own) {
  own.insert(own.begin(),
             {{"-p", "NAME=VALUE", "Sets a parameter or variable"},
              {"--map-path", "FROM=TO", "Replaces the start of paths, such as 'C:\\etl=/srv/etl'"},
              {"--connection", "NAME=URL", "Points a named connection elsewhere"}});
  return own;
}

graph::Project project_of(const std::string& path, const Arguments& arguments) {
  graph::Project project = load_project(path);
  for (const auto& [name, value] : arguments.assignments("-p")) project.set_parameter(name, value);
  for (const auto& [from, to] : arguments.assignments("--map-path")) {
    project.path_maps.push_back({from, to});
  }
  for (const auto& [name, url] : arguments.assignments("--connection")) {
    project.connections.insert(project.connections.begin(), {.name = name, .url = url});
  }
  return project;
}

db::Address address_in(const graph::Project& project, const std::string& connection) {
  const graph::Document none;
  return Surrounded({.project = &project,
                     .document = &none,
                     .variables = project.variables.over_environment()})
      .address(connection);
}

std::string output_path(const Arguments& arguments, std::string_view flag) {
  std::string path = *arguments.value(flag);
  const std::string lower = to_lower(path);
  if (lower.ends_with(".ktr") || lower.ends_with(".kjb") || syntax_of(path) == Syntax::Yaml) {
    throw usage_error(message("{} writes JSON, which would replace {}", flag, path));
  }
  return path;
}

size_t parse_size(std::string_view text) {
  double number = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  const std::string unit = to_lower(trim(text.substr(end - text.data())));
  const size_t power = unit.empty() ? 0 : std::string_view("bkmgt").find(unit[0]);
  const bool is_unit = power != std::string_view::npos &&
                       (unit.size() < 2 || unit.substr(1) == "b" || unit.substr(1) == "ib");
  const double bytes = is_unit ? number * std::pow(1024, power) : 0;
  if (!(bytes >= 1 && bytes < 1e18)) {
    throw usage_error(message("{} is not a size such as 512M or 2G", quoted_value(text)));
  }
  return static_cast<size_t>(bytes);
}

LogLevel log_level_of(const Arguments& arguments) {
  const auto level = parse_log_level(arguments.value(kLevelFlag.name).value_or("Basic"));
  if (!level) throw usage_error(message("--level takes {}", kLevelFlag.help));
  return *level;
}

std::unique_ptr<Runtime> make_runtime(graph::Project project,
                                      const std::optional<std::string>& memory) {
  auto runtime = std::make_unique<Runtime>(std::move(project), parse_size(memory.value_or("512M")));
  const char* batch_rows = std::getenv("DECANT_BATCH_ROWS");
  if (const auto rows = parse_integer(batch_rows != nullptr ? batch_rows : ""); rows && *rows > 0) {
    runtime->batch_rows = *rows;
  }
  return runtime;
}

}  // namespace decant::cli
