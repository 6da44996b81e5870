#include "cli/kettle_flags.h"

#include <algorithm>

#include "base/secrets.h"
#include "cli/command.h"

namespace decant::cli {
namespace {

std::vector<Flag> flags_of(bool for_jobs) {
  std::vector<Flag> flags = {
      {"file", "FILE", "The file to run"},
      {"param", "NAME=VALUE", "Sets a parameter that the file declares"},
      {"listparam", "", "Lists those parameters"},
      {"level", "LEVEL", "Nothing, Error, Minimal, Basic, Detailed, Debug or Rowlevel"},
      {"logfile", "FILE", "Adds the log to this file too"},
      {"log", "FILE", "The same"},
      {"initialDir", "FOLDER", "Where a relative -file is looked for"},
      {"rep", "NAME", "A file repository of repositories.xml"},
      {"norep", "", "Uses no repository"},
      {"dir", "FOLDER", "A folder of the repository"},
      {for_jobs ? "job" : "trans", "NAME", "What to run from that folder"},
      {for_jobs ? "listjobs" : "listtrans", "", "Lists what is in that folder"},
      {"listdir", "", "Lists the folders in it"},
      {"listrep", "", "Lists the repositories"},
      {"version", "", "Prints the version"},
      {"user", "NAME", "Accepted; a file repository has no users"},
      {"pass", "PASSWORD", "Accepted"},
      {"trustuser", "NAME", "Accepted"},
      {"maxloglines", "N", "Accepted; no log is held in memory"},
      {"maxlogtimeout", "MINUTES", "Accepted"},
  };
  if (for_jobs) {
    flags.insert(flags.end(), {{"custom", "NAME=VALUE", "Accepted; it is for Kettle's plug-ins"},
                               {"export", "FILE", "Not supported"}});
  } else {
    flags.insert(flags.end(), {{"safemode", "", "Accepted; fields are always checked"},
                               {"metrics", "", "Accepted"},
                               {"exprep", "", "Not supported"},
                               {"jarfile", "FILE", "Not supported"}});
  }
  return flags;
}

}  // namespace

KettleFlags::KettleFlags(const std::vector<std::string>& words, bool for_jobs) {
  const std::vector<Flag> flags = flags_of(for_jobs);
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::string_view text = trim(*word);
    if (text.empty()) continue;
    const size_t name_end = text.find_first_of("=:");
    const std::string name(text.substr(1, name_end - 1));
    const auto flag = std::ranges::find(flags, name, &Flag::name);
    if ((text[0] != '-' && text[0] != '/') || flag == flags.end()) {
      arguments_.push_back(*word);
      continue;
    }
    std::string value = "Y";
    if (name_end != std::string_view::npos) {
      value = text.substr(name_end + 1);
    } else if (!flag->value.empty()) {
      if (++word == words.end()) throw usage_error(message("-{} needs its {}", name, flag->value));
      value = *word;
    }
    if (name == "pass") remember_secret(value);
    values_[name] = value;
    if (name != "param") continue;
    const size_t equals = value.find('=');
    if (equals == 0 || equals == std::string::npos) throw usage_error("-param takes NAME=VALUE");
    // Of a parameter given twice, Kettle keeps the first.
    parameters_.emplace(trim(std::string_view(value).substr(0, equals)), value.substr(equals + 1));
  }
}

std::string KettleFlags::value(const std::string& flag) const {
  const auto found = values_.find(flag);
  return found != values_.end() ? found->second : "";
}

bool KettleFlags::is_on(const std::string& flag) const {
  return equals_ignoring_case(value(flag), "Y") || equals_ignoring_case(value(flag), "true");
}

std::string KettleFlags::usage(bool for_jobs) {
  std::string text = "Options:\n";
  for (const Flag& flag : flags_of(for_jobs)) {
    text += message("  {:<24}{}\n",
                    message("-{}{}{}", flag.name, flag.value.empty() ? "" : ":", flag.value),
                    flag.help);
  }
  return text;
}

}  // namespace decant::cli
