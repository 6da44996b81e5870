#pragma once

#include "files/volume.h"

namespace decant::files::hdfs {

/// The cluster of an hdfs://, webhdfs:// or swebhdfs:// address. It touches nothing.
const Volume& volume_at(std::string_view url);

/// Whether two addresses lead to one file that is there, however they name its cluster and user.
bool leads_to_one_file(const std::string& one, const std::string& other);

/// "hdfs://host:8020/user/NAME" for "hdfs://host:8020". It asks the NameNode.
std::string home_folder(const std::string& url);

}  // namespace decant::files::hdfs
