#include "sqoop/job_definition.h"

#include "base/secrets.h"
#include "db/credentials.h"
#include "documents/yaml.h"
#include "documents/yaml_outline.h"
#include "sqoop/export.h"
#include "sqoop/import.h"

namespace decant::sqoop {
namespace {

constexpr std::pair<const char*, CommandLine::Values CommandLine::*> kMaps[] = {
    {"flags", &CommandLine::flags}, {"settings", &CommandLine::properties}};

std::string url_of(const CommandLine& line) {
  return db::strip_passwords(line.text("connect")).url;
}

}  // namespace

std::string definition_of(const CommandLine& line) {
  Node root = Node::map();
  root.add(Node::scalar("decant", "1"));
  root.add(Node::scalar("sqoop", line.tool));
  for (const auto& [key, member] : kMaps) {
    if ((line.*member).empty()) continue;
    Node& map = root.add(Node::map(key));
    for (const auto& [name, value] : line.*member) map.add(Node::scalar(name, value));
  }
  if (!line.extras.empty()) {
    Node& list = root.add(Node::list("extras"));
    for (const std::string& word : line.extras) list.add(Node::scalar("", word));
  }
  return write_yaml_text(root);
}

CommandLine read_definition(const std::string& definition, const std::string& name) {
  const YamlOutline yaml("saved job " + name);
  const Node root = read_yaml_text(definition, yaml.file());
  yaml.check_version(root, true);
  yaml.allow_keys(root, {"decant", "sqoop", "flags", "settings", "extras"});
  CommandLine line{.tool = yaml.text(root, "sqoop")};
  for (const auto& [key, member] : kMaps) {
    for (const Node& entry : yaml.entries(root, key)) (line.*member)[entry.name] = yaml.text(entry);
  }
  for (const Node& word : yaml.items(root, "extras")) line.extras.push_back(yaml.text(word));
  for (const auto& [flag, value] : line.flags) {
    if (find_flag(flag, ~0U) == nullptr) {
      throw Error("newer_format", "the job {} has --{}, which this decant does not know", name,
                  flag)
          .help("upgrade decant");
    }
  }
  return line;
}

CommandLine runnable(const CommandLine& line, const Words& overrides) {
  CommandLine whole = CommandLine::parse(line.words()).overridden(overrides);
  if (whole.tool == "job") throw usage_error("a job cannot run the job tool");
  if (whole.tool == "export") check_export(whole);
  if (whole.tool.starts_with("import")) check_import(whole);
  return whole;
}

bool drop_passwords(CommandLine& line) {
  const CommandLine before = line;
  line.flags.erase("password");
  line.flags.erase("hs2-password");
  for (const char* flag : {"connect", "hs2-url"}) {
    if (line.has(flag)) line.flags[flag] = db::strip_passwords(line.text(flag)).url;
  }
  std::erase_if(line.properties, [](const auto& setting) {
    return names_a_secret(setting.first) && !setting.first.starts_with("sqoop.");
  });
  return line.flags != before.flags || line.properties != before.properties;
}

std::string source_of(const CommandLine& line) {
  if (line.tool == "export" && line.has("hcatalog-table")) return line.text("hcatalog-table");
  return line.value("export-dir").value_or(line.value("new-data").value_or(url_of(line)));
}

std::string target_of(const CommandLine& line) {
  if (line.tool == "export") return url_of(line);
  if (line.has("hbase-table")) return line.text("hbase-table");
  if (line.has("hcatalog-table")) return line.text("hcatalog-table");
  if (line.has("hive-import")) return line.value("hive-table").value_or(line.text("table"));
  return line.value("target-dir")
      .value_or(line.value("warehouse-dir").value_or(line.text("table")));
}

}  // namespace decant::sqoop
