#include "cli/copy_job.h"

#include <algorithm>

#include "base/secrets.h"
#include "copy/spec_yaml.h"
#include "db/credentials.h"
#include "documents/kettle_settings.h"
#include "documents/project_file.h"
#include "documents/yaml.h"
#include "documents/yaml_outline.h"

namespace decant::cli {
namespace {

constexpr std::pair<const char*, std::string CopyJob::*> kTexts[] = {
    {"project", &CopyJob::project_file},
    {"source_password_file", &CopyJob::source_password_file},
    {"target_password_file", &CopyJob::target_password_file},
};
constexpr std::pair<const char*, CopyJob::Settings CopyJob::*> kSettings[] = {
    {"variables", &CopyJob::parameters},
    {"connections", &CopyJob::connections},
    {"paths", &CopyJob::paths},
};

bool strip(std::string& url) {
  db::StrippedUrl stripped = db::strip_passwords(url);
  url = std::move(stripped.url);
  return !stripped.passwords.empty();
}

std::string where_to_find(const std::string& what, const std::string& variable,
                          const std::string& flag) {
  return message(
      "The password {} is not saved. Later runs look for it in the file that {} names, in {}, in "
      "PGPASSWORD or MYSQL_PWD, "
      "and in ~/.pgpass or ~/.my.cnf. --save-password saves it.",
      what, flag, variable);
}

}  // namespace

graph::Project CopyJob::project() const {
  graph::Project project = read_kettle_settings();
  if (!project_file.empty()) {
    read_project_file(project_file, project);
    publish_conventions(project);
  }
  for (const auto& [name, value] : parameters) project.set_parameter(name, value);
  for (const auto& [from, to] : paths) project.path_maps.push_back({from, to});
  for (const auto& [name, url] : connections)
    project.connections.insert(project.connections.begin(), {.name = name, .url = url});
  return project;
}

std::string definition_of(const CopyJob& job) {
  Node root = copy::write_spec(job.spec);
  for (const auto& [key, member] : kTexts) {
    if (!(job.*member).empty()) root.add(Node::scalar(key, job.*member));
  }
  for (const auto& [key, member] : kSettings) {
    if ((job.*member).empty()) continue;
    Node& map = root.add(Node::map(key));
    for (const auto& [name, value] : job.*member) map.add(Node::scalar(name, value));
  }
  return write_yaml_text(root);
}

CopyJob read_definition(const std::string& definition, const std::string& name) {
  const YamlOutline yaml("saved job " + name);
  const Node root = read_yaml_text(definition, yaml.file());
  CopyJob job{copy::read_spec(root, yaml.file())};
  std::vector<std::string> keys = {"decant", "copy"};
  for (const auto& [key, member] : kTexts) job.*member = yaml.text(root, keys.emplace_back(key));
  for (const auto& [key, member] : kSettings) {
    for (const Node& entry : yaml.entries(root, keys.emplace_back(key)))
      (job.*member)[entry.name] = yaml.text(entry);
  }
  yaml.allow_keys(root, keys);
  return job;
}

std::vector<std::string> drop_passwords(CopyJob& job) {
  std::vector<std::string> notes;
  if (strip(job.spec.source))
    notes.push_back(
        where_to_find("of the source", "DECANT_SOURCE_PASSWORD", "--source-password-file"));
  if (strip(job.spec.target))
    notes.push_back(
        where_to_find("of the target", "DECANT_TARGET_PASSWORD", "--target-password-file"));
  for (CopyJob::Settings* settings : {&job.connections, &job.parameters}) {
    for (auto& [name, url] : *settings) {
      if (!strip(url)) continue;
      notes.push_back(where_to_find("in " + name,
                                    "DECANT_SOURCE_PASSWORD or DECANT_TARGET_PASSWORD",
                                    "--source-password-file or --target-password-file"));
    }
  }
  return notes;
}

std::vector<std::string> drop_secret_parameters(CopyJob& job,
                                                const std::vector<std::string>& passwords) {
  std::vector<std::string> notes;
  const std::string urls = job.spec.source + " " + job.spec.target;
  std::erase_if(job.parameters, [&](const auto& parameter) {
    const auto& [name, value] = parameter;
    const bool is_secret = names_a_secret(name) ||
                           std::ranges::find(passwords, value) != passwords.end() ||
                           urls.find(":${" + name + "}@") != std::string::npos;
    if (is_secret)
      notes.push_back(message(
          "The value of {} is not saved. Later runs take it from the environment, or from -p.",
          name));
    return is_secret;
  });
  return notes;
}

void drop_starting_over(copy::CopySpec& spec) {
  using copy::Mode;
  const auto has_cursor = [&](const copy::TableSpec& table) {
    return !table.cursor.empty() || !spec.defaults.cursor.empty();
  };
  if (spec.defaults.mode == Mode::Replace &&
      (has_cursor(spec.defaults) || std::ranges::any_of(spec.tables, has_cursor))) {
    // The tables that are copied whole go on being replaced.
    spec.defaults.mode = Mode::Unset;
    if (spec.all && !has_cursor(spec.defaults)) spec.tables.push_back({.name = "*"});
    for (copy::TableSpec& table : spec.tables) {
      if (table.mode == Mode::Unset) table.mode = Mode::Replace;
    }
  }
  for (copy::TableSpec& table : spec.tables) {
    if (table.mode == Mode::Replace && has_cursor(table)) table.mode = Mode::Unset;
  }
}

}  // namespace decant::cli
