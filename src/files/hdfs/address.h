#pragma once

#include <string>
#include <vector>

#include "files/hdfs/settings.h"

namespace decant::files::hdfs {

/// The parts of "hdfs://user@host:8020/path". As in Hadoop, a "%" in the path is just that.
struct Address {
  std::string scheme;
  std::string user;
  /// A host and port, or a name service. Empty for that of fs.defaultFS.
  std::string authority;
  /// From the root, without ".", ".." or a final slash.
  std::string path;

  /// A password is dropped: HDFS has none, though Kettle's files may hold one.
  explicit Address(std::string_view url);
  /// All but the path.
  std::string origin() const;
};

/// Where a file system's WebHDFS is.
struct Cluster {
  /// The authority, with fs.defaultFS filled in.
  std::string name;
  /// Such as "http://host:9870". At most one of them is active.
  std::vector<std::string> name_nodes;
  /// No setting gave the port.
  bool port_is_assumed = false;
  /// Who to act as where there is no Kerberos.
  std::string user;
};

/// $HADOOP_USER_NAME, or else who runs this process.
std::string default_user();
Cluster locate(const Address& address, const Settings& settings);

/// "host" for "host:8020".
std::string host_in(std::string_view authority);
/// Whether they are one name, or names of one address.
bool is_same_host(const std::string& one, const std::string& other);

}  // namespace decant::files::hdfs
