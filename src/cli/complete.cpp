#include <algorithm>

#include "cli/command.h"

namespace decant::cli {
namespace {

/// The words of a synopsis that are typed as they stand: "list" and "show" of "list | show NAME".
std::vector<std::string> literal_words(std::string_view synopsis) {
  std::vector<std::string> words = split(replace_all(synopsis, "|", " "), " ");
  std::erase_if(words, [](const std::string& word) {
    return word.empty() || word.starts_with('-') ||
           word.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") != std::string::npos;
  });
  return words;
}

/// What may come after the words, where the user has begun to type `begun`.
std::vector<std::string> choices(const std::vector<std::string>& words, std::string_view begun) {
  std::vector<std::string> found;
  if (words.empty() || (words.size() == 1 && words.front() == "help")) {
    if (begun.starts_with('-')) return {"--help", "--version"};
    for (const auto& [name, command] : commands()) found.emplace_back(name);
    return found;
  }
  const auto named = commands().find(words.front());
  if (named == commands().end() || named->second.takes_raw_words) return {};
  const Command& command = named->second;
  const auto before = std::ranges::find(command.flags, words.back(), &Flag::name);
  if (before != command.flags.end() && !before->value.empty()) return literal_words(before->value);
  if (!begun.starts_with('-')) return words.size() == 1 ? literal_words(command.operands) : found;
  for (const Flag& flag : command.flags) found.emplace_back(flag.name);
  found.emplace_back("--help");
  return found;
}

int complete(const Arguments& arguments) {
  std::vector<std::string> words = arguments.operands();
  const std::string begun = words.back();
  words.pop_back();
  for (const std::string& choice : choices(words, begun)) {
    if (choice.starts_with(begun)) print(choice + "\n");
  }
  return 0;
}

const bool registered = register_command({
    .name = "complete",
    .operands = "-- WORD...",
    .summary = "Lists what the last word may become, for a shell's Tab key",
    .least_operands = 1,
    .most_operands = kAnyNumber,
    .run = complete,
});

}  // namespace
}  // namespace decant::cli
