#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"

namespace decant::cli {

constexpr int kExitFailed = 1;
constexpr int kExitUsage = 2;

struct Flag {
  std::string_view name;   ///< "--report", or "-p".
  std::string_view value;  ///< What its value is called in the help; empty for a switch.
  std::string_view help;
};

/// A command's words, sorted into flags and operands.
class Arguments {
 public:
  /// Takes `--flag value` and `--flag=value`. Throws a usage error for a flag that is not listed.
  Arguments(const std::vector<std::string>& words, const std::vector<Flag>& flags);
  /// Takes every word for an operand.
  explicit Arguments(std::vector<std::string> words) : operands_(std::move(words)) {}

  const std::vector<std::string>& operands() const { return operands_; }
  bool has(std::string_view flag) const { return values_.contains(flag); }
  /// The last one given.
  std::optional<std::string> value(std::string_view flag) const;
  std::vector<std::string> values(std::string_view flag) const;
  /// Each value of the flag, cut at its first "=".
  std::vector<std::pair<std::string, std::string>> assignments(std::string_view flag) const;
  /// At least 1.
  std::optional<int64_t> count(std::string_view flag) const;

 private:
  std::vector<std::string> operands_;
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

struct Command {
  std::string_view name;
  std::string_view operands;  ///< For the help: "FILE [ARGUMENT]...".
  std::string_view summary;
  size_t least_operands = 0;
  size_t most_operands = 0;
  std::vector<Flag> flags;
  /// It has a syntax of its own, and gets every word as an operand.
  bool takes_raw_words = false;
  /// Returns the exit status. An Error that it throws gives 1, and a usage error 2.
  std::function<int(const Arguments&)> run;
};

constexpr size_t kAnyNumber = static_cast<size_t>(-1);

Error usage_error(std::string_view text);

/// At the end of a command's file: `const bool registered = register_command({...});`
bool register_command(Command command);
/// All of them, by name.
const std::map<std::string_view, Command>& commands();

/// Runs the command that the words name, and returns the exit status.
int run_command_line(const std::vector<std::string>& words);

/// Writes data to standard output. Throws when that fails, as on a full disk.
void print(std::string_view text);
/// Writes to standard error.
void tell(std::string_view text);

}  // namespace decant::cli
