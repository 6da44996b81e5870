#include "entries/own_log.h"

#include <filesystem>

#include "base/plain_file.h"
#include "entries/log_choices.h"
#include "files/volume.h"
#include "values/date_pattern.h"

namespace decant {

namespace fs = std::filesystem;

void declare_own_log(OwnLogOptions& log, Options& options) {
  options.flag(log.wanted, "own_log")
      .xml("set_logfile")
      .help("Writes its log to `log_file` as well.");
  options.text(log.file, "log_file")
      .xml("logfile")
      .role(Role::Path)
      .help("The start of that file's name.");
  options.text(log.extension, "log_extension").xml("logext").help("Its end, without the dot.");
  options.flag(log.date, "log_date").xml("add_date").help("Adds _yyyyMMdd to the name.");
  options.flag(log.time, "log_time").xml("add_time").help("Adds _HHmmss to the name.");
  options.flag(log.append, "log_append")
      .xml("set_append_logfile")
      .help("Adds to the file instead of replacing it.");
  options.flag(log.create_folder, "log_create_folder")
      .xml("create_parent_folder")
      .help("Makes its folder if need be.");
  options.choice(log.level, "log_level", kLogLevelChoices)
      .xml("loglevel")
      .forgiving()
      .help("How much that log tells.");
}

Log open_own_log(const OwnLogOptions& log, const Scope& scope, Result& result) {
  // In Kettle's files the name often lingers with the switch off.
  if (!log.wanted && (scope.conventions().kettle || log.file.empty())) return scope.log();
  if (log.file.empty()) throw Error("missing_option", "the log file has no name");
  std::string path = scope.path(log.file);
  if (files::is_remote(path)) throw Error("unsupported_scheme", "a log must be a local file");
  const DateSettings local{.zone = Zone(scope.conventions().zone)};
  if (log.date) path += DatePattern("_yyyyMMdd", local).print(now());
  if (log.time) path += DatePattern("_HHmmss", local).print(now());
  if (!log.extension.empty()) path += "." + scope.resolve(log.extension);
  if (log.create_folder) fs::create_directories(fs::absolute(path).parent_path());
  result.add_files({{.path = path, .kind = ResultFile::Kind::Log, .added = now()}});
  return also_to_file(scope.log(), path, log.append).at_level(log.level);
}

}  // namespace decant
