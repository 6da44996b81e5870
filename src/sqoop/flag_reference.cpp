#include "sqoop/flag_reference.h"

#include <algorithm>

#include "base/text.h"
#include "sqoop/command_line.h"

namespace decant::sqoop {
namespace {

constexpr std::pair<Tools, const char*> kToolNames[] = {
    {kImport, "import"},  {kImportAll, "import-all-tables"},
    {kExport, "export"},  {kEval, "eval"},
    {kListing, "list-*"}, {kJob, "job"},
    {kMerge, "merge"},    {kCreateHiveTable, "create-hive-table"}};

std::string tools_of(const Flag& flag) {
  Words names;
  for (const auto& [bit, name] : kToolNames) {
    if ((flag.tools & bit) != 0) names.emplace_back(name);
  }
  return names.size() == std::size(kToolNames) ? "all" : join(names, ", ");
}

std::string spelt(const Flag& flag, bool with_value) {
  return message("`{}{}{}{}`", flag.name.size() > 1 ? "--" : "-", flag.name,
                 with_value && !flag.value.empty() ? " " : "", with_value ? flag.value : "");
}

}  // namespace

std::string flag_reference() {
  std::string text = "| Flag | Tools | Meaning |\n|---|---|---|\n";
  Words accepted;
  std::map<std::string_view, Words> refused;
  for (const Flag& flag : all_flags()) {
    if (flag.support == Support::Honoured) {
      text += message("| {} | {} | {} |\n", spelt(flag, true), tools_of(flag), flag.help);
    } else if (flag.support == Support::Refused) {
      refused[flag.help].push_back(spelt(flag, false));
    } else {
      const bool counts_elsewhere = find_flag(flag.name, ~0U) != &flag;
      accepted.push_back(spelt(flag, false) + (counts_elsewhere ? " in " + tools_of(flag) : ""));
    }
  }
  text += message("\nThese only steer Java or MapReduce, and are accepted without effect: {}.\n",
                  join(accepted, ", "));
  text += "\n| Refused | Why |\n|---|---|\n";
  for (const auto& [why, flags] : refused) text += message("| {} | {} |\n", join(flags, ", "), why);
  return text;
}

}  // namespace decant::sqoop
