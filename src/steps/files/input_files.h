#pragma once

#include "files/file_system.h"
#include "options/options.h"
#include "sdk/scope.h"

namespace decant {

/// One line of a step's list of files: a file, or a folder with patterns for the names in it.
struct FileChoice {
  Text path;
  Text matching;
  Text except;
  bool required = true;
  bool subfolders = false;
  /// Kettle's named cluster, which only `read_text` has an option for.
  std::string cluster;
};

void declare_file_choice(FileChoice& choice, Options& options);

struct InputFiles {
  struct Missing {
    std::string path;
    /// It is there, but cannot be read or holds no file that matches.
    bool exists = false;
    Error error;
  };

  std::vector<files::FileInfo> found;
  /// Only those that are required.
  std::vector<Missing> missing;
};

/// Throws for an address or a pattern that decant cannot use. It touches no file.
void check_file_choices(const std::vector<FileChoice>& choices, const Scope& scope);
/// The file, folder or pattern of each.
std::vector<std::string> chosen_paths(const std::vector<FileChoice>& choices, const Scope& scope);
/// In Kettle's order: each folder sorts all that was found so far.
InputFiles find_input_files(const std::vector<FileChoice>& choices, const Scope& scope);
/// The same for a step that reads rows. Without Kettle's behaviour, a folder of parts that is named
/// without a pattern gives no file whose name starts with . or _, such as _SUCCESS.
InputFiles find_data_files(const std::vector<FileChoice>& choices, const Scope& scope);
/// Those of one folder, by name. Throws if it has none, or a folder whose rows would be left out.
std::vector<files::FileInfo> data_files_in(const std::string& folder);

/// A file by a name that came from a row. One that is not there fails when it is opened.
files::FileInfo file_named(const std::string& name, const Scope& scope);

}  // namespace decant
