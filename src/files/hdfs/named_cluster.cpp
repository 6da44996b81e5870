#include "files/hdfs/named_cluster.h"

#include <pugixml.hpp>

#include "files/hdfs/address.h"
#include "files/local_volume.h"
#include "files/paths.h"

namespace decant::files::hdfs {

std::string url_of_cluster(const Properties& cluster) {
  const auto value = [&](std::string_view name) {
    const auto found = cluster.find(name);
    return found == cluster.end() ? "" : std::string(trim(found->second));
  };
  const auto is_on = [&](std::string_view name) {
    return value(name) == "Y" || value(name) == "true";
  };
  // These two are refused by their scheme, once a step uses them.
  if (is_on("useGateway")) return "knox://gateway";
  if (is_on("mapr")) return "maprfs://";
  if (value("hdfsHost").empty()) return {};
  const std::string scheme = value("storageScheme");
  const std::string user = value("hdfsUsername");
  const std::string port = value("hdfsPort");
  return message("{}://{}{}{}", scheme.empty() ? "hdfs" : scheme, user.empty() ? "" : user + "@",
                 value("hdfsHost"), port.empty() ? "" : ":" + port);
}

Properties cluster_of_url(std::string_view url) {
  const Address address(url);
  const std::string host = host_in(address.authority);
  const size_t port = std::min(host.size() + 1, address.authority.size());
  return {{"storageScheme", address.scheme},
          {"hdfsUsername", address.user},
          {"hdfsHost", host},
          {"hdfsPort", address.authority.substr(port)}};
}

std::optional<Properties> stored_cluster(const std::string& folder, std::string_view name) {
  const std::string clusters = child_of(folder, "metastore/pentaho/NamedCluster");
  if (!local_volume().exists(clusters)) return std::nullopt;
  for (const FileInfo& file : local_volume().list(clusters)) {
    if (file.is_folder || file.name().starts_with('.') || !file.path.ends_with(".xml")) continue;
    pugi::xml_document document;
    if (const auto result = document.load_file(file.path.c_str()); !result) {
      throw Error("bad_xml", "the named cluster is not XML: {}", result.description())
          .at({file.path});
    }
    const pugi::xml_node element = document.document_element();
    if (element.child_value("name") != name) continue;
    Properties cluster;
    for (const pugi::xml_node child : element.child("children").children("child")) {
      cluster[child.child_value("id")] = child.child_value("value");
    }
    return cluster;
  }
  return std::nullopt;
}

}  // namespace decant::files::hdfs
