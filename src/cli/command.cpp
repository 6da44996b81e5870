#include "cli/command.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "base/cancellation.h"
#include "base/version.h"
#include "cli/interrupt.h"
#include "plugins/loading.h"

namespace decant::cli {
namespace {

std::map<std::string_view, Command>& registry() {
  static std::map<std::string_view, Command> all;
  return all;
}

std::string overview() {
  std::string text = "decant moves and reshapes data.\n\nUsage: decant COMMAND [OPTION]...\n\n";
  for (const auto& [name, command] : commands()) {
    text += message("  {:<10}{}\n", name, command.summary);
  }
  return text + "\n`decant COMMAND --help` describes one. `decant init` starts a project.\n";
}

std::string help_of(const Command& command) {
  std::string text = message("{}\n\nUsage: decant {} {}{}\n", command.summary, command.name,
                             command.operands, command.flags.empty() ? "" : " [OPTION]...\n");
  for (const Flag& flag : command.flags) {
    text += message("  {:<29}{}\n", message("{} {}", flag.name, flag.value), flag.help);
  }
  return text;
}

const Command& find_command(const std::string& name) {
  if (const auto found = commands().find(name); found != commands().end()) return found->second;
  std::vector<std::string> names;
  for (const auto& [each, command] : commands()) names.emplace_back(each);
  throw usage_error(message("there is no command \"{}\"", name))
      .help(name.find('.') != std::string::npos ? "to run a file: decant run " + name : "")
      .help(did_you_mean(name, names))
      .help("`decant --help` lists the commands");
}

int dispatch(const std::vector<std::string>& words) {
  const auto asks_for_help = [](std::string_view word) { return word == "--help" || word == "-h"; };
  if (words.empty()) {
    tell(overview());
    return kExitUsage;
  }
  if (words[0] == "--version") {
    print(message("decant {}\n", version()));
    return 0;
  }
  if (asks_for_help(words[0]) || words[0] == "help") {
    print(words.size() > 1 ? help_of(find_command(words[1])) : overview());
    return 0;
  }
  const Command& command = find_command(words[0]);
  const std::vector<std::string> rest(words.begin() + 1, words.end());
  if (command.takes_raw_words) return command.run(Arguments(rest));
  if (std::any_of(rest.begin(), std::ranges::find(rest, "--"), asks_for_help)) {
    print(help_of(command));
    return 0;
  }
  try {
    const Arguments arguments(rest, command.flags);
    const size_t operands = arguments.operands().size();
    if (operands < command.least_operands || operands > command.most_operands) {
      throw usage_error(message("the usage is: decant {} {}", command.name, command.operands));
    }
    return command.run(arguments);
  } catch (Error& error) {
    if (error.code() == "usage") error.help(message("see `decant {} --help`", command.name));
    throw;
  }
}

}  // namespace

Arguments::Arguments(const std::vector<std::string>& words, const std::vector<Flag>& flags) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--") {
      operands_.insert(operands_.end(), word + 1, words.end());
      break;
    }
    if (!word->starts_with('-') || *word == "-") {
      operands_.push_back(*word);
      continue;
    }
    const size_t name_end = word->starts_with("--") ? word->find('=') : 2;
    const std::string name = word->substr(0, name_end);
    const auto flag = std::ranges::find(flags, name, &Flag::name);
    if (flag == flags.end()) {
      std::vector<std::string> names;
      names.reserve(flags.size());
      for (const Flag& each : flags) names.emplace_back(each.name);
      throw usage_error(message("there is no option {}", name)).help(did_you_mean(name, names));
    }
    if (name_end < word->size()) {
      if (flag->value.empty()) throw usage_error(message("{} takes no value", name));
      values_[name].push_back(word->substr(name_end + (name.size() > 2 ? 1 : 0)));
    } else if (flag->value.empty()) {
      values_[name].emplace_back();
    } else if (++word != words.end()) {
      values_[name].push_back(*word);
    } else {
      throw usage_error(message("{} needs its {}", name, flag->value));
    }
  }
}

std::optional<std::string> Arguments::value(std::string_view flag) const {
  return has(flag) ? std::optional(values(flag).back()) : std::nullopt;
}

std::vector<std::string> Arguments::values(std::string_view flag) const {
  const auto found = values_.find(flag);
  return found != values_.end() ? found->second : std::vector<std::string>();
}

std::vector<std::pair<std::string, std::string>> Arguments::assignments(
    std::string_view flag) const {
  std::vector<std::pair<std::string, std::string>> pairs;
  for (const std::string& text : values(flag)) {
    const size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw usage_error(message("{} takes a name, \"=\" and a value", flag));
    }
    pairs.emplace_back(text.substr(0, equals), text.substr(equals + 1));
  }
  return pairs;
}

std::optional<int64_t> Arguments::count(std::string_view flag) const {
  if (!has(flag)) return std::nullopt;
  const auto number = parse_integer(*value(flag));
  if (!number || *number < 1) throw usage_error(message("{} takes a whole number above 0", flag));
  return number;
}

Error usage_error(std::string_view text) { return Error("usage", "{}", text); }

bool register_command(Command command) {
  const std::string_view name = command.name;
  return registry().emplace(name, std::move(command)).second;
}

const std::map<std::string_view, Command>& commands() { return registry(); }

int run_command_line(const std::vector<std::string>& words) {
  try {
    for (const plugins::Plugin& plugin : plugins::load_plugins()) {
      if (plugin.problem) tell(plugin.problem->render() + "\n");
    }
    return dispatch(words);
  } catch (const Cancelled&) {
    return kExitFailed;
  } catch (const std::exception&) {
    const Error error = current_error();
    if (error.code() != "closed_output") tell(error.diagnostic().render() + "\n");
    return error.code() == "usage" ? kExitUsage : kExitFailed;
  }
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return;
  }
  if (errno == EPIPE) throw Error("closed_output", "standard output was closed");
  throw errno_error("cannot write to standard output", errno);
}

void tell(std::string_view text) { write_log(STDERR_FILENO, text); }

}  // namespace decant::cli
