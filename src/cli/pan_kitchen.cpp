#include <algorithm>
#include <filesystem>

#include "base/secrets.h"
#include "base/version.h"
#include "cli/kettle_flags.h"
#include "cli/launch.h"
#include "cli/project_flags.h"
#include "cli/spark_flags.h"
#include "documents/kettle_settings.h"
#include "documents/project_file.h"

namespace decant::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kExitUnexpected = 2;
constexpr int kExitNotInitialised = 3;
constexpr int kExitNotLoaded = 7;
constexpr int kExitVersion = 6;
constexpr int kExitKettleUsage = 9;

/// One call of Pan, which runs transformations, or of Kitchen, which runs jobs.
class KettleTool {
 public:
  KettleTool(const std::vector<std::string>& words, bool for_jobs)
      : flags_(words, for_jobs), for_jobs_(for_jobs) {}

  int run() {
    for (const char* flag : {"export", "exprep", "jarfile"}) {
      if (!flags_.value(flag).empty())
        throw Error("unsupported_option", "decant does not support -{}", flag);
    }
    if (flags_.is_on("version")) {
      print(message("Kettle version {}, run by decant {}\n", kKettleVersion, version()));
      if (flags_.value("file").empty() && name_in_repository().empty()) return kExitVersion;
    }
    std::optional<AnyDocument> document;
    try {
      project_ = load_project(file());
      connect_to_repository();
      if (list()) return for_jobs_ && flags_.is_on("listrep") ? kExitNotLoaded : 0;
      if (file().empty()) {
        tell(message("error: there is nothing to run: give -file, or -rep and -{}\n", name_flag()));
        return kExitNotLoaded;
      }
      document = load();
    } catch (const Error& error) {
      Log(LogLevel::Error, tell).report(error.diagnostic());
      return for_jobs_ ? kExitNotLoaded : kExitFailed;
    }
    if (!flags_.is_on("listparam")) return launch(*document);
    list_parameters(common_part(*document));
    return kExitNotLoaded;
  }

 private:
  std::string name_flag() const { return for_jobs_ ? "job" : "trans"; }
  std::string name_in_repository() const { return flags_.value(name_flag()); }
  std::string extension() const { return for_jobs_ ? ".kjb" : ".ktr"; }
  std::string folder() const { return project_.repository + "/" + flags_.value("dir"); }

  std::string file() const {
    if (!project_.repository.empty() && !name_in_repository().empty()) {
      return fs::path(folder() + "/" + name_in_repository() + extension()).lexically_normal();
    }
    if (flags_.value("file").empty()) return {};
    const std::string written = flags_.value("file");
    const bool is_plain = written.find_first_of(":\\") == std::string::npos;
    return is_plain ? (fs::path(flags_.value("initialDir")) / written).string() : written;
  }

  void connect_to_repository() {
    std::string name = flags_.value("rep");
    if (name.empty() && flags_.value("file").empty())
      name = project_.variables.get("KETTLE_REPOSITORY").value_or("");
    if (name.empty() || flags_.is_on("norep")) return;
    const std::string repository = find_repository(project_, name);
    project_ = load_project(repository);
    project_.repository = repository;
  }

  bool list() const {
    std::vector<std::string> names;
    const bool lists_files = flags_.is_on(for_jobs_ ? "listjobs" : "listtrans");
    if (flags_.is_on("listrep")) {
      print("List of repositories:\n");
      for (const std::string& name : repository_names(project_))
        names.push_back(message("#{} : {}", names.size() + 1, name));
    } else if (!project_.repository.empty() && (lists_files || flags_.is_on("listdir"))) {
      for (const fs::directory_entry& entry : fs::directory_iterator(folder())) {
        const std::string name = entry.path().filename();
        if (lists_files && name.ends_with(extension())) names.push_back(entry.path().stem());
        if (!lists_files && entry.is_directory() && !name.starts_with('.')) names.push_back(name);
      }
      std::ranges::sort(names);
    } else {
      return false;
    }
    for (const std::string& name : names) print(name + "\n");
    return true;
  }

  AnyDocument load() const {
    AnyDocument document = open_document(project_.local_path(file()), project_);
    if (std::holds_alternative<graph::Job>(document) != for_jobs_) {
      throw Error("wrong_kind", "{} is not a {}", file(), for_jobs_ ? "job" : "transformation")
          .help(for_jobs_ ? "run it with pan" : "run it with kitchen");
    }
    return document;
  }

  void list_parameters(const graph::Document& document) const {
    for (const auto& [name, otherwise, description] : document.parameters) {
      const auto shown = [&](const std::string& text) {
        return names_a_secret(name) && !text.empty() ? "***" : text;
      };
      const auto given = flags_.parameters().find(name);
      print(message("Parameter: {}={}{} : {}\n", name,
                    shown(given != flags_.parameters().end() ? given->second : ""),
                    otherwise.empty() ? "" : ", default=" + shown(otherwise), description));
    }
  }

  int launch(const AnyDocument& document) {
    Console console(parse_log_level(flags_.value("level")).value_or(LogLevel::Basic),
                    Console::Style::Kettle);
    const std::string log_file = flags_.value(flags_.value("logfile").empty() ? "log" : "logfile");
    if (!log_file.empty()) console.also_log_to(project_.local_path(log_file));

    const auto& declared = common_part(document).parameters;
    for (const auto& [name, value] : flags_.parameters()) {
      if (std::ranges::find(declared, name, &graph::Parameter::name) != declared.end()) {
        project_.set_parameter(name, value);
      } else {
        console.log().warn(message("the file declares no parameter {}, so it is not set", name));
      }
    }
    const auto runtime = make_runtime(project_, project_.variables.get("DECANT_MEMORY"));
    use_cluster_for_old_tool(*runtime, Arguments(std::vector<std::string>()));
    if (run_document(document, *runtime, console, flags_.arguments()) == Status::Finished) return 0;
    return !for_jobs_ && never_started(console) ? kExitNotInitialised : kExitFailed;
  }

  /// Whether it failed for a cause that Kettle meets while its steps initialise.
  static bool never_started(const RunRecord& record) {
    const bool no_rows = std::ranges::all_of(record.steps(), [](const RunRecord::Part& step) {
      return step.progress.counts.read + step.progress.counts.input == 0;
    });
    return no_rows && std::ranges::any_of(record.errors(), [](const Diagnostic& error) {
             return error.code.ends_with("connection") || error.code.starts_with("unsupported");
           });
  }

  KettleFlags flags_;
  bool for_jobs_;
  graph::Project project_;
};

int run_tool(const std::vector<std::string>& words, bool for_jobs) {
  try {
    if (words.empty() || words.front() == "--help") throw usage_error("");
    return KettleTool(words, for_jobs).run();
  } catch (const std::exception&) {
    const Error error = current_error();
    if (!error.diagnostic().message.empty()) tell(error.diagnostic().render() + "\n");
    if (error.code() != "usage") return kExitUnexpected;
    print(KettleFlags::usage(for_jobs));
    return kExitKettleUsage;
  }
}

const bool registered_pan = register_command({
    .name = "pan",
    .operands = "-file:FILE ...",
    .summary = "Runs a transformation with the flags and exit codes of Kettle's Pan",
    .takes_raw_words = true,
    .run = [](const Arguments& arguments) { return run_tool(arguments.operands(), false); },
});

const bool registered_kitchen = register_command({
    .name = "kitchen",
    .operands = "-file:FILE ...",
    .summary = "Runs a job with the flags and exit codes of Kettle's Kitchen",
    .takes_raw_words = true,
    .run = [](const Arguments& arguments) { return run_tool(arguments.operands(), true); },
});

}  // namespace
}  // namespace decant::cli
