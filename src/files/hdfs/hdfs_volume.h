#pragma once

#include "files/volume.h"

namespace decant::files::hdfs {

/// The cluster of an hdfs://, webhdfs:// or swebhdfs:// address. It touches nothing.
const Volume& volume_at(std::string_view url);

/// "hdfs://host:8020/user/NAME" for "hdfs://host:8020". It asks the NameNode.
std::string home_folder(const std::string& url);

}  // namespace decant::files::hdfs
