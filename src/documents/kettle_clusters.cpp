#include "documents/kettle_clusters.h"

#include <algorithm>

#include "files/hdfs/named_cluster.h"
#include "files/json/json_reader.h"
#include "files/memory_source.h"

namespace decant {
namespace {

using files::hdfs::kClusterScheme;
using files::hdfs::Properties;

constexpr std::string_view kGroup =
    R"({"_":"Embedded MetaStore Elements","namespace":"NamedClusters","type":"NamedCluster"})";
constexpr std::string_view kTypeGroup = "METASTORE.NamedClusters";
constexpr std::string_view kType =
    R"({"namespace":"NamedClusters","id":"NamedCluster","name":"NamedCluster",)"
    R"("description":"A NamedCluster","metaStoreName":null})";

Properties parse_cluster(const Node& attribute) {
  const std::string text = attribute.text_at("value");
  files::MemorySource source(text);
  files::JsonReader reader(files::JsonSyntax::Strict);
  reader.start(source);
  Properties cluster;
  const auto children = reader.has_value() ? reader.read_value().member("children") : std::nullopt;
  for (const files::JsonValue child : children.value_or(files::JsonValue::null())) {
    const auto id = child.member("id");
    const auto value = child.member("value");
    if (!id || !value || value->is(files::JsonKind::Null)) continue;
    cluster[std::string(id->text())] = value->text();
  }
  cluster.emplace("name", attribute.text_at("key"));
  return cluster;
}

void add_attribute(Node& root, std::string_view group_name, std::string key, std::string value) {
  if (root.find("attributes") == nullptr) root.add(Node::map("attributes"));
  std::vector<Node>& groups = std::ranges::find(root.children, "attributes", &Node::name)->children;
  const auto has_name = [&](const Node& group) { return group.text_at("name") == group_name; };
  if (std::ranges::none_of(groups, has_name)) {
    groups.emplace_back(Node::map("group")).add_at("name", std::string(group_name));
  } else if (group_name == kTypeGroup) {
    return;
  }
  Node& attribute = std::ranges::find_if(groups, has_name)->add(Node::map("attribute"));
  attribute.add_at("key", std::move(key));
  attribute.add_at("value", std::move(value));
}

}  // namespace

std::vector<graph::Connection> read_kettle_clusters(const Node& root, const std::string& file) {
  std::vector<graph::Connection> clusters;
  const auto add = [&](Properties cluster, const Node& where) {
    const std::string name = message("{}{}", kClusterScheme, cluster["name"]);
    const std::string url = files::hdfs::url_of_cluster(cluster);
    if (url.empty() || std::ranges::count(clusters, name, &graph::Connection::name) > 0) return;
    clusters.push_back({.name = name, .url = url, .location = {file, where.line}});
  };
  for (const Node* group : root.find_all("attributes/group")) {
    if (group->text_at("name").find(R"("type":"NamedCluster")") == std::string::npos) continue;
    for (const Node* attribute : group->find_all("attribute")) {
      try {
        add(parse_cluster(*attribute), *attribute);
      } catch (const Error& error) {
        throw Error("bad_xml", "a named cluster is damaged: {}", error.what())
            .at({file, attribute->line});
      }
    }
  }
  for (const Node* step : root.find_all("step")) {
    Properties cluster;
    for (const Node* child : step->find_all("NamedCluster/child")) {
      cluster[child->text_at("id")] = child->text_at("value");
    }
    add(std::move(cluster), *step);
  }
  return clusters;
}

bool write_kettle_cluster(const graph::Connection& connection, Node& root) {
  if (!connection.name.starts_with(kClusterScheme)) return false;
  const std::string name = connection.name.substr(kClusterScheme.size());
  Properties cluster = files::hdfs::cluster_of_url(connection.url.raw);
  cluster["name"] = name;
  std::vector<std::string> children;
  for (const auto& [id, value] : cluster) {
    children.push_back(
        message(R"({{"children":[],"id":{},"value":{}}})", json_string(id), json_string(value)));
  }
  add_attribute(root, kTypeGroup, "NamedCluster", std::string(kType));
  add_attribute(root, kGroup, name,
                message(R"({{"children":[{0}],"id":{1},"value":null,"name":{1}}})",
                        join(children, ","), json_string(name)));
  return true;
}

}  // namespace decant
