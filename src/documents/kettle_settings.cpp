#include "documents/kettle_settings.h"

#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/properties.h"
#include "base/version.h"
#include "documents/kettle_connection.h"
#include "documents/xml.h"
#include "values/calendar.h"

namespace decant {
namespace {

namespace fs = std::filesystem;

/// The first of these environment variables that is set.
std::string environment(std::initializer_list<const char*> names, std::string otherwise = {}) {
  for (const char* name : names) {
    if (const char* value = std::getenv(name); value != nullptr && *value != '\0') return value;
  }
  return otherwise;
}

bool is_file(const std::string& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable);
}

void set_system_properties(graph::Project& project) {
  const std::string lang = environment({"LC_ALL", "LC_CTYPE", "LANG"});
  const std::vector<std::string> parts = split(lang.substr(0, lang.find('@')), ".");
  if (parts[0].find('_') != std::string::npos) project.locale = parts[0];
  if (parts.size() > 1 && to_lower(parts[1]) != "utf8") project.charset = parts[1];
  project.zone = Zone::system_name();
  publish_conventions(project);

  const passwd* user = getpwuid(geteuid());
  utsname system{};
  uname(&system);
  const Properties properties = {
      {"user.name", user != nullptr ? user->pw_name : environment({"USER"})},
      {"user.home", environment({"HOME"}, user != nullptr ? user->pw_dir : "/")},
      {"user.dir", fs::current_path()},
      {"java.io.tmpdir", environment({"TMPDIR"}, "/tmp")},
      {"os.name", system.sysname},
      {"os.version", system.release},
      {"os.arch", "amd64"},
      {"file.separator", "/"},
      {"path.separator", ":"},
      {"Internal.Kettle.Version", std::string(kKettleVersion)},
      {"Internal.Kettle.Build.Version", std::string(kKettleVersion)},
  };
  for (const auto& [name, value] : properties) project.variables.set(name, value);
  // Kettle's start scripts pass these on.
  for (const char* name : {"KETTLE_HOME", "KETTLE_JNDI_ROOT", "KETTLE_REPOSITORY"}) {
    if (!environment({name}).empty()) project.variables.set(name, environment({name}));
  }
}

/// Cuts at blanks outside quotes, and drops the quotes.
std::vector<std::string> shell_words(std::string_view text) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (const char letter : text) {
    if (letter == quote || (quote == 0 && (letter == '"' || letter == '\''))) {
      quote = quote == 0 ? letter : 0;
    } else if (quote == 0 && trim({&letter, 1}).empty()) {
      words.emplace_back();
    } else {
      words.back() += letter;
    }
  }
  return words;
}

void read_java_options(graph::Project& project) {
  Variables& variables = project.variables;
  for (const std::string& word : shell_words(environment({"PENTAHO_DI_JAVA_OPTIONS"}))) {
    if (!word.starts_with("-D")) continue;
    const size_t equals = std::min(word.find('='), word.size());
    variables.set(word.substr(2, equals - 2), word.substr(std::min(equals + 1, word.size())));
  }
  project.zone = *variables.get("user.timezone");
  project.charset = *variables.get("file.encoding");
  project.line_end = *variables.get("line.separator");
  project.locale = *variables.get("user.language");
  if (!variables.get("user.country")->empty())
    project.locale += "_" + *variables.get("user.country");
}

void read_jndi(graph::Project& project) {
  const std::string path =
      project.variables.get("KETTLE_JNDI_ROOT").value_or("simple-jndi") + "/jdbc.properties";
  if (!is_file(path)) return;
  std::map<std::string, graph::Connection> sources;
  for (const auto& [key, value] : read_properties(path, "ISO-8859-1")) {
    const size_t slash = key.rfind('/');
    graph::Connection& source = sources[key.substr(0, slash)];
    source.name = key.substr(0, slash);
    source.location = {path};
    if (key.ends_with("/url")) source.url = std::string(trim(value));
    if (key.ends_with("/user")) source.user = std::string(trim(value));
    if (key.ends_with("/password")) source.password = value;
  }
  for (auto& [name, source] : sources) project.jndi.push_back(std::move(source));
}

/// A file of Kettle's own, in the working folder or else in its settings folder.
std::string settings_file(const graph::Project& project, const std::string& name) {
  return is_file(name) ? name : project.kettle_folder + "/" + name;
}

Node read_repositories(const graph::Project& project) {
  const std::string path = settings_file(project, "repositories.xml");
  return is_file(path) ? read_xml(path) : Node{};
}

std::vector<graph::Connection> shared_connections(const graph::Document& document,
                                                  const graph::Project& project) {
  Variables variables = project.variables;
  for (const char* name : {"Internal.Entry.Current.Directory", "Internal.Job.Filename.Directory",
                           "Internal.Transformation.Filename.Directory"}) {
    variables.set(name, fs::absolute(document.file).parent_path().string());
  }
  std::string path = variables.resolve(document.shared_objects_file);
  if (path.empty()) path = variables.resolve(variables.get("KETTLE_SHARED_OBJECTS").value_or(""));
  path = path.empty() ? project.kettle_folder + "/shared.xml" : project.local_path(path);

  std::vector<graph::Connection> connections;
  if (!is_file(path)) return connections;
  const Node shared = read_xml(path);
  for (const Node* element : shared.find_all("connection")) {
    connections.push_back(read_kettle_connection(*element, path));
  }
  return connections;
}

/// A file repository keeps each connection in a .kdb file at its root.
std::vector<graph::Connection> repository_connections(const std::string& root) {
  std::vector<graph::Connection> connections;
  std::error_code unreadable;
  for (const fs::directory_entry& file : fs::directory_iterator(root, unreadable)) {
    if (file.path().extension() != ".kdb") continue;
    connections.push_back(read_kettle_connection(read_xml(file.path()), file.path()));
  }
  return connections;
}

}  // namespace

void publish_conventions(graph::Project& project) {
  const std::vector<std::string> locale = split(replace_all(project.locale, "-", "_"), "_");
  project.variables.set("user.language", locale[0]);
  project.variables.set("user.country", locale.size() > 1 ? locale[1] : "");
  project.variables.set("user.timezone", project.zone);
  project.variables.set("file.encoding", project.charset);
  project.variables.set("line.separator", project.line_end);
}

graph::Project read_kettle_settings() {
  graph::Project project;
  set_system_properties(project);
  read_java_options(project);
  Variables& variables = project.variables;
  project.kettle_folder =
      variables.get("KETTLE_HOME").value_or(*variables.get("user.home")) + "/.kettle";
  if (const std::string path = settings_file(project, "kettle.properties"); is_file(path)) {
    for (const auto& [name, value] : read_properties(path, "ISO-8859-1")) {
      variables.set(name, variables.resolve(value));
    }
  }
  read_jndi(project);
  return project;
}

std::vector<std::string> repository_names(const graph::Project& project) {
  const Node repositories = read_repositories(project);
  std::vector<std::string> names;
  for (const Node* repository : repositories.find_all("repository")) {
    names.push_back(repository->text_at("name"));
  }
  return names;
}

std::string find_repository(const graph::Project& project, std::string_view name) {
  const Node repositories = read_repositories(project);
  for (const Node* repository : repositories.find_all("repository")) {
    if (!equals_ignoring_case(repository->text_at("name"), name)) continue;
    if (repository->text_at("id") == "KettleFileRepository") {
      return project.local_path(project.variables.resolve(repository->text_at("base_directory")));
    }
    if (!project.repository.empty()) break;
    throw Error("unsupported_repository", "\"{}\" is not a file repository", name)
        .help("export it to files, and name their folder as \"repository\" in decant.yaml");
  }
  if (!project.repository.empty()) return project.repository;
  throw Error("unknown_repository", "repositories.xml has no repository \"{}\"", name)
      .help(did_you_mean(name, repository_names(project)))
      .help("set KETTLE_HOME, or name its folder as \"repository\" in decant.yaml");
}

std::string repository_of(const graph::Document& document, const graph::Project& project) {
  if (!project.repository.empty()) return project.repository;
  std::string folder = fs::absolute(document.file).lexically_normal().parent_path();
  const std::string& inner = document.repository_folder;
  if (inner == "/") return folder;
  if (!inner.starts_with('/') || !folder.ends_with(inner)) return {};
  return folder.substr(0, folder.size() - inner.size());
}

AnyDocument open_document(const std::string& path, const graph::Project& project) {
  return with_shared_connections(load_document(path), project);
}

AnyDocument with_shared_connections(AnyDocument loaded, const graph::Project& project) {
  auto& document = std::visit([](auto& graph) -> graph::Document& { return graph; }, loaded);
  if (!document.kettle_behaviour) return loaded;

  // The first of a name counts. In Kettle a shared connection outranks the file's own copy, and so
  // does that of a repository which the run is connected to.
  auto& connections = document.connections;
  const auto stored = repository_connections(repository_of(document, project));
  connections.insert(project.repository.empty() ? connections.end() : connections.begin(),
                     stored.begin(), stored.end());
  try {
    const auto shared = shared_connections(document, project);
    connections.insert(connections.begin(), shared.begin(), shared.end());
  } catch (const Error& error) {
    // Kettle goes on without a shared file that is not there.
    if (error.code() != "windows_path") throw;
  }
  return loaded;
}

}  // namespace decant
