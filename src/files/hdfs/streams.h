#pragma once

#include "files/hdfs/client.h"

namespace decant::files::hdfs {

/// At most `length` bytes of a file. When a DataNode fails it goes on from where it was, at
/// another, unless the file has been replaced.
std::unique_ptr<ByteSource> download(Client& client, const std::string& path, int64_t offset,
                                     int64_t length, Blame blame);

/// Streams the bytes of a CREATE or an APPEND. It can start again only within the first megabyte.
/// The server keeps what it got of a sink that is abandoned.
std::unique_ptr<ByteSink> upload(Client& client, Call call, Blame blame);

}  // namespace decant::files::hdfs
