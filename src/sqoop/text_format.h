#pragma once

#include "sqoop/command_line.h"

namespace decant::sqoop {

/// How records are laid out in Sqoop's text files.
struct TextFormat {
  char field = ',';
  char record = '\n';
  /// 0 for none.
  char enclose = 0;
  char escape = 0;
  bool always_enclose = false;
  /// For NULL in a column that Java holds as a String, and in any other.
  std::string null_string = "null";
  std::string null_non_string = "null";

  /// That of the files which are written.
  static TextFormat for_output(const CommandLine& line);
  /// That of the files which are read: the --input- flags, and where one is missing the output's.
  static TextFormat for_input(const CommandLine& line);

  bool operator==(const TextFormat&) const = default;
};

}  // namespace decant::sqoop
