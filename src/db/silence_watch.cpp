#include "db/silence_watch.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>

#include "base/cancellation.h"
#include "base/interruption.h"
#include "db/settings.h"

namespace decant::db {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds kUsualPatience = 10min;
constexpr std::chrono::milliseconds kPatienceAfterInterrupt = 4s;
constexpr int kProbesInPatience = 4;
/// One probe may catch a healthy session between two statements.
constexpr int kFewestProbes = 2;

}  // namespace

SilenceWatch::Wait::Wait(SilenceWatch& watch, int socket) : watch_(watch) {
  const std::scoped_lock lock(watch_.mutex_);
  ++watch_.waits_;
  watch_.socket_ = socket;
  watch_.since_ = Clock::now();
}

SilenceWatch::Wait::~Wait() {
  const std::scoped_lock lock(watch_.mutex_);
  --watch_.waits_;
}

SilenceWatch::SilenceWatch(const Address& address, Probe probe)
    : patience_(parse_integer(option(address, "silence-ms")).value_or(kUsualPatience.count())),
      probe_(std::move(probe)) {
  if (patience_ > 0ms) thread_ = std::jthread([this](const std::stop_token& done) { run(done); });
}

std::string SilenceWatch::complaint() const {
  const std::scoped_lock lock(mutex_);
  return complaint_;
}

SilenceWatch::Millis SilenceWatch::patience() const {
  return was_interrupted() ? std::min(patience_, kPatienceAfterInterrupt) : patience_;
}

SilenceWatch::Millis SilenceWatch::silence() const {
  const std::scoped_lock lock(mutex_);
  if (waits_ == 0) return 0ms;
  const auto waited = std::chrono::duration_cast<Millis>(Clock::now() - since_);
  // One call of a driver may move many packets.
  tcp_info traffic{};
  socklen_t size = sizeof(traffic);
  if (getsockopt(socket_, IPPROTO_TCP, TCP_INFO, &traffic, &size) != 0) return waited;
  return std::min(
      {waited, Millis(traffic.tcpi_last_data_recv), Millis(traffic.tcpi_last_data_sent)});
}

std::string SilenceWatch::ask_server(const std::stop_token& done) const {
  const auto allowed = std::clamp<std::chrono::seconds>(
      std::chrono::ceil<std::chrono::seconds>(patience() / kProbesInPatience), 1s, 1min);
  const Clock::time_point start = Clock::now();
  try {
    const bool waits_too = probe_(static_cast<unsigned>(allowed.count()), done);
    return waits_too ? "the server is waiting too, so something between the two passes nothing on"
                     : "";
  } catch (const std::exception&) {
    // A server that refuses a log-in, perhaps because it is full, is still there.
    const bool timed_out = Clock::now() - start >= Millis(allowed) * 9 / 10;
    return timed_out ? "the server does not answer a new connection either" : "";
  }
}

void SilenceWatch::run(const std::stop_token& done) try {
  Clock::time_point asked;
  Clock::time_point vouched_for;
  int doubts = 0;
  while (true) {
    const Millis interval = patience() / kProbesInPatience;
    sleep_unless_stopped(std::clamp<Millis>(interval, 10ms, 1s), done);
    if (silence() < interval) {
      doubts = 0;
      continue;
    }
    if (Clock::now() - asked < interval) continue;
    asked = Clock::now();
    const std::string doubt = ask_server(done);
    doubts = doubt.empty() ? 0 : doubts + 1;
    if (doubt.empty()) vouched_for = asked;
    const Millis silent = silence();
    if (doubts < kFewestProbes || silent < patience() || Clock::now() - vouched_for < patience()) {
      continue;
    }
    const std::scoped_lock lock(mutex_);
    if (waits_ == 0) continue;
    complaint_ = message("it was silent for {}, and {}", counted(silent / 1s, "second"), doubt);
    shutdown(socket_, SHUT_RDWR);
    return;
  }
} catch (const Cancelled&) {
  return;
}

Address unwatched(Address address) {
  address.options["silence-ms"] = "0";
  return address;
}

}  // namespace decant::db
