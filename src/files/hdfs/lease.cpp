#include "files/hdfs/lease.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <thread>

#include "base/cancellation.h"
#include "base/environment.h"
#include "base/file_text.h"
#include "base/hex.h"
#include "files/paths.h"

namespace decant::files::hdfs {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kLifetime = std::chrono::minutes(1);
constexpr milliseconds kRenewal = std::chrono::seconds(5);
/// The rest of a ticket's life is left to a request that is under way, and to clocks that differ.
constexpr milliseconds kTrusted = std::chrono::seconds(15);

/// It runs on while the machine sleeps.
milliseconds uptime() {
  timespec now{};
  ::clock_gettime(CLOCK_BOOTTIME, &now);
  return milliseconds(now.tv_sec * 1000 + now.tv_nsec / 1'000'000);
}

/// The same only for processes that know each other by the same ids.
const std::string& machine() {
  static const std::string name = [] {
    std::string space = random_hex(4);
    quietly([&] {
      space = read_whole_file("/proc/sys/kernel/random/boot_id") +
              std::filesystem::read_symlink("/proc/self/ns/pid").native();
    });
    return message("{}-{:x}", host_name().substr(0, 63), std::hash<std::string>()(space));
  }();
  return name;
}

/// MACHINE,PROCESS,NUMBER
std::string new_ticket() { return message("{},{},{}", machine(), ::getpid(), random_hex(8)); }

bool is_dead(const Status& ticket, int64_t now_millis) {
  if (now_millis - ticket.modified_millis > kLifetime.count()) return true;
  const std::vector<std::string> words = split(ticket.name, ",");
  if (words.size() != 3 || words[0] != machine()) return false;
  const int64_t process = parse_integer(words[1]).value_or(0);
  return process > 0 && ::kill(static_cast<pid_t>(process), 0) != 0 && errno == ESRCH;
}

bool has_live_ticket(Client& client, const std::string& path, const Blame& blame) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return !std::ranges::all_of(
      client.list(path, blame).value_or(std::vector<Status>()), [&](const Status& ticket) {
        return is_dead(ticket, std::chrono::duration_cast<milliseconds>(now).count());
      });
}

}  // namespace

class Leases::Lease {
 public:
  Lease(Client& client, std::string path, Blame blame)
      : client_(client), path_(std::move(path)), blame_(std::move(blame)) {}

  bool take() {
    client_.make_folders(child_of(path_, ticket_), blame_);
    while (true) {
      const auto tickets = client_.list(path_, blame_).value_or(std::vector<Status>());
      const auto own = std::ranges::find(tickets, ticket_, &Status::name);
      if (own == tickets.end()) return false;
      if (tickets.size() == 1) return true;
      // It looks again afterwards, since a holder may have woken and made a new one.
      for (const Status& other : tickets) {
        if (other.name == ticket_) continue;
        if (!is_dead(other, own->modified_millis)) return false;
        withdraw(other.name);
      }
    }
  }

  void renew() {
    const std::scoped_lock lock(mutex_);
    if (is_over_) return;
    const milliseconds start = uptime();
    client_.make_folders(child_of(path_, next_), blame_);
    const Answer answer = withdraw(ticket_);
    ticket_ = std::exchange(next_, new_ticket());
    // A ticket that is gone before its time went by an earlier try of this very request.
    const bool went_before = answer.was_repeated && uptime() - renewed_.load() < kLifetime / 2;
    is_lost_ = is_lost_ || (Json(answer.body).at("boolean").text() != "true" && !went_before);
    renewed_ = start;
    if (!is_lost_) return;
    is_over_ = true;
    withdraw(ticket_);
  }

  void require_held(milliseconds trusted) {
    if (uptime() - renewed_.load() >= trusted) renew();
    if (!is_lost_) return;
    throw Error("lock_lost", "this run was stalled, and lost its lock {}", blame_.file)
        .note("it changes nothing more, and the run that took the lock settles what it left")
        .help("run it again");
  }

  void release() {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(is_over_, true)) withdraw(ticket_);
  }

 private:
  Answer withdraw(const std::string& ticket) {
    return client_.demand({"DELETE", "DELETE", child_of(path_, ticket)}, blame_);
  }

  Client& client_;
  std::string path_;
  Blame blame_;
  std::atomic<milliseconds> renewed_ = uptime();
  std::atomic<bool> is_lost_ = false;

  std::mutex mutex_;
  std::string ticket_ = new_ticket();
  std::string next_ = new_ticket();
  bool is_over_ = false;
};

class Leases::Holder : public Lock::Claim {
 public:
  Holder(Leases& leases, std::shared_ptr<Lease> lease)
      : leases_(leases), lease_(std::move(lease)) {}
  Holder(const Holder&) = delete;
  Holder& operator=(const Holder&) = delete;
  ~Holder() override {
    renewer_ = {};
    quietly([&] { lease_->release(); });
    const std::scoped_lock lock(leases_.mutex_);
    leases_.held_.erase(lease_);
  }

  bool take() {
    if (!lease_->take()) return false;
    renewer_ = std::jthread([this](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        quietly([&] {
          sleep_unless_stopped(kRenewal, stop);
          lease_->renew();
        });
      }
    });
    const std::scoped_lock lock(leases_.mutex_);
    leases_.held_.insert(lease_);
    return true;
  }

 private:
  Leases& leases_;
  std::shared_ptr<Lease> lease_;
  std::jthread renewer_;
};

std::unique_ptr<Lock::Claim> Leases::try_take(Client& client, const std::string& path,
                                              Lock::Kind kind, const Blame& blame) {
  if (kind == Lock::Kind::Shared) {
    return has_live_ticket(client, path, blame) ? nullptr : std::make_unique<Lock::Claim>();
  }
  auto holder = std::make_unique<Holder>(*this, std::make_shared<Lease>(client, path, blame));
  if (!holder->take()) return nullptr;
  return holder;
}

std::vector<std::shared_ptr<Leases::Lease>> Leases::held() {
  const std::scoped_lock lock(mutex_);
  return {held_.begin(), held_.end()};
}

void Leases::require_held() {
  for (const auto& lease : held()) lease->require_held(kTrusted);
}

void Leases::confirm_held() {
  for (const auto& lease : held()) lease->require_held({});
}

}  // namespace decant::files::hdfs
