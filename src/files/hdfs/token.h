#pragma once

#include "files/hdfs/address.h"

namespace decant::files::hdfs {

/// The delegation token for a cluster, as WebHDFS takes it: from $HADOOP_TOKEN, or else one that
/// was issued for it in the file $HADOOP_TOKEN_FILE_LOCATION. Empty for none.
std::string delegation_token(const Cluster& cluster);

}  // namespace decant::files::hdfs
