#include "cli/interrupt.h"

#include <poll.h>
#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <mutex>
#include <thread>

#include "base/interruption.h"
#include "cli/command.h"

namespace decant::cli {
namespace {

sem_t signalled;
std::atomic<time_t> first_signal_time = 0;

std::mutex notice_mutex;
InterruptNotice::Sink notice_sink;

void announce_stop() {
  const std::scoped_lock lock(notice_mutex);
  (notice_sink ? notice_sink : tell)("Stopping. Interrupt again to end at once.\n");
}

void on_signal(int number) {
  // Supervisors such as `timeout` signal both the process and its group: that is still one request.
  const time_t now = time(nullptr);
  time_t first = 0;
  if (first_signal_time.compare_exchange_strong(first, now)) {
    sem_post(&signalled);
  } else if (now > first + 1) {
    _exit(128 + number);
  }
}

std::stop_source watch_signals() {
  std::stop_source source;
  sem_init(&signalled, 0, 0);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (number == SIGHUP && action.sa_handler == SIG_IGN) continue;  // under nohup
    action.sa_handler = on_signal;
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
  }
  // A stop runs callbacks, which a signal handler may not.
  std::thread([source]() mutable {
    while (sem_wait(&signalled) != 0) continue;
    announce_stop();
    note_interrupt();
    source.request_stop();
  }).detach();
  return source;
}

}  // namespace

InterruptNotice::InterruptNotice(Sink sink) {
  const std::scoped_lock lock(notice_mutex);
  notice_sink = std::move(sink);
}

InterruptNotice::~InterruptNotice() {
  const std::scoped_lock lock(notice_mutex);
  notice_sink = nullptr;
}

void write_log(int descriptor, std::string_view text) {
  constexpr int kPollMillis = 100;
  constexpr time_t kSecondsOfPatience = 2;
  while (!text.empty()) {
    const time_t since = first_signal_time;
    const bool is_impatient = since != 0 && time(nullptr) > since + kSecondsOfPatience;
    pollfd watched{descriptor, POLLOUT, 0};
    if (poll(&watched, 1, is_impatient ? 0 : kPollMillis) <= 0) {
      if (is_impatient) return;
      continue;
    }
    // A pipe that is ready takes this much without blocking.
    const ssize_t written = write(descriptor, text.data(), std::min<size_t>(text.size(), PIPE_BUF));
    if (written < 0 && errno != EINTR && errno != EAGAIN) return;
    if (written > 0) text.remove_prefix(written);
  }
}

std::stop_token stop_on_interrupt() {
  static const std::stop_source source = watch_signals();
  return source.get_token();
}

}  // namespace decant::cli
