#include "server/editing/command_passwords.h"

#include <algorithm>

#include "base/secrets.h"
#include "base/text.h"

namespace decant::server {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr std::string_view kBreaks = " \t\r\n'\";&|()";

struct ShortFlag {
  /// What the program's name starts with.
  std::string_view program;
  std::string_view flag;
  /// What stands between a user and the password, where the value has both.
  char divider = 0;
  /// MySQL's clients take the word after a bare -p for a database.
  bool only_attached = false;
};

constexpr ShortFlag kShortFlags[] = {{"mysql", "-p", 0, true}, {"mariadb", "-p", 0, true},
                                     {"sshpass", "-p"},        {"beeline", "-p"},
                                     {"mongo", "-p"},          {"7z", "-p", 0, true},
                                     {"sqlcmd", "-P"},         {"bcp", "-P"},
                                     {"isql", "-P"},           {"zip", "-P"},
                                     {"unzip", "-P"},          {"redis-cli", "-a"},
                                     {"curl", "-u", ':'},      {"curl", "--user", ':'},
                                     {"lftp", "-u", ','}};

/// These take user/password@service.
constexpr std::string_view kOracleClients[] = {"sqlplus", "sqlldr", "expdp", "impdp", "rman"};

/// Of a word in a command, which may be in quotes.
std::string_view first_value(std::string_view text) {
  if (!text.starts_with('"') && !text.starts_with('\'')) {
    return text.substr(0, text.find_first_of(kBreaks));
  }
  return text.substr(1, text.find(text.front(), 1) - 1);
}

std::string_view next_value(std::string_view rest) {
  const std::string_view value =
      rest.substr(std::min(rest.find_first_not_of(" \t\\\r\n"), rest.size()));
  const std::string_view gap = rest.substr(0, rest.size() - value.size());
  const bool ends_line = gap.find('\n') != kNowhere && gap.find('\\') == kNowhere;
  return ends_line || value.starts_with('-') ? std::string_view() : first_value(value);
}

std::string_view after_short_flag(const ShortFlag& known, std::string_view from_flag) {
  const std::string_view rest = from_flag.substr(known.flag.size());
  std::string_view value = known.flag.starts_with("--") ? std::string_view() : first_value(rest);
  if (value.empty() && !known.only_attached && rest.starts_with(' ')) value = next_value(rest);
  if (known.divider == 0) return value;
  const size_t divider = value.find(known.divider);
  return divider == kNowhere ? std::string_view() : value.substr(divider + 1);
}

/// `from_word` is the script from the word on.
std::string_view password_at(std::string_view word, std::string_view from_word,
                             std::string_view program) {
  for (size_t at = word.find('='); at != kNowhere; at = word.find('=', at + 1)) {
    const size_t name = at == 0 ? 0 : word.find_last_of("?=/", at - 1) + 1;
    if (names_a_secret(word.substr(name, at - name))) return first_value(from_word.substr(at + 1));
  }
  if (is_password_flag(word)) return next_value(from_word.substr(word.size()));
  for (const ShortFlag& known : kShortFlags) {
    if (program == known.program && word.starts_with(known.flag)) {
      return after_short_flag(known, from_word);
    }
  }
  const size_t slash = word.find('/');
  const bool logs_in = std::ranges::count(kOracleClients, program) > 0 && slash != kNowhere &&
                       slash == word.rfind('/', word.find('@')) && word.find_first_of("/@.") > 0;
  return logs_in ? word.substr(slash + 1, word.find('@', slash) - slash - 1) : std::string_view();
}

/// Its name in the two tables above, or nothing.
std::string_view known_program(std::string_view word) {
  word.remove_prefix(word.rfind('/') + 1);
  for (const ShortFlag& known : kShortFlags) {
    if (word.starts_with(known.program)) return known.program;
  }
  return std::ranges::count(kOracleClients, word) > 0 ? word : std::string_view();
}

}  // namespace

bool is_password_flag(std::string_view word) {
  const std::string name = replace_all(to_lower(word), "-", "_");
  if (!word.starts_with('-') || word.find_first_of("= \t\n") != kNowhere) return false;
  const bool names_its_place = name.ends_with("file") || name.ends_with("alias") ||
                               name.ends_with("stdin") || name.ends_with("_no_password");
  return names_a_secret(name) && !names_its_place;
}

std::vector<std::string_view> passwords_in_command(std::string_view script) {
  std::vector<std::string_view> found;
  std::string_view program;
  for (size_t at = 0; at < script.size();) {
    const std::string_view rest = script.substr(at);
    const std::string_view word = rest.substr(0, rest.find_first_of(kBreaks));
    if (word.empty()) {
      const bool ends_line = rest[0] == '\n' && !trim(script.substr(0, at)).ends_with('\\');
      if (ends_line || rest[0] == ';' || rest[0] == '|') program = {};
      ++at;
      continue;
    }
    const std::string_view password = password_at(word, rest, program);
    at += word.size();
    if (password.empty() || password.starts_with('$')) {
      const std::string_view next = known_program(word);
      if (!next.empty() && program.empty()) program = next;
      continue;
    }
    found.push_back(password);
    if (program == "sshpass") program = {};  // another command follows
    at = std::max<size_t>(at, password.data() + password.size() - script.data());
  }
  return found;
}

}  // namespace decant::server
