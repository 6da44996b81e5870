#include "db/mysql/login_plugins.h"

#include <dlfcn.h>
#include <unistd.h>

#include "db/mysql/link.h"

namespace decant::db::mysql {

std::string login_plugin_folder() {
  Dl_info library{};
  if (dladdr(mysql_get_client_info(), &library) == 0) return {};
  const std::string path = library.dli_fname;
  const size_t slash = path.rfind('/');
  const std::string beside = slash == std::string::npos ? "." : path.substr(0, slash);
  const std::string below = beside + "/plugin";
  return access((below + "/caching_sha2_password.so").c_str(), F_OK) == 0 ? below : beside;
}

}  // namespace decant::db::mysql
