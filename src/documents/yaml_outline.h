#pragma once

#include <initializer_list>
#include <span>

#include "base/diagnostic.h"
#include "base/node.h"
#include "graph/connection.h"

namespace decant {

/// Checks the shape of the parts of a YAML file that are not a step's options.
/// Each call throws "bad_yaml" with the file and line.
class YamlOutline {
 public:
  explicit YamlOutline(std::string file) : file_(std::move(file)) {}

  const std::string& file() const { return file_; }
  Error error(const Node& where, std::string_view text) const;

  /// Refuses anything but a map with only these keys.
  void allow_keys(const Node& map, const std::vector<std::string>& keys) const;
  /// Refuses a version of the format that is missing where it is `required`, or too new.
  void check_version(const Node& root, bool required) const;
  /// Empty when the key is absent, like the rest.
  std::string text(const Node& map, std::string_view key) const;
  std::string text(const Node& value) const;
  bool flag(const Node& map, std::string_view key) const;
  int number(const Node& value) const;
  std::span<const Node> entries(const Node& map, std::string_view key) const;
  /// A single value counts as a list of one.
  std::span<const Node> items(const Node& map, std::string_view key) const;

 private:
  std::string file_;
};

/// The keys of a connection beside `type`, `access` and `attributes`.
inline constexpr std::pair<const char*, Text graph::Connection::*> kConnectionKeys[] = {
    {"url", &graph::Connection::url},
    {"server", &graph::Connection::server},
    {"port", &graph::Connection::port},
    {"database", &graph::Connection::database},
    {"user", &graph::Connection::user},
    {"password", &graph::Connection::password},
    {"server_name", &graph::Connection::server_name},
};

}  // namespace decant
