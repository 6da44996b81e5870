#include "server/tasks/child.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "base/diagnostic.h"
#include "files/pipe.h"

namespace decant::server {
namespace {

using namespace std::chrono_literals;
using files::Descriptor;

constexpr size_t kLinesKept = 20'000;

/// In a process group of its own, so that Ctrl-C reaches it only through the server.
pid_t spawn_self(std::vector<std::string> words, const std::array<int, 3>& standard_files) {
  words.insert(words.begin(), "decant");
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  for (int number = 0; number < 3; ++number) {
    posix_spawn_file_actions_adddup2(&actions, standard_files[number], number);
  }
  pid_t id = 0;
  const int fault =
      posix_spawn(&id, "/proc/self/exe", &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (fault != 0) throw errno_error("cannot start decant", fault);
  return id;
}

void write_all(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file.number(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return;  // it has ended, and its log says why
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

}  // namespace

Child::Child(const std::vector<std::string>& words, std::string input) {
  files::Pipe in;
  files::Pipe out;
  files::Pipe log;
  id_ = spawn_self(words, {in.reading.number(), out.writing.number(), log.writing.number()});
  feeder_ = std::jthread([](Descriptor file, const std::string& bytes) { write_all(file, bytes); },
                         std::move(in.writing), std::move(input));
  watcher_ = std::jthread(
      [this](Descriptor one, Descriptor other) { watch(std::move(one), std::move(other)); },
      std::move(out.reading), std::move(log.reading));
}

Child::~Child() { stop(true); }

void Child::add_lines(std::string& unread, bool is_log) {
  const size_t end = unread.rfind('\n');
  if (end == std::string::npos) return;
  const std::scoped_lock lock(mutex_);
  for (std::string& line : split(unread.substr(0, end), "\n")) {
    lines_.push_back({is_log, std::move(line)});
  }
  unread.erase(0, end + 1);
  for (; lines_.size() > kLinesKept; ++dropped_) lines_.pop_front();
  changed_.notify_all();
}

/// Whether the process is gone.
bool Child::reap() {
  const std::scoped_lock lock(mutex_);
  int status = 0;
  if (!status_ && waitpid(id_, &status, WNOHANG) == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  if (!status_ && kill_at_ && *kill_at_ < std::chrono::steady_clock::now()) kill(-id_, SIGKILL);
  return status_.has_value();
}

void Child::watch(Descriptor output, Descriptor log) {
  std::array<pollfd, 2> pipes = {{{output.number(), POLLIN, 0}, {log.number(), POLLIN, 0}}};
  std::array<std::string, 2> unread;
  std::string block(size_t{1} << 16, '\0');
  // A command that it left running may hold the pipes open, so their end is not waited for.
  for (bool is_gone = false;; is_gone = reap()) {
    const bool are_closed = pipes[0].fd < 0 && pipes[1].fd < 0;
    const int ready = poll(pipes.data(), pipes.size(), is_gone ? 0 : are_closed ? 2 : 200);
    if (is_gone && ready == 0) break;
    for (size_t i = 0; i < pipes.size() && ready > 0; ++i) {
      if (pipes[i].revents == 0) continue;
      const ssize_t size = read(pipes[i].fd, block.data(), block.size());
      if (size <= 0) pipes[i].fd = -1;
      if (size > 0) unread[i].append(block, 0, size);
      if (size <= 0 && !unread[i].empty()) unread[i] += '\n';
      add_lines(unread[i], i == 1);
    }
  }
  const std::scoped_lock lock(mutex_);
  has_ended_ = true;
  changed_.notify_all();
}

Json Child::news(size_t seen) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, 2s, [&] { return has_ended_ || dropped_ + lines_.size() > seen; });
  std::vector<std::string> output;
  std::vector<std::string> log;
  for (size_t i = std::max(seen, dropped_) - dropped_; i < lines_.size(); ++i) {
    (lines_[i].is_log ? log : output).push_back(lines_[i].text);
  }
  return Json::object({{"output", output},
                       {"log", log},
                       {"seen", dropped_ + lines_.size()},
                       {"status", has_ended_ ? Json(*status_) : Json()}});
}

void Child::stop(bool gives_time) {
  const std::scoped_lock lock(mutex_);
  if (status_) return;
  kill(id_, SIGTERM);
  if (!gives_time) kill_at_ = std::chrono::steady_clock::now() + 2s;
}

bool Child::has_ended() const {
  const std::scoped_lock lock(mutex_);
  return has_ended_;
}

}  // namespace decant::server
