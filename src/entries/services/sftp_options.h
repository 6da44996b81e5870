#pragma once

#include "net/sftp.h"
#include "options/options.h"
#include "sdk/scope.h"

namespace decant {

/// Where the two SFTP entries connect to.
struct SftpOptions {
  enum class Compression { None, Zlib };
  enum class Proxy { Http, Socks5 };

  Text server;
  Text port;
  Text user;
  Text password;
  Text folder;
  Text key_file;
  Text passphrase;
  bool uses_key = true;
  Compression compression = Compression::None;
  Proxy proxy = Proxy::Http;
  Text proxy_host;
  Text proxy_port;
  Text proxy_user;
  Text proxy_password;
};

void declare_sftp(SftpOptions& sftp, Options& options);
/// The host keys are those of the variable DECANT_KNOWN_HOSTS, or else ~/.ssh/known_hosts. Where
/// the entry `removes` remote files, the folder takes no variable without a value.
net::SftpServer sftp_server(const SftpOptions& options, bool removes, const Scope& scope);

}  // namespace decant
