#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/log.h"
#include "base/variables.h"
#include "values/batch.h"

namespace decant::db {
class Reader;
}

namespace decant::script {

class Engine;

/// All that a script can reach outside itself. The step or job entry that runs it fills this.
struct Host {
  /// Of the step or entry, and of its transformation or job.
  std::string name;
  std::string document_name;
  std::string document_file;
  Conventions conventions;
  Log log;
  std::stop_token stop;

  std::function<const Variables&()> variables;
  /// The scope is Kettle's letter: s, r, p or g; or t for the step alone.
  std::function<void(const std::string& name, const std::string& value, char scope)> set_variable;
  std::function<std::string(std::string_view)> local_path;
  /// Asked before each change outside the run, which it describes as "delete x". False withholds
  /// the change. If the script `needs_answer`, it throws instead.
  std::function<bool(const std::string& change, bool needs_answer)> permits;
  /// In a preview the database refuses changes. A trial's does not, so there it is not called.
  bool is_trial = false;
  std::function<std::vector<Batch>(const std::string& connection, const std::string& sql)> query;
};

/// For `Host::query`. Throws past the 256 MB that a script may read at once.
std::vector<Batch> read_all(db::Reader& reader);

/// What steps and job entries have in common. The Scope must outlive it.
template <typename Scope>
Host host_within(const Scope& scope) {
  return {.name = scope.name(),
          .document_name = scope.document().name,
          .document_file = scope.document().file,
          .conventions = scope.conventions(),
          .log = scope.log(),
          .stop = scope.stop(),
          .variables = [&scope]() -> const Variables& { return scope.variables(); },
          .local_path = [&scope](std::string_view path) { return scope.local_path(path); }};
}

// These give the files of runtime/ their `host` functions. The host must outlive the engine.

/// Patterns of dates, numbers and text; zones, character sets and digests.
void provide_formats(Engine& engine, const Host& host);
/// Variables, the log, files, programs, databases and other scripts.
void provide_system(Engine& engine, const Host& host);

}  // namespace decant::script
