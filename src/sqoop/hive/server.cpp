#include <cstdlib>
#include <filesystem>

#include "base/environment.h"
#include "db/credentials.h"
#include "engine/run.h"
#include "files/hdfs/settings.h"
#include "sqoop/hive/options.h"

namespace decant::sqoop {
namespace {

CommandLine::Values hive_site(const CommandLine& line) {
  const std::string home = line.value("hive-home").value_or(environment_value("HIVE_HOME"));
  for (const std::string& folder :
       {environment_value("HIVE_CONF_DIR"), home.empty() ? "" : home + "/conf"}) {
    const std::string path = folder + "/hive-site.xml";
    if (!folder.empty() && std::filesystem::exists(path)) return files::hdfs::read_site_file(path);
  }
  return {};
}

/// Empty if the settings name neither a host nor a port.
std::string url_in(const CommandLine::Values& site) {
  const auto value = [&](std::string_view name) {
    const auto found = site.find(message("hive.server2.{}", name));
    return found == site.end() ? "" : found->second;
  };
  const bool by_http = equals_ignoring_case(value("transport.mode"), "http");
  std::string host = value("thrift.bind.host");
  const std::string port = value(by_http ? "thrift.http.port" : "thrift.port");
  if (host.empty() && port.empty()) return "";
  if (host.empty() || host == "0.0.0.0") host = "localhost";
  std::string url = message("jdbc:hive2://{}:{}/", host, port);
  if (by_http) url += ";transportMode=http;httpPath=" + value("thrift.http.path");
  if (equals_ignoring_case(value("use.SSL"), "true")) url += ";ssl=true";
  if (equals_ignoring_case(value("authentication"), "nosasl")) url += ";auth=noSasl";
  if (equals_ignoring_case(value("authentication"), "kerberos"))
    url += ";principal=" + value("authentication.kerberos.principal");
  return url;
}

db::Address find_server(const CommandLine& line, const graph::Project& project) {
  if (line.has("hs2-url")) return db::parse_url(line.text("hs2-url"));
  const std::string named = environment_value("DECANT_HIVE_URL");
  if (!named.empty()) return db::parse_url(named);
  for (const graph::Connection& connection : project.connections) {
    if (equals_ignoring_case(connection.name, "hive"))
      return db::address_of(connection, project.variables.over_environment());
  }
  const std::string url = url_in(hive_site(line));
  if (!url.empty()) return db::parse_url(url);
  throw Error("no_server", "nothing says where HiveServer2 is")
      .help(
          "give --hs2-url jdbc:hive2://HOST:PORT, set DECANT_HIVE_URL, add a connection named hive "
          "to decant.yaml, or point HIVE_CONF_DIR at the folder of hive-site.xml");
}

}  // namespace

db::Address hive_address(const CommandLine& line, const Session& session) {
  db::Address address = find_server(line, session.runtime.project);
  if (address.driver != db::Driver::Hive)
    throw Error("bad_address", "{} is no HiveServer2", address.display());
  if (line.has("hs2-user")) address.user = line.text("hs2-user");
  if (line.has("hs2-password")) address.password = line.text("hs2-password");
  // Sqoop's `hive` command runs as this user.
  if (address.user.empty()) address.user = environment_value("HADOOP_USER_NAME");
  if (address.user.empty()) address.user = environment_value("USER");
  db::find_password(address, {.variable = "DECANT_HIVE_PASSWORD"}, session.stop);
  return address;
}

}  // namespace decant::sqoop
