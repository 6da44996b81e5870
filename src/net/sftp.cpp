#include "net/sftp.h"

#include <algorithm>
#include <set>

#include "base/hex.h"
#include "base/percent.h"
#include "base/secrets.h"
#include "net/curl.h"

namespace decant::net {
namespace {

constexpr size_t kLargestListing = size_t{256} << 20;

/// What follows the eight columns of a line like those of `ls -l`.
std::string name_in(std::string_view line) {
  size_t at = 0;
  for (int column = 0; column < 8; ++column) at = line.find(' ', line.find_first_not_of(' ', at));
  return at == std::string_view::npos ? "" : std::string(line.substr(at + 1));
}

}  // namespace

SftpFolder::SftpFolder(SftpServer server, std::stop_token stop)
    : server_(std::move(server)), curl_(std::make_unique<Curl>(server_.link, std::move(stop))) {
  remember_secret(server_.login.password);
  remember_secret(server_.passphrase);
  std::string& folder = server_.folder;
  if (!folder.empty() && !folder.ends_with('/')) folder += '/';
  if (folder.starts_with("~/")) folder.erase(0, 2);
}

SftpFolder::~SftpFolder() = default;

void SftpFolder::begin(const std::string& path) {
  const std::string whole = path.starts_with('/') ? path : "/~/" + path;
  Curl& curl = *curl_;
  curl.begin(server_url("sftp", server_.host, server_.port) + percent_encoded(whole, "-._~/"),
             "sftp");
  curl.set(CURLOPT_PATH_AS_IS, 1L);
  curl.set(CURLOPT_HTTPPROXYTUNNEL, 1L);
  curl.set(CURLOPT_SSH_KNOWNHOSTS, server_.known_hosts);
  curl.set(CURLOPT_SSH_COMPRESSION, long{server_.compress});
  curl.set(CURLOPT_USERNAME, server_.login.user);
  curl.set(CURLOPT_PASSWORD, server_.login.password);
  long ways = server_.key_file.empty() ? 0 : CURLSSH_AUTH_PUBLICKEY;
  if (!server_.login.password.empty()) ways |= CURLSSH_AUTH_PASSWORD | CURLSSH_AUTH_KEYBOARD;
  curl.set(CURLOPT_SSH_AUTH_TYPES, ways != 0 ? ways : CURLSSH_AUTH_PUBLICKEY | CURLSSH_AUTH_AGENT);
  if (server_.key_file.empty()) return;
  curl.set(CURLOPT_SSH_PRIVATE_KEYFILE, server_.key_file);
  curl.set(CURLOPT_KEYPASSWD, server_.passphrase);
}

void SftpFolder::perform() {
  try {
    curl_->perform();
  } catch (const Error& error) {
    if (error.code() != "certificate") throw;
    throw Error("host_key", "the key of {} is not in {}, or has changed", server_.host,
                server_.known_hosts)
        .help(message("check the key that `ssh-keyscan -p {} {}` prints, and add it to that file",
                      server_.port != 0 ? server_.port : 22, server_.host));
  }
}

std::vector<std::string> SftpFolder::listing(bool only_names) {
  std::string text;
  begin(server_.folder);
  curl_->set(CURLOPT_DIRLISTONLY, long{only_names});
  curl_->receive_into([&](std::string_view bytes) {
    text += bytes;
    if (text.size() > kLargestListing) throw Error("limit", "a folder's list exceeds 256 MB");
  });
  perform();
  return split(text, "\n");
}

std::vector<std::string> SftpFolder::list() {
  std::vector<std::string> names = listing(true);
  std::set<std::string> others = {"", ".", ".."};
  for (const std::string& line : listing(false)) {
    if (line.starts_with('d')) others.insert(name_in(line));
  }
  std::erase_if(names, [&](const std::string& name) {
    return others.contains(name) || (name.starts_with(".decant-") && name.ends_with(".tmp"));
  });
  for (const std::string& name : names) {
    if (name.find('/') == std::string::npos) continue;
    throw Error("network", "{} lists {}, which is no name", server_.host, quoted_value(name));
  }
  std::ranges::sort(names);
  return names;
}

void SftpFolder::get(const std::string& name, Receiver receiver) {
  begin(server_.folder + name);
  curl_->receive_into(std::move(receiver));
  perform();
}

void SftpFolder::put(const std::string& name, Sender sender, bool create_folder) {
  begin(server_.folder + name);
  curl_->set(CURLOPT_FTP_CREATE_MISSING_DIRS, long{create_folder});
  curl_->send_from(std::move(sender));
  perform();
}

void SftpFolder::put_whole(const std::string& name, Sender sender, bool create_folder) {
  const std::string hidden = message(".decant-{}.tmp", random_hex(8));
  const std::string rename = message("rename {} {}", argument(hidden), argument(name));
  try {
    put(hidden, std::move(sender), create_folder);
    if (try_command(rename)) return;
    // SFTP's rename replaces nothing. The old file goes only if the server renames at all.
    const std::string spare = ".decant-old" + hidden;
    command(message("rename {} {}", argument(hidden), argument(spare)));
    command(message("rename {} {}", argument(spare), argument(hidden)));
    remove(name);
    command(rename);
  } catch (Error& error) {
    const bool was_connected =
        error.code() != "host_key" && curl_->outcome() != CURLE_LOGIN_DENIED &&
        curl_->outcome() != CURLE_OPERATION_TIMEDOUT && curl_->outcome() != CURLE_COULDNT_CONNECT;
    if (was_connected) try_command("rm " + argument(hidden));
    error.note("while sending " + name);
    throw;
  }
}

void SftpFolder::remove(const std::string& name) { command("rm " + argument(name)); }

void SftpFolder::command(const std::string& line) {
  CurlList lines;
  lines.add(line);
  begin("");
  curl_->set(CURLOPT_NOBODY, 1L);
  curl_->set(CURLOPT_QUOTE, lines.get());
  perform();
}

bool SftpFolder::try_command(const std::string& line) {
  try {
    command(line);
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::string SftpFolder::argument(const std::string& name) const {
  const std::string path = replace_all(server_.folder + name, "\\", "\\\\");
  return message("\"{}\"", replace_all(path, "\"", "\\\""));
}

}  // namespace decant::net
