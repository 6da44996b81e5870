#include "sqoop/tool.h"

#include <array>
#include <ctime>

#include "base/cancellation.h"
#include "base/secrets.h"
#include "base/version.h"
#include "sqoop/flag_reference.h"

namespace decant::sqoop {
namespace {

constexpr std::pair<std::string_view, std::string_view> kMissingTools[] = {
    {"codegen", "decant needs no generated classes; leave the call out"},
    {"import-mainframe", "decant does not reach mainframes"},
    {"metastore", "to share jobs, give --meta-connect a PostgreSQL or MySQL database"}};

std::map<std::string_view, Tool>& tools() {
  static std::map<std::string_view, Tool> all;
  return all;
}

std::string log_line(std::string_view level, std::string_view text) {
  const time_t now = time(nullptr);
  tm parts{};
  localtime_r(&now, &parts);
  std::array<char, 32> clock{};
  strftime(clock.data(), clock.size(), "%Y/%m/%d %H:%M:%S", &parts);
  return message("{} {} {}\n", clock.data() + 2, level, without_secrets(text));
}

std::string overview() {
  std::string text = "usage: sqoop COMMAND [ARGS]\n\nAvailable commands:\n";
  for (const auto& [name, tool] : tools()) text += message("  {:<19}{}\n", name, tool.summary);
  return text + "\nSee 'sqoop help COMMAND' for information on a specific command.\n";
}

std::string help_of(const Tool& tool) {
  std::string text =
      message("usage: sqoop {} [GENERIC-ARGS] [TOOL-ARGS]\n\n{}\n\n", tool.name, tool.summary);
  std::map<Support, std::string> others;
  for (const Flag& flag : all_flags()) {
    if ((flag.tools & tool.flags) == 0) continue;
    const std::string name = message("{}{}", flag.name.size() > 1 ? "--" : "-", flag.name);
    if (flag.support == Support::Honoured) {
      text += message("  {:<37}{}\n", message("{} {}", name, flag.value), flag.help);
    } else {
      others[flag.support] += " " + name;
    }
  }
  for (const auto& [support, names] : others)
    text += message("\n{}:{}\n", support == Support::Refused ? "Refused" : "Without effect", names);
  return text + "\nGeneric: -D NAME=VALUE, -conf FILE, -fs URL, --options-file FILE\n";
}

void dispatch(const Words& words, Session& session, std::string_view& failure) {
  if (words == Words{"help", "--markdown"}) return session.print(flag_reference());
  if (!words.empty() && (words[0] == "help" || words[0] == "--help"))
    return session.print(words.size() > 1 ? help_of(find_tool(words[1])) : overview());
  const CommandLine line = CommandLine::parse(words);
  const Tool& tool = find_tool(line.tool);
  if (line.has("help")) return session.print(help_of(tool));
  session.verbose = line.has("verbose");
  failure = tool.failure;
  tool.run(line, session);
}

const bool registered_help = register_tool({
    .name = "help",
    .summary = "List available commands",
    .run = [](const CommandLine& /*line*/, const Session& session) { session.print(overview()); },
});

const bool registered_version = register_tool({
    .name = "version",
    .summary = "Display version information",
    .run =
        [](const CommandLine& /*line*/, const Session& session) {
          session.print(message("Sqoop 1.4.7\nas decant {} provides it\n", version()));
        },
});

}  // namespace

void Session::info(std::string_view source, std::string_view text) const {
  tell(log_line("INFO", message("{}: {}", source, text)));
}

void Session::warn(std::string_view source, std::string_view text) const {
  tell(log_line("WARN", message("{}: {}", source, text)));
}

void Session::error(std::string_view source, std::string_view text) const {
  tell(log_line("ERROR", message("{}: {}", source, text)));
}

Log Session::log() const {
  const auto restyle = [sink = tell](std::string_view lines) {
    const std::string_view text = trim(lines.substr(lines.find(" - ") + 3));
    if (text.find(" - ERROR") != std::string_view::npos) return;
    const bool warns = text.find(" - warning") != std::string_view::npos;
    sink(log_line(warns ? "WARN" : "INFO", message("decant: {}", text)));
  };
  return {verbose ? LogLevel::Detailed : LogLevel::Basic, restyle};
}

bool register_tool(Tool tool) {
  const std::string_view name = tool.name;
  return tools().emplace(name, std::move(tool)).second;
}

const Tool& find_tool(std::string_view name) {
  if (const auto found = tools().find(name); found != tools().end()) return found->second;
  for (const auto& [missing, advice] : kMissingTools) {
    if (name == missing)
      throw Error("unsupported_tool", "the tool {} is not supported", name).help(advice);
  }
  throw usage_error(message("No such sqoop tool: {}. See 'sqoop help'.", name));
}

int run_sqoop(const Words& words, Session session) {
  std::string_view failure = "tool.BaseSqoopTool: Error parsing arguments";
  try {
    dispatch(expand_options_files(words), session, failure);
    return 0;
  } catch (const Cancelled&) {
    session.tell(log_line("ERROR", message("{}: it was stopped", failure)));
  } catch (const std::exception&) {
    const std::string text = current_error().diagnostic().render();
    session.tell(log_line("ERROR", message("{}{}", failure, text.substr(text.find(':')))));
  }
  return 1;
}

}  // namespace decant::sqoop
