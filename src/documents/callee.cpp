#include "documents/callee.h"

#include <filesystem>

#include "documents/kettle_settings.h"
#include "sdk/scope.h"

namespace decant {
namespace {

namespace fs = std::filesystem;

/// Kettle has three ways to say which file is meant, and keeps the stale ones beside the chosen
/// one.
std::string kettle_reference(const Node& entry, const Callee& callee) {
  std::string file = entry.text_at("filename");
  const std::string name = entry.text_at(callee.name_tag);
  const std::string method = entry.text_at("specification_method");
  if (!file.empty() && (name.empty() || !method.starts_with("rep_"))) return file;
  if (name.empty())
    return entry.text_at(callee.is_job ? "job_object_id"
                                       : "trans_object_id");  // a path, in a file repository
  const std::string folder = entry.text_at(callee.folder_tag);
  return folder + (folder.ends_with('/') ? "" : "/") + name;
}

CustomOption file_option(Text& file, const Callee& callee) {
  return {.read =
              [&file, &callee](const Node& node, Syntax syntax) {
                file = syntax == Syntax::Yaml ? node.text : kettle_reference(node, callee);
              },
          .write =
              [&file](Node& node, Syntax syntax) {
                if (syntax == Syntax::Yaml) {
                  node = Node::scalar("", file.raw);
                } else {
                  node.add_at("specification_method", "filename");
                  node.add_at("filename", file.raw);
                }
              },
          .json_schema = R"({"type":"string"})"};
}

std::vector<std::string> places_to_look(const std::string& written, const Scope& scope) {
  std::vector<std::string> places = {scope.local_path(written)};
  if (!scope.document().kettle_behaviour) return places;
  const std::string path = replace_all(written, "\\", "/");
  fs::path folder = fs::absolute(scope.document().file).lexically_normal().parent_path();
  if (!path.starts_with('/')) {
    if (!places.front().starts_with('/')) places.push_back(folder / places.front());
    return places;
  }
  const std::string repository = repository_of(scope.document(), scope.project());
  if (!repository.empty()) places.push_back(repository + path);
  for (; folder != folder.parent_path(); folder = folder.parent_path()) {
    places.push_back(folder.string() + path);
  }
  return places;
}

/// The one file of the folder whose name is this but for letter case, as Windows would find it.
std::optional<std::string> in_other_case(const fs::path& path) {
  std::vector<std::string> found;
  std::error_code unreadable;
  for (const auto& file : fs::directory_iterator(fs::absolute(path).parent_path(), unreadable)) {
    if (equals_ignoring_case(file.path().filename().string(), path.filename().string()) &&
        file.is_regular_file(unreadable)) {
      found.push_back(file.path());
    }
  }
  return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

std::optional<std::string> find_file(const std::string& written, const std::string& extension,
                                     const Scope& scope) {
  std::vector<std::string> paths;
  for (const std::string& place : places_to_look(written, scope)) {
    paths.insert(paths.end(), {place, place + extension});
  }
  for (const std::string& path : paths) {
    std::error_code unreadable;
    if (fs::is_regular_file(path, unreadable)) return path;
  }
  if (!scope.document().kettle_behaviour) return std::nullopt;
  for (const std::string& path : paths) {
    if (auto found = in_other_case(path)) return found;
  }
  return std::nullopt;
}

}  // namespace

void declare_callee(Text& file, const Callee& callee, Options& options) {
  options.custom("file", file_option(file, callee))
      .xml("")
      .role(Role::Document)
      .required()
      .help("Its file, or its folder and name in a repository.");
  options.passes_over("filename|specification_method|trans_object_id|job_object_id");
  options.passes_over(callee.name_tag);
  options.passes_over(callee.folder_tag);
}

Call locate(const Text& file, const Callee& callee, const Scope& scope) {
  const std::string written = scope.resolve(file);
  if (written.empty()) return {file.raw, false};
  const std::string extension = callee.is_job ? ".kjb" : ".ktr";
  try {
    if (const auto path = find_file(written, extension, scope)) return {*path, true};
  } catch (const Error& error) {
    if (error.code() != "windows_path") throw;
  }
  const bool has_extension =
      syntax_of(written) == Syntax::Yaml || to_lower(written).ends_with(extension);
  return {has_extension ? written : written + extension, false};
}

AnyDocument open_callee(const Text& file, const Callee& callee, const Scope& scope) {
  if (file.empty()) throw Error("missing_option", "no {} is chosen", callee.noun());
  const Call found = locate(file, callee, scope);
  if (!found.found) {
    const bool has_variable = found.path.find("${") != std::string::npos;
    throw Error("missing_file", "there is no {} {}", callee.noun(), scope.local_path(found.path))
        .help(has_variable ? "set that variable with -p NAME=VALUE" : "")
        .help(
            "correct the path, map it with --map-path, or name the \"repository\" in decant.yaml");
  }
  AnyDocument document = open_document(found.path, scope.project());
  if (std::holds_alternative<graph::Job>(document) != callee.is_job) {
    throw Error("wrong_kind", "{} is not a {}", found.path, callee.noun());
  }
  return document;
}

}  // namespace decant
