#include "files/hdfs/address.h"

#include <netdb.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <set>

#include "base/diagnostic.h"
#include "base/environment.h"
#include "base/percent.h"
#include "base/secrets.h"
#include "net/link.h"

namespace decant::files::hdfs {
namespace {

constexpr size_t kNone = std::string::npos;
constexpr int64_t kRpcPort = 8020;
constexpr int64_t kHttpPort = 9870;
constexpr int64_t kHttpsPort = 9871;
constexpr std::string_view kRpcAddress = "dfs.namenode.rpc-address";

std::string normal_path(std::string_view path) {
  std::vector<std::string> names;
  for (std::string& name : split(path, "/")) {
    if (name == ".." && !names.empty()) names.pop_back();
    if (!name.empty() && name != "." && name != "..") names.push_back(std::move(name));
  }
  return "/" + join(names, "/");
}

int64_t port_in(std::string_view authority, int64_t otherwise) {
  const std::string_view rest = authority.substr(host_in(authority).size());
  if (rest.size() < 2) return otherwise;
  if (const auto port = parse_integer(rest.substr(1))) return *port;
  throw Error("bad_url", "{} is not a host and a port", quoted_value(authority));
}

std::set<std::string> addresses_of(const std::string& host) {
  addrinfo* first = nullptr;
  if (::getaddrinfo(host.c_str(), nullptr, nullptr, &first) != 0) return {};
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(first, ::freeaddrinfo);
  std::set<std::string> addresses;
  for (const addrinfo* each = first; each != nullptr; each = each->ai_next) {
    addresses.emplace(reinterpret_cast<const char*>(each->ai_addr), each->ai_addrlen);
  }
  return addresses;
}

bool is_same_service(const std::string& one, const std::string& other) {
  return port_in(one, kRpcPort) == port_in(other, kRpcPort) &&
         is_same_host(host_in(one), host_in(other));
}

std::optional<Address> default_file_system(const Settings& settings) {
  auto url = settings.get("fs.defaultFS");
  if (!url) url = settings.get("fs.default.name");
  if (!url || url->find("hdfs://") == kNone) return std::nullopt;
  return Address(*url);
}

/// Finds NameNodes' web addresses. Their settings end in a suffix such as ".service.node".
class Locator {
 public:
  Locator(const Settings& settings, bool is_secure, Cluster& cluster)
      : settings_(settings),
        scheme_(is_secure ? "https" : "http"),
        usual_port_(is_secure ? kHttpsPort : kHttpPort),
        cluster_(cluster) {}

  bool add_name_service(const std::string& name) {
    const auto nodes = settings_.get("dfs.ha.namenodes." + name);
    for (const std::string& node : nodes ? split(*nodes, ",") : std::vector<std::string>{""}) {
      const std::string suffix = nodes ? message(".{}.{}", name, trim(node)) : "." + name;
      const auto rpc = settings_.get(message("{}{}", kRpcAddress, suffix));
      if (rpc || web_address(suffix)) add(host_in(rpc.value_or("")), web_address(suffix));
    }
    return !cluster_.name_nodes.empty();
  }

  void add_web_address(const std::string& authority) { add("", authority); }

  void add_rpc_address(const std::string& authority) {
    const std::string host = host_in(authority);
    for (const auto& [name, value] : settings_.all()) {
      if (!name.starts_with(kRpcAddress)) continue;
      if (!is_same_service(settings_.get(name).value_or(""), authority)) continue;
      return add(host, web_address(name.substr(kRpcAddress.size())));
    }
    // The plain setting is about the default file system, which may be another cluster.
    const auto home = default_file_system(settings_);
    const auto web = web_address("");
    const bool fits = home ? is_same_service(home->authority, authority)
                           : web && (is_any_host(*web) || is_same_host(host_in(*web), host));
    add(host, fits ? web : std::nullopt);
  }

 private:
  static bool is_any_host(const std::string& authority) { return host_in(authority) == "0.0.0.0"; }

  std::optional<std::string> web_address(std::string_view suffix) const {
    return settings_.get(message("dfs.namenode.{}-address{}", scheme_, suffix));
  }

  void add(const std::string& host, const std::optional<std::string>& web) {
    const std::string authority = web.value_or(host);
    const int64_t port = port_in(authority, 0);
    cluster_.port_is_assumed = cluster_.port_is_assumed || port == 0;
    cluster_.name_nodes.push_back(net::server_url(
        scheme_, is_any_host(authority) && !host.empty() ? host : host_in(authority),
        port != 0 ? port : usual_port_));
  }

  const Settings& settings_;
  std::string scheme_;
  int64_t usual_port_;
  Cluster& cluster_;
};

}  // namespace

Address::Address(std::string_view url) : scheme(to_lower(url.substr(0, url.find(':')))) {
  url.remove_prefix(std::min(scheme.size() + 1, url.size()));
  if (url.starts_with("//")) {
    authority = url.substr(2, url.find('/', 2) - 2);
    url.remove_prefix(2 + authority.size());
  }
  if (const size_t at = authority.rfind('@'); at != kNone) {
    const size_t colon = std::min(authority.find(':'), at);
    if (colon < at) remember_secret(authority.substr(colon, at + 1 - colon));
    user = percent_decoded(authority.substr(0, colon));
    authority.erase(0, at + 1);
  }
  path = normal_path(url);
}

std::string Address::origin() const {
  return message("{}://{}{}{}", scheme, percent_encoded(user), user.empty() ? "" : "@", authority);
}

std::string default_user() {
  const std::string named = environment_value("HADOOP_USER_NAME");
  return named.empty() ? login_name() : named;
}

Cluster locate(const Address& address, const Settings& settings) {
  Address whole = address;
  if (address.authority.empty()) {
    const auto home = default_file_system(settings);
    if (!home || home->authority.empty()) {
      throw Error("bad_url", "{}/ names no cluster, and fs.defaultFS names none", address.origin())
          .help("write hdfs://HOST:PORT/PATH, or set HADOOP_CONF_DIR");
    }
    whole = *home;
  }
  Cluster cluster{.name = whole.authority,
                  .user = address.user.empty() ? default_user() : address.user};
  const bool is_rpc = whole.scheme == "hdfs";
  const bool is_secure =
      address.scheme == "swebhdfs" || whole.scheme == "swebhdfs" ||
      (is_rpc && equals_ignoring_case(settings.get("dfs.http.policy").value_or(""), "HTTPS_ONLY"));
  Locator locator(settings, is_secure, cluster);
  if (locator.add_name_service(host_in(whole.authority))) return cluster;
  if (is_rpc) {
    locator.add_rpc_address(whole.authority);
  } else {
    locator.add_web_address(whole.authority);
  }
  return cluster;
}

std::string host_in(std::string_view authority) {
  const size_t start = authority.starts_with('[') ? authority.find(']') : 0;
  return std::string(authority.substr(0, authority.find(':', start)));
}

bool is_same_host(const std::string& one, const std::string& other) {
  if (equals_ignoring_case(one, other)) return true;
  const std::set<std::string> addresses = addresses_of(one);
  return std::ranges::any_of(addresses_of(other),
                             [&](const std::string& each) { return addresses.contains(each); });
}

}  // namespace decant::files::hdfs
