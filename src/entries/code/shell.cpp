#include <cstdlib>
#include <filesystem>

#include "base/line_ends.h"
#include "entries/numbered_arguments.h"
#include "entries/own_log.h"
#include "files/descriptor.h"
#include "files/regex.h"
#include "script/process.h"
#include "script/windows_commands.h"
#include "sdk/entry.h"
#include "sdk/guarded_text.h"
#include "values/conversion.h"

namespace decant {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

struct ShellOptions {
  Text script;
  Text file;
  Words arguments;
  Text folder;
  bool rows_as_arguments = false;
  bool for_each_row = false;
  OwnLogOptions log;
};

/// Kettle keeps both a script and a file's name, and a flag that says which counts.
CustomOption chosen_text(Text& text, const char* tag, bool is_script, const Text& script) {
  return {.read =
              [&text, tag, is_script](const Node& node, Syntax syntax) {
                if (syntax == Syntax::Yaml) {
                  text = node.text;
                } else if (node.flag_at("insertScript") == is_script) {
                  text = node.text_at(tag);
                }
              },
          .write =
              [&text, tag, is_script, &script](Node& node, Syntax syntax) {
                if (syntax == Syntax::Kettle) {
                  node.add_at(tag, text.raw);
                  if (is_script) node.add_at("insertScript", script.empty() ? "N" : "Y");
                } else if (!text.empty()) {
                  node = Node::scalar("", text.raw);
                }
              },
          .json_schema = R"({"type":"string"})"};
}

void declare(ShellOptions& values, Options& options) {
  options.custom("script", chosen_text(values.script, "script", true, values.script))
      .xml("")
      .role(Role::LongText)
      .help(
          "Commands for /bin/sh, or for the program after `#!`. Variables are in its environment.");
  options.custom("file", chosen_text(values.file, "filename", false, values.script))
      .xml("")
      .role(Role::Path)
      .help("A program or script file to run instead.");
  options
      .custom("arguments",
              numbered_arguments(values.arguments, R"({"type":"array","items":{"type":"string"}})"))
      .xml("")
      .help("Each is one argument, whatever it holds.");
  options.text(values.folder, "folder")
      .xml("work_directory")
      .role(Role::Folder)
      .help("The working folder.");
  options.flag(values.rows_as_arguments, "rows_as_arguments")
      .xml("arg_from_previous")
      .help("The values of the result rows are the arguments instead.");
  options.flag(values.for_each_row, "for_each_row")
      .xml("exec_per_row")
      .help("Runs once for each result row, until one run fails.");
  declare_own_log(values.log, options);
  options.passes_over(
      "script|filename|insertScript|argument0|argument1|argument2|argument3|argument4|argument5|"
      "argument6|argument7|argument8|argument9");
}

/// A script in a file that only this user can read, for as long as this lives.
class ScriptFile {
 public:
  explicit ScriptFile(const std::string& text)
      : path_((fs::absolute(fs::temp_directory_path()) / "decant-shell-XXXXXX").string()) {
    const files::Descriptor file(::mkstemp(path_.data()));
    if (!file.is_open()) throw errno_error("cannot write " + path_, errno);
    if (::write(file.number(), text.data(), text.size()) != static_cast<ssize_t>(text.size())) {
      const int reason = errno;
      ::unlink(path_.c_str());
      throw errno_error("cannot write " + path_, reason);
    }
    // Naming the interpreter works where programs may not run from the temporary folder.
    const std::string first_line = text.substr(0, text.find('\n'));
    if (first_line.starts_with("#!")) words_ = script::command_words(first_line.substr(2));
    if (words_.empty()) words_ = {"/bin/sh"};
    words_.push_back(path_);
  }
  ScriptFile(const ScriptFile&) = delete;
  ScriptFile& operator=(const ScriptFile&) = delete;
  ~ScriptFile() { ::unlink(path_.c_str()); }

  const Words& words() const { return words_; }

 private:
  std::string path_;
  Words words_;
};

/// Logs what a program writes, a line at a time.
class LineLog {
 public:
  LineLog(const Log& log, LogLevel level, std::string_view mark)
      : log_(log), level_(level), mark_(mark) {}

  void add(std::string_view bytes) {
    constexpr size_t kLongestLine = size_t{1} << 16;
    for (const char byte : bytes) {
      if (byte != '\n' && byte != '\r') line_ += byte;
      if (byte == '\n' || byte == '\r' || line_.size() >= kLongestLine) end_line();
    }
  }
  void end_line() {
    if (!line_.empty()) log_.write(level_, message("{} {}", mark_, std::exchange(line_, {})));
  }

 private:
  const Log& log_;
  LogLevel level_;
  std::string_view mark_;
  std::string line_;
};

int run_logged(const script::Command& command, const Log& log, const std::stop_token& stop) {
  LineLog output(log, LogLevel::Basic, "(stdout)");
  LineLog errors(log, LogLevel::Error, "(stderr)");
  const int status = script::run_process(
      command, [&](std::string_view bytes) { output.add(bytes); },
      [&](std::string_view bytes) { errors.add(bytes); }, stop);
  output.end_line();
  errors.end_line();
  return status;
}

/// When all rows are the arguments of one run, Kettle adds quotes that no shell takes away.
std::string quoted_as_kettle_does(const std::string& value) {
  if (value.empty()) return "'";
  const bool plain = value.find('\'') != value.npos || value.find_first_of(" =") == value.npos;
  return plain ? value : "'" + value + "'";
}

/// The arguments of each run.
std::vector<Words> plan_runs(const ShellOptions& options, const Result& result,
                             const Scope& scope) {
  Words given;
  for (const std::string& argument : options.arguments) given.push_back(scope.resolve(argument));
  if (!options.rows_as_arguments) {
    return std::vector(options.for_each_row ? result.row_count() : 1, given);
  }
  const bool quotes = scope.conventions().kettle && !options.for_each_row;
  std::vector<Words> runs(options.for_each_row ? 0 : 1);
  for (const Batch& batch : result.rows) {
    std::vector<Column> texts;
    texts.reserve(batch.schema()->size());
    for (size_t i = 0; i < batch.schema()->size(); ++i) {
      texts.push_back(TextPrinter(batch.field(i), scope.conventions()).print(batch.column(i)));
    }
    for (size_t row = 0; row < batch.rows(); ++row) {
      if (options.for_each_row) runs.emplace_back();
      for (const Column& column : texts) {
        const std::string value(column.text(row));
        runs.back().push_back(quotes ? quoted_as_kettle_does(value) : value);
      }
    }
  }
  return runs;
}

/// In YAML the shell finds variables in its environment, so that no value is read as a command.
std::string script_text(const ShellOptions& options, const Scope& scope) {
  const std::string text =
      scope.conventions().kettle ? scope.resolve(options.script) : options.script.raw;
  return with_line_feeds(text);
}

bool deletes_files(const std::string& script) {
  return files::Regex(R"((?s).*(\brm\s|\s-delete\b).*)").matches(script);
}

/// A variable as a script writes it.
struct Mention {
  std::string name;
  /// Without brackets.
  bool is_bare;
};

/// The variables in the commands that choose what is deleted.
std::vector<Mention> variables_of_deletes(const std::string& script) {
  const files::Regex command(R"((?m)^[^#\n]*?\b(?:rm|cd|find)\s(?:\\\r?\n|[^#\n])*)");
  // A bare name in single quotes is awk's or sed's.
  const files::Regex variable(R"(\$\{([\w.]+)\}|%%([\w.]+)%%|'[^'{%]*'|'\{[^']*'|\\\$|\$(\w+))");
  const auto end_in = [](std::string_view whole, std::string_view part) {
    return static_cast<size_t>(part.data() - whole.data()) + part.size();
  };
  std::vector<Mention> found;
  files::Regex::Groups groups;
  for (size_t from = 0; command.find(script, from, groups);) {
    const std::string_view line = groups[0].value_or("");
    from = end_in(script, line);
    for (size_t at = 0; variable.find(line, at, groups);) {
      at = end_in(line, groups[0].value_or(""));
      for (size_t i = 1; i < groups.size(); ++i) {
        const std::string_view name = groups[i].value_or("");
        if (!name.empty()) found.push_back({std::string(name), i == 3});
      }
    }
  }
  return found;
}

/// Whether the shell will have a value that decant cannot know.
bool sets_itself(const std::string& script, const Mention& variable) {
  const files::Regex shells_own(
      R"(\d.*|_|(OLD)?PWD|PPID|E?UID|RANDOM|HOSTNAME|REPLY|OPTARG|BASH\w*)");
  const files::Regex sets(
      message(R"((?s).*(\b{0}=|\b(for|read)\b[^\n]*\s{0}\b).*)", variable.name));
  const files::Regex sources(R"((?s)(.*[\n;&])?[ \t]*(\.|source)[ \t].*)");
  return shells_own.matches(variable.name) || sets.matches(script) ||
         (variable.is_bare && sources.matches(script));
}

/// With an unset or blank FOLDER, "rm -r ${FOLDER}/*" would begin at the root.
void refuse_widened_delete(const std::string& script, const Scope& scope) {
  const Variables known = scope.variables().over_environment();
  for (const Mention& variable : variables_of_deletes(script)) {
    const auto value = known.get(variable.name);
    if (value && !trim(scope.resolve(std::string(*value))).empty()) continue;
    // Kettle puts its value into the text, whatever the script assigns.
    const bool is_replaced =
        scope.conventions().kettle && !variable.is_bare && scope.variables().get(variable.name);
    if (!is_replaced && sets_itself(script, variable)) continue;
    throw Error("unset_variable", "the script deletes files, and ${{{}}} is {}", variable.name,
                value ? "empty" : "not set")
        .help(message("set it, or write ${{{}:-}} if it may be empty", variable.name));
  }
}

std::vector<Call> check(const ShellOptions& options, const Scope& scope) {
  if (options.script.empty() == options.file.empty()) {
    throw Error("missing_option", "it needs either a script or a file");
  }
  if (options.script.empty()) {
    script::refuse_windows_program(scope.resolve(options.file));
    scope.path(options.file);
  }
  script::refuse_windows_script(script_text(options, scope));
  if (!trim(options.folder.raw).empty()) scope.path(options.folder);
  return {};
}

void run(const ShellOptions& options, EntryContext& context, Result& result) {
  check(options, context);
  const Log log = open_own_log(options.log, context, result);
  std::optional<ScriptFile> file;
  if (!options.script.empty()) {
    const std::string text = script_text(options, context);
    if (deletes_files(text)) {
      // As written, and with what the values of variables have brought in.
      refuse_widened_delete(options.script.raw, context);
      refuse_widened_delete(text, context);
      resolve_guarded(options.folder, context);
    }
    file.emplace(text);
  }
  const Words program = file ? file->words() : Words{fs::absolute(context.path(options.file))};
  script::Command command{.environment = context.variables().all()};
  if (!trim(options.folder.raw).empty()) command.folder = context.path(options.folder);

  for (const Words& arguments : plan_runs(options, result, context)) {
    command.words = program;
    command.words.insert(command.words.end(), arguments.begin(), arguments.end());
    result.exit_status = run_logged(command, log, context.stop());
    result.success = result.exit_status == 0;
    if (result.success) continue;
    result.errors = 1;
    log.write(LogLevel::Error, message("The command ended with status {}.", result.exit_status));
    return;
  }
}

void describe(EntrySpec<ShellOptions>& entry) {
  entry.name = "shell";
  entry.kettle = "SHELL";
  entry.family = "Jobs";
  entry.summary = "Runs a shell script or a program, and fails unless its exit status is 0.";
  entry.example = "- shell: gzip \"$OUT/sales.csv\"";
  entry.side_effects = true;
  entry.implement(declare, run);
  entry.checked_by(check);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
