#pragma once

#include "cli/command.h"
#include "copy/spec.h"
#include "graph/project.h"

namespace decant::cli {

/// A copy with all that its command line said around it, so that it runs the same from any folder.
struct CopyJob {
  using Settings = std::map<std::string, std::string>;

  copy::CopySpec spec;
  /// Its decant.yaml; empty for none.
  std::string project_file;
  /// From -p, --connection and --map-path.
  Settings parameters;
  Settings connections;
  Settings paths;
  std::string source_password_file;
  std::string target_password_file;

  graph::Project project() const;
};

/// The kind of saved job whose definition is a CopyJob.
constexpr std::string_view kCopyKind = "copy";

/// The YAML form of its spec, with more keys for the rest.
std::string definition_of(const CopyJob& job);
/// `name` is for errors.
CopyJob read_definition(const std::string& definition, const std::string& name);

// Each of these returns a sentence on how a later run will find what it took out.

/// Those that are written in its URLs.
std::vector<std::string> drop_passwords(CopyJob& job);
/// Those that are named or used as a password, or hold one of `passwords`.
std::vector<std::string> drop_secret_parameters(CopyJob& job,
                                                const std::vector<std::string>& passwords);

/// A replace of an incremental table means "start over now", which a later run must not repeat.
void drop_starting_over(copy::CopySpec& spec);

}  // namespace decant::cli
