#include "entries/services/sftp_options.h"

#include "base/kettle_password.h"
#include "files/walk.h"
#include "sdk/guarded_text.h"
#include "sdk/unset_variables.h"
#include "sdk/web_options.h"

namespace decant {
namespace {

using Compression = SftpOptions::Compression;
using Proxy = SftpOptions::Proxy;

constexpr Choice kCompressions[] = {{Compression::None, "none", "none"},
                                    {Compression::Zlib, "zlib", "zlib"}};
constexpr Choice kProxies[] = {{Proxy::Http, "http", "HTTP"}, {Proxy::Socks5, "socks5", "SOCKS5"}};

std::string known_hosts(const Scope& scope) {
  const Variables variables = scope.variables().over_environment();
  const std::string named = variables.get("DECANT_KNOWN_HOSTS").value_or("");
  return named.empty() ? variables.get("HOME").value_or("") + "/.ssh/known_hosts" : named;
}

}  // namespace

void declare_sftp(SftpOptions& sftp, Options& options) {
  options.text(sftp.server, "server")
      .xml("servername")
      .required()
      .help("Its key must be in ~/.ssh/known_hosts, or the file that DECANT_KNOWN_HOSTS names.");
  options.text(sftp.port, "port").xml("serverport").help("22 when it is empty.");
  options.text(sftp.user, "user").xml("username").help("To log in as.");
  options.text(sftp.password, "password").role(Role::Password).help("That user's.");
  options.text(sftp.folder, "remote_folder")
      .xml("sftpdirectory")
      .help("From the root, or else from the user's home.");
  options.text(sftp.key_file, "key_file")
      .xml("keyfilename")
      .role(Role::Path)
      .help("A private key.");
  options.text(sftp.passphrase, "passphrase")
      .xml("keyfilepass")
      .role(Role::Password)
      .help("That key's.");
  options.flag(sftp.uses_key, "use_key")
      .xml("usekeyfilename")
      .help("False leaves `key_file` unused.");
  options.choice(sftp.compression, "compression", kCompressions)
      .forgiving()
      .help("Of the connection.");
  options.text(sftp.proxy_host, "proxy_host").xml("proxyHost").help("A proxy.");
  options.choice(sftp.proxy, "proxy_type", kProxies).xml("proxyType").help("What it speaks.");
  options.text(sftp.proxy_port, "proxy_port").xml("proxyPort").help("1080 when it is empty.");
  options.text(sftp.proxy_user, "proxy_user").xml("proxyUsername").help("To log in to it.");
  options.text(sftp.proxy_password, "proxy_password")
      .xml("proxyPassword")
      .role(Role::Password)
      .help("That user's.");
}

net::SftpServer sftp_server(const SftpOptions& options, bool removes, const Scope& scope) {
  net::SftpServer server{
      .host = scope.resolve(options.server),
      .port = scope.resolve_integer(options.port, 0, "the port"),
      .login = login_of(options.user, options.password, scope),
      .known_hosts = known_hosts(scope),
      .compress = options.compression == Compression::Zlib,
      .folder = removes ? resolve_guarded(options.folder, scope)
                        : resolve_every_variable(options.folder, scope),
  };
  if (options.uses_key && !options.key_file.empty()) {
    server.key_file = files::existing_info(scope.path(options.key_file)).path;
    server.passphrase = reveal_password(scope.resolve(options.passphrase));
  }
  if (const std::string proxy = scope.resolve(options.proxy_host); !proxy.empty()) {
    const int64_t port = scope.resolve_integer(options.proxy_port, 0, "the proxy's port");
    server.link.proxy =
        net::server_url(options.proxy == Proxy::Socks5 ? "socks5h" : "http", proxy, port);
    server.link.proxy_login = login_of(options.proxy_user, options.proxy_password, scope);
  }
  return server;
}

}  // namespace decant
