#include "files/hdfs/token.h"

#include <algorithm>
#include <cstdlib>

#include "base/diagnostic.h"
#include "base/file_text.h"
#include "base/secrets.h"

namespace decant::files::hdfs {
namespace {

/// Reads what Hadoop's Writable classes write.
class TokenFile {
 public:
  explicit TokenFile(std::string path)
      : path_(std::move(path)), bytes_(read_whole_file(path_)), rest_(bytes_) {
    if (take(5) != std::string_view("HDTS\0", 5)) throw unreadable();
  }

  std::string_view rest() const { return rest_; }
  std::string_view text() { return take(number()); }

  size_t number() {
    const auto first = static_cast<unsigned char>(take(1).front());
    if (first < 0x80) return first;
    // Otherwise it says how many bytes follow.
    if (first < 0x8C || first > 0x8F) throw unreadable();
    size_t value = 0;
    for (const unsigned char byte : take(0x90 - first)) value = value << 8 | byte;
    return value;
  }

 private:
  Error unreadable() const {
    return Error("bad_token", "{} is not a file of Hadoop's tokens in the Java format", path_)
        .help("make it with `hdfs fetchdt`, or with `hadoop dtutil get -format java`");
  }

  std::string_view take(size_t size) {
    if (size > rest_.size()) throw unreadable();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string path_;
  std::string bytes_;
  std::string_view rest_;
};

/// A service is "address:port", or "ha-hdfs:name" for a name service.
bool is_for(const Cluster& cluster, std::string_view service) {
  if (service.starts_with("ha-")) return service.substr(service.find(':') + 1) == cluster.name;
  return std::ranges::any_of(cluster.name_nodes, [&](std::string_view node) {
    return is_same_host(host_in(node.substr(node.find("://") + 3)), host_in(service));
  });
}

std::string token_in(const std::string& path, const Cluster& cluster) {
  TokenFile file(path);
  for (size_t left = file.number(); left > 0; --left) {
    file.text();  // Its alias.
    const std::string_view start = file.rest();
    file.text();  // Its identifier.
    file.text();  // Its password.
    const std::string_view kind = file.text();
    const std::string_view service = file.text();
    if (kind.find("HDFS") == std::string_view::npos || !is_for(cluster, service)) continue;
    const std::string text = to_base64(start.substr(0, start.size() - file.rest().size()));
    return replace_all(replace_all(replace_all(text, "+", "-"), "/", "_"), "=", "");
  }
  return {};
}

}  // namespace

std::string delegation_token(const Cluster& cluster) {
  const char* given = std::getenv("HADOOP_TOKEN");
  const char* path = std::getenv("HADOOP_TOKEN_FILE_LOCATION");
  std::string token(trim(given != nullptr ? given : ""));
  if (token.empty() && path != nullptr && *path != '\0') token = token_in(path, cluster);
  remember_secret(token);
  return token;
}

}  // namespace decant::files::hdfs
