#include "script/windows_commands.h"

#include <algorithm>
#include <cctype>

#include "base/diagnostic.h"
#include "script/process.h"

namespace decant::script {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_windows_program(std::string_view name) {
  const size_t dot = name.rfind('.');
  return dot != std::string_view::npos &&
         is_one_of(name.substr(dot), {".exe", ".bat", ".cmd", ".vbs"});
}

bool is_drive_path(std::string_view word) {
  return word.size() >= 3 && std::isalpha(static_cast<unsigned char>(word[0])) != 0 &&
         word[1] == ':' && word[2] == '\\';
}

/// The word that gives a line away, or nothing. The words are in lower case and without quotes.
std::string_view windows_word(const std::vector<std::string>& words) {
  if (words.empty() || words[0].starts_with('#')) return {};
  const std::string& first = words[0];
  const std::string_view second = words.size() > 1 ? std::string_view(words[1]) : "";
  const bool is_command =
      first.starts_with('@') || (first.starts_with("%") && first.ends_with("%")) ||
      is_one_of(first, {"call", "cls", "cmd", "copy", "del", "erase", "goto", "md", "move", "pause",
                        "powershell", "rd", "rem", "ren", "robocopy", "setlocal", "xcopy"});
  const bool is_phrase = (first == "set" && second.find('=') != std::string_view::npos) ||
                         (first == "if" && is_one_of(second, {"exist", "not", "errorlevel"})) ||
                         (first == "for" && (second.starts_with('%') || second.starts_with('/'))) ||
                         (first == "echo" && second == "off") || (first == "cd" && second == "/d");
  if (is_command || is_phrase) return first;
  if (is_windows_program(first) && first.find('=') == std::string::npos) return first;
  // These may well speak of another machine's files.
  if (is_one_of(first, {"echo", "printf", "ssh", "scp", "smbclient", "wine"})) return {};
  const auto path = std::ranges::find_if(words, is_drive_path);
  return path == words.end() ? std::string_view() : *path;
}

}  // namespace

void refuse_windows_program(std::string_view path) {
  if (!is_windows_program(to_lower(trim(path)))) return;
  throw Error("unsupported_windows_command", "\"{}\" runs only on Windows", path)
      .help("name a program or script for this machine");
}

void refuse_windows_script(std::string_view script) {
  if (trim(script).starts_with("#!")) return;
  int number = 0;
  for (const std::string& line : split(script, "\n")) {
    ++number;
    // What follows may be the text of another language, such as SQL.
    if (line.find("<<") != std::string::npos) return;
    const std::vector<std::string> words = command_words(to_lower(replace_all(line, "\"", "")));
    const std::string_view word = windows_word(words);
    if (word.empty()) continue;
    throw Error("unsupported_windows_command",
                "line {} of the script is for Windows' cmd.exe, to judge by \"{}\"", number, word)
        .help("rewrite it for /bin/sh; if it is right as it is, begin it with #!/bin/sh");
  }
}

}  // namespace decant::script
