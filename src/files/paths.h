#pragma once

#include <string>
#include <string_view>

namespace decant::files {

// These go by the spelling of a path or URL alone.

/// "hdfs://host" for "hdfs://host/a", and nothing for a path.
std::string_view origin_of(std::string_view path);
/// "." for a bare name. A root is its own parent.
std::string parent_of(std::string_view path);
std::string name_of(std::string_view path);
std::string child_of(std::string_view folder, std::string_view name);
/// Without "." and "..", and with single slashes.
std::string normal_spelling(std::string_view path);
/// What follows the last dot of a name, unless that dot begins it.
std::string extension_of(std::string_view name);
/// "a/b.csv" and "_1" give "a/b_1.csv".
std::string with_suffix(std::string_view path, std::string_view suffix);

/// As Kettle shows a whole path: "file:///a/b.csv", and "file:///" for its root.
std::string uri_of(const std::string& path);
std::string root_uri_of(const std::string& path);

}  // namespace decant::files
