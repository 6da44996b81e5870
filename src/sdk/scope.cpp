#include "sdk/scope.h"

#include "db/address.h"
#include "graph/document.h"
#include "graph/project.h"
#include "sdk/named_cluster.h"
#include "sdk/unset_variables.h"

namespace decant {
namespace {

/// A relative path, taken from the folder of the file that it was written in.
std::string beside(const std::string& file, const std::string& path) {
  const bool is_relative = !path.empty() && !path.starts_with('/') &&
                           path.find("://") == std::string::npos && !path.starts_with("zip:") &&
                           !path.starts_with("gz:");
  return is_relative ? file.substr(0, file.rfind('/') + 1) + path : path;
}

const graph::Connection* find_connection(const std::vector<graph::Connection>& connections,
                                         std::string_view name) {
  for (const graph::Connection& connection : connections) {
    if (equals_ignoring_case(connection.name, name)) return &connection;
  }
  return nullptr;
}

/// The other place, with those settings of the file's connection that are not about the old one.
graph::Connection redirected(const graph::Connection* own, graph::Connection other) {
  if (own == nullptr) return other;
  for (const auto& [code, value] : own->attributes) {
    const bool is_about_the_place =
        code.starts_with("EXTRA_OPTION_") || code.starts_with("CUSTOM_") || code == "PORT_NUMBER";
    if (!is_about_the_place) other.attributes.emplace(code, value);
  }
  return other;
}

const graph::Connection& data_source(const graph::Project& project, const std::string& name) {
  if (const graph::Connection* source = find_connection(project.jndi, name)) return *source;
  throw Error("unknown_connection", "simple-jndi has no data source \"{}\"", name)
      .help(
          "point KETTLE_JNDI_ROOT at the folder of jdbc.properties, or use --connection NAME=URL");
}

Error unknown_connection(const Scope& scope, const std::string& name) {
  if (name.empty()) return Error("unknown_connection", "no database connection is chosen");
  std::vector<std::string> known;
  for (const auto* connections : {&scope.document().connections, &scope.project().connections}) {
    for (const graph::Connection& connection : *connections) known.push_back(connection.name);
  }
  return Error("unknown_connection", "there is no connection \"{}\"", name)
      .help(did_you_mean(name, known))
      .help(message("say where it leads: --connection '{}=URL', or \"connections\" in decant.yaml",
                    name));
}

}  // namespace

int64_t Scope::resolve_integer(const Text& text, int64_t otherwise, std::string_view what) const {
  const std::string resolved = resolve(text);
  if (trim(resolved).empty()) return otherwise;
  if (const auto number = parse_integer(resolved)) return *number;
  Error error("bad_option", "{} is {}, which is not a whole number", what, quoted_value(resolved));
  if (resolved.find("${") != std::string::npos) {
    error = Error("unset_variable", "{} is {}, and that variable is not set", what, resolved)
                .help("set it with -p NAME=VALUE");
  }
  throw Error(error);
}

std::string Scope::path(const Text& text) const {
  return local_path(resolve_every_variable(text, *this));
}

std::string Scope::local_path(std::string_view resolved) const {
  const std::string path = without_cluster_name(project().local_path(resolved), *this);
  return document().kettle_behaviour ? path : beside(document().file, path);
}

db::Address Scope::address(const Text& connection) const {
  const std::string name = resolve(connection);
  const graph::Connection* own = find_connection(document().connections, name);
  const graph::Connection* moved = find_connection(project().connections, name);
  graph::Connection chosen;
  if (moved != nullptr) {
    chosen = redirected(own, *moved);
  } else if (own != nullptr && equals_ignoring_case(own->access, "JNDI")) {
    chosen = redirected(own, data_source(project(), resolve(own->database)));
  } else if (own != nullptr) {
    chosen = *own;
  } else if (name.find(':') != std::string::npos) {
    chosen.url = connection;
  } else {
    throw unknown_connection(*this, name);
  }
  try {
    db::Address address =
        db::address_of(chosen, moved != nullptr ? variables().over_environment() : variables());
    if (address.driver == db::Driver::Sqlite && address.database != ":memory:") {
      address.database = moved != nullptr
                             ? beside(moved->location.file, project().local_path(address.database))
                             : local_path(address.database);
    }
    return address;
  } catch (Error& error) {
    error.at(chosen.location);
    throw;
  }
}

Conventions conventions_of(const graph::Document& document, const graph::Project& project,
                           const Variables& variables) {
  const bool kettle = document.kettle_behaviour;
  Conventions conventions{
      .kettle = kettle,
      .empty_is_null = kettle && !variables.is_on("KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL"),
      .lenient_numbers = kettle && variables.is_on("KETTLE_LENIENT_STRING_TO_NUMBER_CONVERSION"),
      .zone = project.zone,
      .locale = project.locale,
      .charset = project.charset,
      .line_end = project.line_end,
  };
  for (const Type type :
       {Type::Integer, Type::Number, Type::BigNumber, Type::Date, Type::Timestamp}) {
    const std::string name = message("KETTLE_DEFAULT_{}_FORMAT", to_upper(type_name(type)));
    conventions.default_masks[static_cast<size_t>(type)] = variables.get(name).value_or("");
  }
  return conventions;
}

}  // namespace decant
