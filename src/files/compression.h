#pragma once

#include "files/byte_source.h"
#include "files/staging.h"

namespace decant::files {

/// Snappy is the stream format of snappy-java, which Kettle uses. Deflate has no header, and Zlib
/// is what Hadoop calls deflate.
enum class Compression { ByName, None, Gzip, Zip, Snappy, HadoopSnappy, Bzip2, Zlib, Deflate };

/// What ByName means for a path: Gzip for ".gz", Zip for ".zip", and otherwise None.
Compression compression_by_name(const std::string& path);

/// Opens a file on any file system. A damaged or cut file throws; so does an archive of several.
std::unique_ptr<ByteSource> open_compressed(const std::string& path, Compression compression);
/// The same for any bytes but a zip archive's. `path` names them in errors.
std::unique_ptr<ByteSource> decompress_from(std::unique_ptr<ByteSource> source,
                                            Compression compression, const std::string& path);

/// `entry` names the file inside a zip archive. Every other kind may be appended to.
std::unique_ptr<ByteSink> compress_into(std::unique_ptr<ByteSink> sink, Compression compression,
                                        const std::string& entry);

}  // namespace decant::files
