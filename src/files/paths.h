#pragma once

#include <string>
#include <string_view>

namespace decant::files {

// These go by the spelling of a path or URL alone.

/// "." for a bare name.
std::string parent_of(std::string_view path);
std::string name_of(std::string_view path);
std::string child_of(std::string_view folder, std::string_view name);
/// What follows the last dot of a name, unless that dot begins it.
std::string extension_of(std::string_view name);
/// "a/b.csv" and "_1" give "a/b_1.csv".
std::string with_suffix(std::string_view path, std::string_view suffix);

/// As Kettle shows a whole path: "file:///a/b.csv", and "file:///" for its root.
std::string uri_of(const std::string& path);
std::string root_uri_of(const std::string& path);

}  // namespace decant::files
