#include "files/lock.h"

#include "base/cancellation.h"
#include "files/volume.h"

namespace decant::files {

Lock::Lock(const std::string& path, const std::stop_token& stop, Kind kind,
           const std::function<void()>& on_wait)
    : claim_(volume_of(path).try_lock(path, kind)) {
  if (!claim_ && on_wait) on_wait();
  const Volume& volume = volume_of(path);
  while (!claim_) {
    sleep_unless_stopped(volume.lock_pause(), stop);
    claim_ = volume.try_lock(path, kind);
  }
}

std::optional<Lock> Lock::try_take(const std::string& path, Kind kind) {
  auto claim = volume_of(path).try_lock(path, kind);
  if (!claim) return std::nullopt;
  return Lock(std::move(claim));
}

}  // namespace decant::files
