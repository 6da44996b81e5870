#include "files/folder_exchange.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <filesystem>
#include <map>

#include "files/local_volume.h"

namespace decant::files {
namespace {

namespace fs = std::filesystem;

/// RENAME_EXCHANGE, which older C libraries do not declare.
constexpr unsigned kExchange = 2;

bool make_like(const std::string& folder, const std::string& spare) {
  for (const char* list : {"system.posix_acl_access", "system.posix_acl_default"}) {
    if (::getxattr(folder.c_str(), list, nullptr, 0) > 0) return false;
  }
  struct stat old{};
  return ::stat(folder.c_str(), &old) == 0 && ::mkdir(spare.c_str(), S_IRWXU) == 0 &&
         ::chown(spare.c_str(), old.st_uid, old.st_gid) == 0 &&
         ::chmod(spare.c_str(), old.st_mode & ALLPERMS) == 0;
}

}  // namespace

void exchange_folder(const std::string& folder, const std::string& spare,
                     const std::vector<Intent>& intents) {
  // Each name that the folder is to have, and the file that it stands for.
  std::map<std::string, std::string> links;
  std::error_code problem;
  for (fs::directory_iterator entry(folder, problem), end; entry != end; entry.increment(problem)) {
    links[entry->path()] = entry->path();
  }
  if (problem || !make_like(folder, spare)) return;
  for (const Intent& intent : intents) {
    if (intent.kind == Intent::Kind::Remove) links.erase(intent.path);
    if (links.erase(intent.aside) > 0) links[intent.path] = intent.aside;
  }
  for (const auto& [name, file] : links) {
    if (::link(file.c_str(), (spare / fs::path(name).filename()).c_str()) != 0) return;
  }
  local_volume().sync_folder(spare);
  ::syscall(SYS_renameat2, AT_FDCWD, spare.c_str(), AT_FDCWD, folder.c_str(), kExchange);
  local_volume().sync_folder(fs::path(folder).parent_path());
}

}  // namespace decant::files
