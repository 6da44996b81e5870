#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>
#include <vector>

#include "net/link.h"

namespace decant::net {

class Curl;

struct SftpServer {
  std::string host;
  int64_t port = 0;
  /// Without a password or a key, the user's own keys and agent are tried.
  Login login;
  std::string key_file;
  std::string passphrase;
  /// OpenSSH's file. A server whose key it lacks is refused.
  std::string known_hosts;
  bool compress = false;
  LinkSettings link;
  /// From the root, or else from the user's home.
  std::string folder;
};

/// The files of one folder on an SFTP server, for one thread. It connects at the first call.
class SftpFolder {
 public:
  SftpFolder(SftpServer server, std::stop_token stop);
  ~SftpFolder();

  /// The names of its files, sorted.
  std::vector<std::string> list();
  void get(const std::string& name, Receiver receiver);
  /// Writes straight to that name.
  void put(const std::string& name, Sender sender, bool create_folder);
  /// Writes to a hidden name and renames it, so that the file appears whole.
  void put_whole(const std::string& name, Sender sender, bool create_folder);
  void remove(const std::string& name);

 private:
  void begin(const std::string& path);
  void perform();
  std::vector<std::string> listing(bool only_names);
  void command(const std::string& line);
  /// Whether it worked.
  bool try_command(const std::string& line);
  std::string argument(const std::string& name) const;

  SftpServer server_;
  std::unique_ptr<Curl> curl_;
};

}  // namespace decant::net
