#include "sdk/hbase_gateway.h"

#include "files/hdfs/settings.h"
#include "files/walk.h"
#include "graph/project.h"

namespace decant {
namespace {

/// Empty if the user has not said.
Text chosen_connection(const HBaseCluster& cluster, const Scope& scope) {
  if (!cluster.connection.empty()) return cluster.connection;
  const Variables variables = scope.variables().over_environment();
  for (const std::string& name : {cluster.name, std::string("hbase")}) {
    for (const graph::Connection& connection : scope.project().connections) {
      if (equals_ignoring_case(connection.name, name) &&
          to_lower(variables.resolve(connection.url)).starts_with("hbase:"))
        return connection.name;
    }
  }
  return variables.get("DECANT_HBASE").value_or("");
}

files::hdfs::Properties site_settings(const HBaseCluster& cluster, const Scope& scope) {
  const Variables variables = scope.variables().over_environment();
  for (const std::string& path :
       {cluster.site_file, variables.resolve("${HBASE_CONF_DIR}/hbase-site.xml"),
        variables.resolve("${HBASE_HOME}/conf/hbase-site.xml")}) {
    if (path.empty()) continue;
    const std::string local = scope.local_path(path);
    if (files::find_info(local)) return files::hdfs::read_site_file(local);
  }
  return {};
}

std::string guessed_url(const HBaseCluster& cluster, const Scope& scope) {
  files::hdfs::Properties site = site_settings(cluster, scope);
  const std::string& hosts =
      cluster.zookeeper.empty() ? site["hbase.zookeeper.quorum"] : cluster.zookeeper;
  const std::string_view host = trim(std::string_view(hosts).substr(0, hosts.find_first_of(",:")));
  if (host.empty()) {
    throw Error("no_gateway", "nothing says where HBase's Thrift2 gateway is")
        .help(
            "set DECANT_HBASE=hbase://HOST:9090, or give that URL to a connection named hbase, in "
            "decant.yaml or by --connection");
  }
  const auto is_on = [&](const std::string& name) {
    return equals_ignoring_case(site["hbase.regionserver.thrift." + name], "true");
  };
  return message("hbase://{}:{}?transport={}", host, site["hbase.regionserver.thrift.port"],
                 is_on("http")     ? "http"
                 : is_on("framed") ? "framed"
                                   : "buffered");
}

}  // namespace

db::Address hbase_gateway(const HBaseCluster& cluster, const Scope& scope) {
  const Text chosen = chosen_connection(cluster, scope);
  db::Address address = scope.address(chosen.empty() ? guessed_url(cluster, scope) : chosen);
  if (address.driver != db::Driver::HBase) {
    throw Error("no_gateway", "{} is not HBase", address.display())
        .help("its address looks like hbase://HOST:9090");
  }
  return address;
}

}  // namespace decant
