#include "db/written_passwords.h"

#include <algorithm>
#include <cctype>

#include "base/secrets.h"

namespace decant::db {
namespace {

constexpr std::string_view kHidden = "***";
constexpr std::string_view kBlanks = " \t\r\n";
constexpr std::string_view kQuotes = "'\"";
constexpr std::string_view kEnds = " \t\r\n;,)";
/// How far `IDENTIFIED WITH plugin BY` and `PASSWORD FOR 'user'@'host' =` may stretch.
constexpr size_t kLongestClause = 160;

bool is_in_word(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) || byte == '_'; }
bool starts_with_one_of(std::string_view text, std::string_view bytes) {
  return !text.empty() && bytes.find(text.front()) != std::string_view::npos;
}
std::string_view skip(std::string_view text, std::string_view bytes) {
  return text.substr(std::min(text.find_first_not_of(bytes), text.size()));
}
std::string_view first_word(std::string_view text) {
  return text.substr(0, std::ranges::find_if_not(text, is_in_word) - text.begin());
}

/// What is in the quotes that the text starts with, after any E or N. A quote that something
/// follows at once was meant as a part of it.
std::string_view in_quotes(std::string_view text) {
  if (starts_with_one_of(text, "eEnN")) text.remove_prefix(1);
  if (text.starts_with("$$")) return text.substr(2, text.find("$$", 2) - 2);
  if (!starts_with_one_of(text, kQuotes)) return {};
  // Within another string, each quote is doubled.
  const bool doubled = text.size() > 2 && text[1] == text[0] && is_in_word(text[2]);
  const std::string_view quote = text.substr(0, doubled ? 2 : 1);
  text.remove_prefix(quote.size());
  for (size_t at = 0; at < text.size(); ++at) {
    if (!text.substr(at).starts_with(quote)) continue;
    const std::string_view after = text.substr(at + quote.size());
    const bool goes_on = !after.empty() && (is_in_word(after[0]) || after[0] == quote[0]);
    if (!goes_on && (at == 0 || text[at - 1] != '\\')) return text.substr(0, at);
    if (after.starts_with(quote)) at += quote.size();
  }
  return text.substr(0, text.find_first_of(kEnds));
}

std::string_view bare(std::string_view text) {
  return text.substr(0, text.find_first_of(" \t\r\n;,)&'\""));
}

/// Stricter than `names_a_secret`, since SQL is full of columns such as password_changed.
bool names_a_password(std::string_view word) {
  const std::string name = to_lower(word);
  constexpr std::string_view kEndings[] = {
      "password", "passwd",     "passphrase",        "pwd",
      "secret",   "secret_key", "secret_access_key", "session_token"};
  return std::ranges::any_of(kEndings, [&](std::string_view end) { return name.ends_with(end); });
}

/// After PASSWORD, SECRET, SOURCE_PASSWORD and their like.
std::string_view after_name(std::string_view rest, bool in_string) {
  std::string_view value = skip(rest, kBlanks);
  if (equals_ignoring_case(first_word(value), "for")) {
    const size_t sign = value.substr(0, kLongestClause).find('=');
    if (sign != std::string_view::npos) value.remove_prefix(sign);
  }
  // The quote that ends 'password' or "password" opens nothing.
  const bool follows_at_once = starts_with_one_of(rest, kQuotes);
  if (follows_at_once && (in_string || rest[0] == '"')) value = skip(rest.substr(1), kBlanks);
  const std::string_view quoted = in_quotes(skip(value, " \t\r\n=>:("));
  if (!quoted.empty()) return quoted;
  return in_string && rest.starts_with('=') ? bare(rest.substr(1)) : std::string_view();
}

/// The text from the value of `IDENTIFIED [WITH plugin] BY`, or nothing.
std::string_view after_identified(std::string_view rest) {
  const std::string next = to_lower(first_word(skip(rest, kBlanks)));
  if (next != "by" && next != "with" && next != "via") return {};
  for (size_t at = 0; at < std::min(rest.size(), kLongestClause) && rest[at] != ';';) {
    const std::string_view word = first_word(rest.substr(at));
    at += std::max<size_t>(word.size(), 1);
    if (equals_ignoring_case(word, "by") || equals_ignoring_case(word, "as")) {
      return skip(rest.substr(at), kBlanks);
    }
  }
  return {};
}

std::string_view after_by(std::string_view rest) {
  const std::string word = to_lower(first_word(rest));
  if (word == "password" || word == "random") return {};
  if (word == "values") rest = skip(rest.substr(word.size()), kBlanks);
  const std::string_view quoted = in_quotes(rest);
  return quoted.empty() ? bare(rest) : quoted;
}

/// After "://".
std::string_view in_authority(std::string_view rest) {
  const std::string_view authority = rest.substr(0, rest.find_first_of("/ \t\r\n'\""));
  const size_t colon = authority.find(':');
  const size_t at = authority.rfind('@');
  if (at == std::string_view::npos || colon >= at) return {};
  return authority.substr(colon + 1, at - colon - 1);
}

bool is_variable(std::string_view value) {
  return (value.starts_with("${") && value.find('}') == value.size() - 1) ||
         (value.starts_with("%%") && value.ends_with("%%"));
}

/// A short text is hidden only between quotes, where it is no part of an ordinary word.
std::string without(std::string text, const std::string& part) {
  constexpr size_t kShortestBare = 4;
  if (part.size() >= kShortestBare) return replace_all(text, part, kHidden);
  for (const char quote : part.empty() ? "" : kQuotes) {
    text = replace_all(text, quote + part + quote, quote + std::string(kHidden) + quote);
  }
  return text;
}

std::string without_password(std::string text, std::string_view password) {
  text = without(std::move(text), std::string(password));
  // A stray quote ends the string, and the server quotes what follows it.
  for (const std::string& part : split(password, "'")) text = without(std::move(text), part);
  // MySQL shows 80 characters of a statement, wherever they end.
  const size_t end = text.rfind("' at line ");
  for (size_t size = password.size(); end != std::string::npos && size > 0; --size) {
    if (std::string_view(text).substr(0, end).ends_with(password.substr(0, size))) {
      return text.replace(end - size, size, kHidden);
    }
  }
  return text;
}

}  // namespace

std::vector<std::string_view> passwords_in_sql(std::string_view sql) {
  std::vector<std::string_view> found;
  bool in_string = false;
  size_t last_identified = std::string_view::npos;
  for (size_t at = 0; at < sql.size();) {
    const std::string_view word = first_word(sql.substr(at));
    const std::string_view rest = sql.substr(at + word.size());
    std::string_view password;
    if (word.empty()) {
      if (sql[at] == '\'') in_string = !in_string;
      if (rest.starts_with("://")) password = in_authority(rest.substr(3));
    } else if (equals_ignoring_case(word, "identified")) {
      password = after_by(after_identified(rest));
      last_identified = at;
    } else if (equals_ignoring_case(word, "replace")) {
      if (last_identified < at && at - last_identified < kLongestClause)
        password = after_by(skip(rest, kBlanks));
    } else if (names_a_password(word)) {
      password = after_name(rest, in_string);
    }
    const bool is_new = found.empty() || password.data() >= found.back().end();
    if (!password.empty() && is_new && !is_variable(password)) found.push_back(password);
    at += std::max<size_t>(word.size(), 1);
  }
  return found;
}

std::string quoted_sql(std::string_view sql) {
  // Only the start is shown, and a statement may have megabytes.
  constexpr size_t kLongestLookedAt = 4096;
  sql = sql.substr(0, kLongestLookedAt);
  std::string shown;
  size_t copied = 0;
  for (const std::string_view password : passwords_in_sql(sql)) {
    const size_t start = password.data() - sql.data();
    shown += message("{}{}", sql.substr(copied, start - copied), kHidden);
    copied = start + password.size();
  }
  return quoted_value(without_secrets(shown.append(sql.substr(copied))));
}

void hide_passwords(Error& error, std::string_view sql) {
  Diagnostic said = error.diagnostic();
  for (const std::string_view password : passwords_in_sql(sql)) {
    said.message = without_password(std::move(said.message), password);
    said.help = without_password(std::move(said.help), password);
  }
  error = Error(std::move(said));
}

}  // namespace decant::db
