#include "script/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <thread>

#include "base/cancellation.h"
#include "base/diagnostic.h"
#include "files/descriptor.h"
#include "files/pipe.h"

namespace decant::script {
namespace {

using files::Descriptor;
using namespace std::chrono_literals;

constexpr size_t kMostCapturedBytes = size_t{64} << 20;
/// Linux's close_range, which the oldest C library that decant runs on does not name.
constexpr long kCloseRange = 436;

Error cannot_start(const std::string& program, int number) {
  Diagnostic problem = errno_error(message("cannot run \"{}\"", program), number).diagnostic();
  problem.code = "cannot_start";
  return Error(problem);
}

std::string locate(const std::string& program) {
  if (program.find('/') != std::string::npos) return program;
  const char* folders = std::getenv("PATH");
  for (const std::string& folder : split(folders != nullptr ? folders : "/bin:/usr/bin", ":")) {
    std::string path = (folder.empty() ? "." : folder) + "/" + program;
    struct stat facts{};
    const bool is_file = ::stat(path.c_str(), &facts) == 0 && S_ISREG(facts.st_mode);
    if (is_file && ::access(path.c_str(), X_OK) == 0) return path;
  }
  throw cannot_start(program, ENOENT);
}

std::vector<std::string> environment_of(const Command& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (!command.environment.contains(text.substr(0, text.find('=')))) entries.emplace_back(text);
  }
  for (const auto& [name, value] : command.environment) {
    if (name.find('=') == std::string::npos) entries.push_back(message("{}={}", name, value));
  }
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) {
    if (text.find('\0') != std::string::npos) {
      throw Error("cannot_start", "a program cannot be given a text with a NUL character");
    }
    pointers.push_back(text.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

/// All that the new process needs, made ready before it exists, since it may not allocate.
struct Start {
  char** shell_words;  ///< "/bin/sh", then the program's path and its arguments.
  char** environment;
  const char* folder;
  std::array<int, 3> streams;
  long most_files;
  volatile int failure = 0;
};

[[noreturn, gnu::noinline]] void become(Start& start) {
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  ::setpgid(0, 0);
  for (int stream = 0; stream < 3; ++stream) ::dup2(start.streams[stream], stream);
  if (::syscall(kCloseRange, 3U, ~0U, 0U) != 0) {
    for (int file = 3; file < start.most_files; ++file) ::close(file);
  }
  if (*start.folder == '\0' || ::chdir(start.folder) == 0) {
    ::execve(start.shell_words[1], start.shell_words + 1, start.environment);
    // A script need not begin with "#!".
    if (errno == ENOEXEC) ::execve(start.shell_words[0], start.shell_words, start.environment);
  }
  start.failure = errno;
  ::_exit(127);
}

/// What posix_spawn does. That cannot change the folder or close all files before glibc 2.34.
[[gnu::noinline]] pid_t spawn(Start& start) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  // NOLINTBEGIN(bugprone-unsafe-functions,clang-analyzer-*fork)
  const pid_t process = ::vfork();
  if (process == 0) become(start);
  // NOLINTEND(bugprone-unsafe-functions,clang-analyzer-*fork)
  if (process < 0) start.failure = errno;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return process;
}

/// A running program. If it is abandoned, its whole group is ended.
class Running {
 public:
  explicit Running(pid_t process) : process_(process) {}
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() {
    if (process_ < 0) return;
    if (!ended_) {
      ::kill(-process_, SIGTERM);
      for (int tries = 0; tries < 200 && !status(); ++tries) std::this_thread::sleep_for(10ms);
      ::kill(-process_, SIGKILL);
    }
    ::waitpid(process_, nullptr, 0);
  }

  /// Nothing while it runs. The process keeps its number until this is destroyed.
  std::optional<int> status() {
    siginfo_t facts{};
    const int result = ::waitid(P_PID, process_, &facts, WEXITED | WNOHANG | WNOWAIT);
    ended_ = result != 0 || facts.si_pid != 0;
    if (!ended_) return std::nullopt;
    return facts.si_code == CLD_EXITED ? facts.si_status : 128 + facts.si_status;
  }

 private:
  pid_t process_;
  bool ended_ = false;
};

struct HeardPipe : files::Pipe {
  explicit HeardPipe(const Listener& to) : listener(to) {}

  /// Passes on what has been written so far, and returns whether there was any.
  bool drain() {
    int size = 0;
    if (!reading.is_open() || ::ioctl(reading.number(), FIONREAD, &size) != 0) return false;
    std::string bytes(size, '\0');
    if (size == 0 || ::read(reading.number(), bytes.data(), size) != size) return false;
    listener(bytes);
    return true;
  }

  const Listener& listener;
};

/// Ends with the program, not with its pipes, which one that it left in the background may hold.
int listen(Running& running, std::array<HeardPipe, 2>& pipes, const std::stop_token& stop) {
  std::chrono::microseconds pause = 50us;
  std::optional<int> status;
  while (!status) {
    throw_if_stopped(stop);
    std::array<pollfd, 2> watched = {
        {{pipes[0].reading.number(), POLLIN, 0}, {pipes[1].reading.number(), POLLIN, 0}}};
    if (pipes[0].reading.is_open() || pipes[1].reading.is_open()) {
      ::poll(watched.data(), watched.size(), 50);
    } else {
      std::this_thread::sleep_for(pause);
      pause = std::min<std::chrono::microseconds>(pause * 2, 50ms);
    }
    status = running.status();
    for (size_t i = 0; i < pipes.size(); ++i) {
      if (!pipes[i].drain() && (watched[i].revents & POLLHUP) != 0) pipes[i].reading = Descriptor();
    }
  }
  return *status;
}

}  // namespace

int run_process(const Command& command, const Listener& output, const Listener& errors,
                const std::stop_token& stop) {
  if (command.words.empty()) throw Error("cannot_start", "the command is empty");
  std::vector<std::string> words = {"/bin/sh", locate(command.words[0])};
  words.insert(words.end(), command.words.begin() + 1, command.words.end());
  std::vector<std::string> environment = environment_of(command);
  std::vector<char*> word_pointers = pointers_to(words);
  std::vector<char*> environment_pointers = pointers_to(environment);
  const Descriptor nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  std::array<HeardPipe, 2> pipes = {HeardPipe(output), HeardPipe(errors)};

  Start start{word_pointers.data(),
              environment_pointers.data(),
              command.folder.c_str(),
              {nothing.number(), pipes[0].writing.number(), pipes[1].writing.number()},
              ::sysconf(_SC_OPEN_MAX)};
  Running running(spawn(start));
  if (start.failure != 0) {
    Error error = cannot_start(command.words[0], start.failure);
    if (!command.folder.empty()) error.note("in the working folder " + command.folder);
    throw Error(error);
  }
  for (HeardPipe& pipe : pipes) pipe.writing = Descriptor();
  return listen(running, pipes, stop);
}

Finished capture_process(const Command& command, const std::stop_token& stop) {
  const auto into = [&command](std::string& kept) {
    return [&command, &kept](std::string_view bytes) {
      if (kept.size() + bytes.size() > kMostCapturedBytes) {
        throw Error("output_too_long", "\"{}\" wrote more than 64 MB", command.words[0])
            .help("have it write to a file, and read that");
      }
      kept += bytes;
    };
  };
  Finished finished;
  finished.status = run_process(command, into(finished.output), into(finished.errors), stop);
  return finished;
}

std::vector<std::string> command_words(std::string_view line) {
  constexpr std::string_view kBlanks = " \t\n\r\f";
  std::vector<std::string> words;
  for (size_t start = line.find_first_not_of(kBlanks); start != std::string_view::npos;) {
    const size_t end = line.find_first_of(kBlanks, start);
    words.emplace_back(line.substr(start, end - start));
    start = line.find_first_not_of(kBlanks, end);
  }
  return words;
}

}  // namespace decant::script
