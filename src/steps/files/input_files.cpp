#include "steps/files/input_files.h"

#include <fnmatch.h>

#include <algorithm>

#include "files/walk.h"
#include "sdk/doubtful_files.h"
#include "sdk/named_cluster.h"

namespace decant {
namespace {

/// A choice with its variables resolved.
class Search {
 public:
  Search(const FileChoice& choice, const Scope& scope)
      : path_(scope.path(on_cluster(choice.path, choice.cluster, scope))) {
    const std::string matching = scope.resolve(choice.matching);
    filter_ = files::NameFilter(matching, scope.resolve(choice.except));
    files::file_system_of(path_);
    const size_t name = path_.rfind('/') + 1;
    if (!scope.conventions().kettle && path_.find_first_of("*?", name) != std::string::npos) {
      wildcard_ = path_.substr(name);
      path_ = name == 0 ? "." : path_.substr(0, name);
    }
    wanted_ = wildcard_.empty() ? matching : wildcard_;
  }

  const std::string& path() const { return path_; }

  bool wants(const std::string& name) const {
    if (!wildcard_.empty() && ::fnmatch(wildcard_.c_str(), name.c_str(), FNM_PERIOD) != 0) {
      return false;
    }
    return filter_.wants(name);
  }

  bool has_pattern() const { return !wanted_.empty(); }

  Error nothing_matches() const {
    return Error("missing_file", "{} holds no file{}", path_,
                 wanted_.empty() ? "" : " that matches " + wanted_);
  }

 private:
  std::string path_;
  std::string wildcard_;
  std::string wanted_;
  files::NameFilter filter_;
};

/// Hadoop's tools, and decant, keep what is no data under such names beside their parts.
void drop_markers(std::vector<files::FileInfo>& inside) {
  const auto is_part = [](const files::FileInfo& file) { return file.name().starts_with("part-"); };
  if (std::ranges::none_of(inside, is_part)) return;
  std::erase_if(inside,
                [](const files::FileInfo& file) { return file.name().find_first_of("._") == 0; });
}

/// Appends what one choice finds, or says why it finds nothing.
std::optional<InputFiles::Missing> add_files(const FileChoice& choice, const Scope& scope,
                                             bool drops_markers,
                                             std::vector<files::FileInfo>& found) {
  const Search search(choice, scope);
  const std::string& path = search.path();
  if (path.empty()) return std::nullopt;
  const auto info = files::file_system_of(path).info(path);
  if (!info) return {{path, false, errno_error("cannot read " + path, ENOENT)}};
  if (!info->is_readable) return {{path, true, errno_error("cannot read " + path, EACCES)}};
  if (!info->is_folder) {
    doubt_if_found_by_blank({choice.path}, {&*info, 1}, scope);
    found.push_back(*info);
    return std::nullopt;
  }
  auto inside = files::find_files(path, choice.subfolders,
                                  [&](const std::string& name) { return search.wants(name); });
  if (drops_markers && !search.has_pattern()) drop_markers(inside);
  doubt_if_found_by_blank({choice.path, choice.matching, choice.except}, inside, scope);
  found.insert(found.end(), inside.begin(), inside.end());
  std::ranges::stable_sort(found, {}, &files::FileInfo::path);
  if (inside.empty()) return {{path, true, search.nothing_matches()}};
  return std::nullopt;
}

InputFiles find_all(const std::vector<FileChoice>& choices, const Scope& scope,
                    bool drops_markers) {
  InputFiles files;
  for (const FileChoice& choice : choices) {
    auto missing = add_files(choice, scope, drops_markers, files.found);
    if (!missing) continue;
    if (choice.required) {
      missing->error.at({missing->path});
      files.missing.push_back(std::move(*missing));
    } else {
      scope.log().warn(message("{}; going on, as it is not required", missing->error.what()));
    }
  }
  return files;
}

}  // namespace

void declare_file_choice(FileChoice& choice, Options& options) {
  options.text(choice.path, "path")
      .xml("name")
      .role(Role::Path)
      .required()
      .injected("FILENAME")
      .help("A file or a folder. Without Kettle's behaviour, its last part may hold * and ?.");
  options.text(choice.matching, "matching")
      .xml("filemask")
      .injected("FILEMASK")
      .help("In a folder, a regular expression that a file's whole name must match.");
  options.text(choice.except, "except")
      .xml("exclude_filemask")
      .injected("EXCLUDE_FILEMASK")
      .help("A regular expression for names to leave out.");
  options.flag(choice.required, "required")
      .xml("file_required")
      .injected("FILE_REQUIRED")
      .help("Whether it is an error to find no file.");
  options.flag(choice.subfolders, "subfolders")
      .xml("include_subfolders")
      .injected("INCLUDE_SUBFOLDERS")
      .help("Searches the folders inside too.");
}

void check_file_choices(const std::vector<FileChoice>& choices, const Scope& scope) {
  for (const FileChoice& choice : choices) std::ignore = Search(choice, scope);
}

std::vector<std::string> chosen_paths(const std::vector<FileChoice>& choices, const Scope& scope) {
  std::vector<std::string> paths;
  paths.reserve(choices.size());
  for (const FileChoice& choice : choices)
    paths.push_back(scope.path(on_cluster(choice.path, choice.cluster, scope)));
  return paths;
}

InputFiles find_input_files(const std::vector<FileChoice>& choices, const Scope& scope) {
  return find_all(choices, scope, false);
}

InputFiles find_data_files(const std::vector<FileChoice>& choices, const Scope& scope) {
  return find_all(choices, scope, !scope.conventions().kettle);
}

std::vector<files::FileInfo> data_files_in(const std::string& folder) {
  std::vector<files::FileInfo> inside = files::file_system_of(folder).list(folder);
  drop_markers(inside);
  std::ranges::sort(inside, {}, &files::FileInfo::path);
  if (inside.empty()) throw Error("missing_file", "{} holds no file", folder).at({folder});
  if (const auto inner = std::ranges::find_if(inside, &files::FileInfo::is_folder);
      inner != inside.end()) {
    throw Error("nested_folder", "{} is a folder, whose rows would be left out", inner->path)
        .help(R"(use read_text, which has "subfolders" and patterns)");
  }
  return inside;
}

files::FileInfo file_named(const std::string& name, const Scope& scope) {
  const std::string path = scope.local_path(name);
  return files::file_system_of(path).info(path).value_or(files::FileInfo{path});
}

}  // namespace decant
