#include "db/credentials.h"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/cancellation.h"
#include "base/environment.h"
#include "base/file_text.h"
#include "base/secrets.h"
#include "db/database.h"
#include "db/url.h"
#include "files/volume.h"

namespace decant::db {
namespace {

constexpr size_t kNone = std::string_view::npos;

bool is_variable(std::string_view text) {
  return text.starts_with("${") && text.find('}') == text.size() - 1;
}

std::string read_password_file(const std::string& path) {
  const std::string text = files::volume_of(path).read_whole(path);
  std::string password = text.substr(0, text.find_first_of("\r\n"));
  if (password.empty()) throw Error("no_password", "the first line of {} holds no password", path);
  return password;
}

/// A value in one of MySQL's option files: perhaps quoted, with escapes, and before a comment.
std::string option_value(std::string_view text) {
  constexpr std::string_view kEscapes = "btnrs\\\"'";
  constexpr std::string_view kEscaped = "\b\t\n\r \\\"'";
  const bool is_quoted = text.starts_with('"') || text.starts_with('\'');
  const char end = is_quoted ? text.front() : '#';
  text = is_quoted ? text.substr(1) : trim(text.substr(0, text.find('#')));
  std::string value;
  for (size_t i = 0; i < text.size() && text[i] != end; ++i) {
    const size_t escape =
        text[i] == '\\' && i + 1 < text.size() ? kEscapes.find(text[i + 1]) : kNone;
    value += escape == kNone ? text[i] : kEscaped[escape];
    if (escape != kNone) ++i;
  }
  return value;
}

void read_my_cnf(Address& address) {
  const std::string path = environment_value("HOME") + "/.my.cnf";
  if (access(path.c_str(), R_OK) != 0) return;
  std::map<std::string, std::string> client;
  bool in_client = false;
  for (const std::string& written : split(read_whole_file(path), "\n")) {
    const std::string_view line = trim(written);
    const size_t equals = line.find('=');
    if (line.starts_with('[')) {
      in_client = to_lower(line).starts_with("[client]");
    } else if (in_client && equals != kNone) {
      client[std::string(trim(line.substr(0, equals)))] =
          option_value(trim(line.substr(equals + 1)));
    }
  }
  if (address.user.empty()) address.user = client["user"];
  if (client["user"].empty() || client["user"] == address.user)
    address.password = client["password"];
}

/// While it lives, the terminal does not show what is typed.
class HiddenTyping {
 public:
  HiddenTyping() {
    tcgetattr(STDIN_FILENO, &before_);
    termios hidden = before_;
    hidden.c_lflag &= ~ECHO;
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &hidden);
  }
  HiddenTyping(const HiddenTyping&) = delete;
  HiddenTyping& operator=(const HiddenTyping&) = delete;
  ~HiddenTyping() {
    tcsetattr(STDIN_FILENO, TCSANOW, &before_);
    std::fputc('\n', stderr);
  }

 private:
  termios before_{};
};

std::string ask_for_password(const Address& address, const std::stop_token& stop) {
  constexpr int kMillisBetweenLooks = 100;
  const HiddenTyping hidden;
  std::fputs(message("Password for {}: ", address.display()).c_str(), stderr);
  std::string password;
  for (;;) {
    throw_if_stopped(stop);
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    if (poll(&input, 1, kMillisBetweenLooks) <= 0) continue;
    char byte = 0;
    if (read(STDIN_FILENO, &byte, 1) != 1 || byte == '\n') return password;
    password += byte;
  }
}

/// Any other failure is left for the real log-in to report.
bool refuses_log_in(const Address& address, const std::stop_token& stop) {
  try {
    connect(address, {.stop = stop});
    return false;
  } catch (const Error& error) {
    const std::string reason = to_lower(error.what());
    const auto is_said = [&](const char* words) { return reason.find(words) != kNone; };
    return is_said("password") || is_said("access denied") || is_said("login failed") ||
           is_said("refused user");
  }
}

/// Where the setting that starts at `start` ends. A value in braces may hold the separator.
size_t end_of_setting(std::string_view url, size_t start, char separator) {
  size_t next = url.find_first_not_of(" \t", url.find('=', start) + 1);
  if (separator == ';' && next != kNone && url[next] == '{') {
    while ((next = url.find('}', next)) != kNone && url.substr(next).starts_with("}}")) next += 2;
  }
  return std::min(url.find(separator, next), url.size());
}

/// Among `name=value` pairs, the first of which follows the mark at `mark`.
void strip_settings(StrippedUrl& stripped, size_t mark, char separator) {
  std::string& url = stripped.url;
  while (mark < url.size()) {
    const size_t equals = url.find_first_of(std::string{'=', separator}, mark + 1);
    if (equals == kNone) return;
    if (url[equals] == separator) {
      mark = equals;
      continue;
    }
    const size_t end = end_of_setting(url, mark, separator);
    const std::string name = to_lower(trim(url.substr(mark + 1, equals - mark - 1)));
    const std::string value(trim(url.substr(equals + 1, end - equals - 1)));
    const bool is_literal = !value.empty() && !is_variable(value) &&
                            !(value.starts_with("{${") && value.ends_with("}}"));
    if (!is_literal || !(names_a_secret(name) || name == "pwd")) {
      mark = end;
      continue;
    }
    stripped.passwords.push_back(value);
    url.erase(end < url.size() ? mark + 1 : mark, end - mark);
  }
}

/// From `user:password@`, or Oracle's `user/password@`, which lies between `start` and `end`.
void strip_log_in(StrippedUrl& stripped, size_t start, size_t end, char separator) {
  std::string& url = stripped.url;
  const size_t at = url.rfind('@', end);
  const size_t mark = url.find(separator, start);
  if (at == kNone || mark >= at) return;
  const std::string password = url.substr(mark + 1, at - mark - 1);
  if (password.empty() || is_variable(password)) return;
  stripped.passwords.push_back(password);
  url.erase(mark, at - mark);
}

}  // namespace

void find_password(Address& address, const PasswordSources& sources, const std::stop_token& stop) {
  if (address.driver == Driver::Sqlite || address.driver == Driver::HBase) return;
  std::string& password = address.password;
  if (is_variable(password)) refuse_unset_variable(password, "password");
  if (password.empty() && !sources.file.empty()) password = read_password_file(sources.file);
  if (password.empty()) password = environment_value(sources.variable);
  // libpq reads ~/.pgpass by itself.
  if (password.empty() && address.driver == Driver::PostgreSql)
    password = environment_value("PGPASSWORD");
  if (password.empty() && address.driver == Driver::MySql)
    password = environment_value("MYSQL_PWD");
  if (password.empty() && address.driver == Driver::MySql) read_my_cnf(address);
  const bool on_a_terminal = isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0;
  if (password.empty() && on_a_terminal && refuses_log_in(address, stop)) {
    password = ask_for_password(address, stop);
  }
  remember_secret(password);
}

StrippedUrl strip_passwords(std::string_view url) {
  StrippedUrl stripped{std::string(url)};
  const std::string lower = to_lower(url);
  const auto has_scheme = [&](const std::string& name) {
    return trim(lower).starts_with(name + ":") || trim(lower).starts_with("jdbc:" + name + ":");
  };
  const size_t slashes = lower.find("://");
  const size_t semicolon = lower.find(';');
  if (has_scheme("odbc")) {
    strip_settings(stripped, lower.find("odbc:") + 4, ';');
    return stripped;
  }
  if (lower.find("sqlserver://") < semicolon && semicolon != kNone) {
    strip_settings(stripped, semicolon, ';');
    strip_log_in(stripped, slashes + 3, semicolon, ':');
    return stripped;
  }
  if (trim(lower).starts_with("jdbc:hive2:")) {
    strip_settings(stripped, semicolon, ';');
    strip_settings(stripped, stripped.url.find('?'), ';');
    if (slashes != kNone) strip_log_in(stripped, slashes + 3, stripped.url.find(';'), ':');
    return stripped;
  }
  if (trim(lower).starts_with("jdbc:oracle:")) {
    strip_log_in(stripped, 0, kNone, '/');
  } else if (slashes != kNone && !has_scheme("sqlite") && !has_scheme("file")) {
    strip_log_in(stripped, slashes + 3, lower.find('?'), ':');
  }
  if (lower.find(':') != kNone) strip_settings(stripped, stripped.url.find('?'), '&');
  return stripped;
}

}  // namespace decant::db
