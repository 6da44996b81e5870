#pragma once

#include "base/node.h"

namespace decant::server {

/// Keeps the passwords of one file from the page, which sees and sends back "•••1•••" for each.
class Passwords {
 public:
  /// Finds them in connections, in URLs, in SQL, in options that are declared as passwords, and in
  /// values and settings of a command that are named like one. A `${VARIABLE}` is left to be seen.
  Node conceal(Node drawing);
  Node reveal(Node drawing) const;

 private:
  void conceal_in(Node& node, const std::vector<std::string>& password_keys);
  void conceal_in_text(std::string& text);
  void conceal_in_url(std::string& text);
  void conceal_in_command(Node& node);
  void conceal_parts(std::string& text, const std::vector<std::string_view>& parts);
  std::string stand_in(const std::string& password);

  std::vector<std::string> passwords_;
};

}  // namespace decant::server
