#pragma once

#include "sqoop/command_line.h"

namespace decant::sqoop {

/// The kind of saved job whose definition is a Sqoop command line. Its last value is the line's
/// --last-value.
constexpr std::string_view kSqoopKind = "sqoop";

/// As YAML.
std::string definition_of(const CommandLine& line);
/// It may hold flags that are refused; `runnable` throws for those. `name` is for errors.
CommandLine read_definition(const std::string& definition, const std::string& name);

/// The line, once the parser and its tool have found nothing to refuse, with more flags laid over
/// it. It connects to nothing.
CommandLine runnable(const CommandLine& line, const Words& overrides = {});

/// Takes them out of the flags, the URL and the settings, and returns whether there were any.
bool drop_passwords(CommandLine& line);

/// Where its rows come from and go to, without passwords.
std::string source_of(const CommandLine& line);
std::string target_of(const CommandLine& line);

}  // namespace decant::sqoop
