#pragma once

#include "db/address.h"
#include "sdk/scope.h"

namespace decant {

/// All that a Kettle step or a Sqoop command says of where HBase is. Any of it may be empty.
struct HBaseCluster {
  /// A connection's name, or a URL.
  Text connection;
  /// Of one of Kettle's named clusters.
  std::string name;
  /// "host:port,host:port"
  std::string zookeeper;
  /// The path of an hbase-site.xml.
  std::string site_file;
};

/// Where its Thrift2 gateway is, which those tools never needed to know. The first of: the
/// connection; a project's hbase:// connection with the cluster's name; one named "hbase"; the
/// variable DECANT_HBASE; ZooKeeper's first host. Connects to nothing. Throws "no_gateway".
db::Address hbase_gateway(const HBaseCluster& cluster, const Scope& scope);

}  // namespace decant
