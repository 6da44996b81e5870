#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/variables.h"

namespace decant::script {

/// A program to run. No shell reads its words.
struct Command {
  /// The program, which is looked for in PATH unless it has a slash, and then its arguments.
  std::vector<std::string> words;
  /// Empty for decant's own working folder.
  std::string folder;
  /// Laid over decant's own environment.
  Variables::Map environment;
};

/// Gets what a program writes, in pieces of any size.
using Listener = std::function<void(std::string_view)>;

/// Runs a program with an empty input and no other open file, and returns its exit status: 128 and
/// the signal's number if one killed it. Throws "cannot_start". A stop, or a listener that throws,
/// ends the program and all that it started.
int run_process(const Command& command, const Listener& output, const Listener& errors,
                const std::stop_token& stop);

struct Finished {
  int status = 0;
  std::string output;
  std::string errors;
};

/// Keeps what the program writes. Throws "output_too_long" past 64 MB of either kind.
Finished capture_process(const Command& command, const std::stop_token& stop);

/// Cuts a command at blanks, as Java's `Runtime.exec` does. It knows no quotes.
std::vector<std::string> command_words(std::string_view line);

}  // namespace decant::script
