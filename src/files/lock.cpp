#include "files/lock.h"

#include <fcntl.h>
#include <sys/file.h>

#include "base/cancellation.h"
#include "base/diagnostic.h"

namespace decant::files {
namespace {

/// A blocking flock cannot be woken by a stop, so a waiter asks again this often.
constexpr std::chrono::milliseconds kRetry{20};

Error cannot_lock(const std::string& path) {
  return errno_error(message("cannot lock {}", path), errno).at({path});
}

}  // namespace

// NFS gives an exclusive lock only to a writer, and a reader may lack the right to write.
Lock::Lock(const std::string& path, Kind kind)
    : file_(::open(path.c_str(), (kind == Kind::Shared ? O_RDONLY : O_RDWR) | O_CREAT | O_CLOEXEC,
                   0666)) {
  if (!file_.is_open()) throw cannot_lock(path);
}

Lock::Lock(const std::string& path, const std::stop_token& stop, Kind kind,
           const std::function<void()>& on_wait)
    : Lock(path, kind) {
  if (take(path, kind)) return;
  if (on_wait) on_wait();
  while (!take(path, kind)) sleep_unless_stopped(kRetry, stop);
}

std::optional<Lock> Lock::try_take(const std::string& path, Kind kind) {
  Lock lock(path, kind);
  if (!lock.take(path, kind)) return std::nullopt;
  return lock;
}

bool Lock::take(const std::string& path, Kind kind) const {
  if (::flock(file_.number(), (kind == Kind::Shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0) {
    return true;
  }
  if (errno != EWOULDBLOCK && errno != EINTR) throw cannot_lock(path);
  return false;
}

}  // namespace decant::files
