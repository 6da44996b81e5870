#include "sqoop/command_line.h"

#include <algorithm>

#include "base/file_text.h"
#include "base/secrets.h"
#include "files/hdfs/settings.h"
#include "sqoop/tool.h"

namespace decant::sqoop {
namespace {

bool is_quote(char letter) { return letter == '"' || letter == '\''; }

bool is_quoted(std::string_view text) {
  return text.size() >= 2 && is_quote(text.front()) && text.front() == text.back();
}

/// Sqoop drops one pair of quotes from every value, even after the shell has dropped its own.
std::string unquoted(std::string_view text) {
  return std::string(is_quoted(text) ? text.substr(1, text.size() - 2) : text);
}

Words read_options_file(const std::string& path) {
  Words words;
  std::string word;
  Location place{path};
  for (const std::string& written : split(read_whole_file(path), "\n")) {
    ++place.line;
    const std::string_view line = trim(written);
    if (line.empty() || line.starts_with('#')) continue;
    word += line;
    if (word.ends_with('\\') && !is_quote(word.front())) {
      word.pop_back();
      continue;
    }
    if (is_quote(word.front()) && !is_quoted(word))
      throw usage_error("a quote is not closed on its line").at(place);
    words.push_back(unquoted(word));
    word.clear();
  }
  if (!word.empty()) throw usage_error("the last line ends in a backslash").at(place);
  return words;
}

/// MySQL's own client takes a password so, which must not be shown.
Error password_after_p() {
  return usage_error("-P asks for the password, and takes no value")
      .help("give it with --password-file or --password");
}

class Parser {
 public:
  Parser(const std::string& tool, std::span<const std::string> words)
      : line_{.tool = tool}, tools_(find_tool(tool).flags), words_(words) {}

  CommandLine parse() {
    while (!words_.empty()) {
      const std::string& word = take("");
      if (word == "--") break;
      if (!read_generic_option(word)) read_flag(word);
    }
    line_.extras.assign(words_.begin(), words_.end());
    return std::move(line_);
  }

 private:
  const std::string& take(std::string_view wanted_by) {
    if (words_.empty()) throw usage_error(message("{} needs a value", wanted_by));
    const std::string& word = words_.front();
    words_ = words_.subspan(1);
    return word;
  }

  bool read_generic_option(const std::string& word) {
    const std::string name = word.starts_with("--") ? word.substr(1) : word;
    if (name.starts_with("-D")) {
      const std::string setting = name == "-D" ? take(word) : name.substr(2);
      const size_t equals = setting.find('=');
      if (equals == std::string::npos) throw usage_error("-D takes a name, \"=\" and a value");
      const std::string key = setting.substr(0, equals);
      line_.properties[key] = setting.substr(equals + 1);
      if (names_a_secret(key) && !key.starts_with("sqoop.")) remember_secret(line_.properties[key]);
    } else if (name == "-fs") {
      line_.properties["fs.defaultFS"] = take(word);
    } else if (name == "-conf") {
      line_.properties.merge(files::hdfs::read_site_file(take(word)));
    } else if (name == "-jt" || name == "-files" || name == "-libjars" || name == "-archives") {
      take(word);
    } else {
      return false;
    }
    return true;
  }

  const Flag& flag_named(const std::string& name) const {
    if (const Flag* flag = find_flag(name, tools_)) return *flag;
    Words names;
    for (const Flag& flag : all_flags()) {
      if ((flag.tools & tools_) != 0) names.push_back(message("--{}", flag.name));
    }
    throw usage_error(message("{} has no flag --{}", line_.tool, name))
        .help(did_you_mean("--" + name, names));
  }

  /// Where a value should be, this shows that a script's variable was empty.
  bool names_a_flag(std::string_view word) const {
    const size_t start = word.find_first_not_of('-');
    if (start == 0 || start > 2) return false;
    return find_flag(word.substr(start, word.find('=') - start), tools_) != nullptr;
  }

  void read_flag(const std::string& word) {
    const size_t start = word.find_first_not_of('-');
    if (start == 0 || start > 2) {
      // It may be the rest of a password with a blank in it, so it is not shown.
      if (previous_.ends_with("password")) throw usage_error("a stray word follows the password");
      if (previous_ == "P") throw password_after_p();
      throw usage_error(message("Unrecognized argument: {}", word));
    }
    if (start == 1 && word.size() > 2 && to_lower(word).starts_with("-p") && !names_a_flag(word))
      throw password_after_p();
    if (word.starts_with("-m") && parse_integer(word.substr(2)))
      return read_flag("-m=" + word.substr(2));
    const size_t equals = word.find('=');
    const Flag& flag = flag_named(word.substr(start, equals - start));
    previous_ = flag.name;
    if (flag.support == Support::Refused)
      throw Error("unsupported_option", "--{} is not supported", flag.name).help(flag.help);
    std::string value;
    if (equals != std::string::npos) {
      if (flag.value.empty()) throw usage_error(message("--{} takes no value", flag.name));
      value = unquoted(word.substr(equals + 1));
    } else if (!flag.value.empty()) {
      value = take(word);
      if (names_a_flag(value)) throw usage_error(message("{} needs a value", word));
      value = unquoted(value);
    }
    if (flag.name.ends_with("password")) remember_secret(value);
    // Of a flag that is given twice, Sqoop takes the first.
    line_.flags.emplace(flag.name, value);
  }

  CommandLine line_;
  Tools tools_;
  std::span<const std::string> words_;
  std::string_view previous_;
};

}  // namespace

Words expand_options_files(const Words& words) {
  Words expanded;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word != "--options-file") {
      expanded.push_back(*word);
      continue;
    }
    if (++word == words.end()) throw usage_error("--options-file needs a file");
    std::ranges::copy(read_options_file(*word), std::back_inserter(expanded));
  }
  return expanded;
}

CommandLine CommandLine::parse(const Words& words) {
  if (words.empty()) throw usage_error("no tool is named").help("Try 'sqoop help' for usage.");
  return Parser(words.front(), std::span(words).subspan(1)).parse();
}

Words CommandLine::words() const {
  Words words{tool};
  for (const auto& [name, value] : properties) words.push_back(message("-D{}={}", name, value));
  for (const auto& [name, value] : flags) {
    const std::string_view quote = is_quoted(value) ? "\"" : "";
    const bool is_switch = find_flag(name, ~0U)->value.empty();
    words.push_back(is_switch ? "--" + name : message("--{}={}{}{}", name, quote, value, quote));
  }
  if (!extras.empty()) words.emplace_back("--");
  words.insert(words.end(), extras.begin(), extras.end());
  return words;
}

CommandLine CommandLine::overridden(const Words& overrides) const {
  const std::vector<Words> rivals = {{"target-dir", "warehouse-dir"},
                                     {"password", "password-file", "P"},
                                     {"as-textfile", "as-avrodatafile", "as-parquetfile"},
                                     {"enclosed-by", "optionally-enclosed-by"},
                                     {"input-enclosed-by", "input-optionally-enclosed-by"}};
  CommandLine line = Parser(tool, overrides).parse();
  CommandLine under = *this;
  for (const Words& group : rivals) {
    if (std::ranges::none_of(group, [&](const std::string& flag) { return line.has(flag); }))
      continue;
    for (const std::string& flag : group) under.flags.erase(flag);
  }
  line.flags.merge(under.flags);
  line.properties.merge(under.properties);
  if (line.extras.empty()) line.extras = extras;
  return line;
}

std::optional<std::string> CommandLine::value(std::string_view flag) const {
  const auto found = flags.find(flag);
  return found != flags.end() ? std::optional(found->second) : std::nullopt;
}

std::string CommandLine::required(std::string_view flag) const {
  if (text(flag).empty()) throw usage_error(message("{} needs --{}", tool, flag));
  return text(flag);
}

std::optional<int64_t> CommandLine::number(std::string_view flag) const {
  if (!has(flag)) return std::nullopt;
  const std::optional<int64_t> number = parse_integer(text(flag));
  if (!number) throw usage_error(message("--{} takes a whole number", flag));
  return number;
}

void CommandLine::refuse_together(std::string_view first, std::string_view second) const {
  if (has(first) && has(second))
    throw usage_error(message("--{} and --{} cannot be used together", first, second));
}

Error usage_error(std::string_view text) { return Error("usage", "{}", text); }

}  // namespace decant::sqoop
