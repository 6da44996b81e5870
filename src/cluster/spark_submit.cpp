#include "cluster/spark_submit.h"

#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "base/environment.h"
#include "base/secrets.h"
#include "db/mysql/login_plugins.h"
#include "files/pipe.h"

namespace decant::cluster {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLinesKept = 4;

/// What Spark logs over and over while a run would seem to hang.
struct Wait {
  std::string_view sign;
  int times;
  std::string_view reason;
};

constexpr Wait kWaits[] = {
    {"has not accepted any resources", 1, "the cluster has given no executor yet"},
    {"(state: ACCEPTED)", 2, "YARN has not started the application yet"},
    {"Retrying connect to server", 5, "a server that HADOOP_CONF_DIR names does not answer"},
};

/// Its ends lie above the numbers that the launcher's are given, so that none is overwritten.
files::Pipe wide_pipe() {
  constexpr int kLowest = 10;
  constexpr int kBytes = 1 << 20;
  files::Pipe pipe;
  for (files::Descriptor* end : {&pipe.reading, &pipe.writing}) {
    *end = files::Descriptor(::fcntl(end->number(), F_DUPFD_CLOEXEC, kLowest));
  }
  ::fcntl(pipe.writing.number(), F_SETPIPE_SZ, kBytes);
  return pipe;
}

fs::path own_program() { return fs::read_symlink("/proc/self/exe"); }

std::vector<std::string> command_of(const Settings& settings) {
  const fs::path jar = own_program().parent_path().parent_path() / "share/decant/decant-spark.jar";
  if (!fs::exists(jar)) {
    throw Error("cluster", "the Spark launcher {} is missing", jar.string())
        .help("install decant's package; in a source tree, `./dev up spark` builds it");
  }
  const std::string home = environment_value("SPARK_HOME");
  std::vector<std::string> words = {
      !home.empty() ? message("{}/bin/spark-submit", home) : "spark-submit",
      "--master",
      settings.master,
      "--deploy-mode",
      "client",
      "--name",
      "decant"};
  for (const auto& [name, value] : settings.spark) {
    if (!names_a_secret(name)) words.insert(words.end(), {"--conf", message("{}={}", name, value)});
  }
  words.push_back(jar);
  return words;
}

/// Part of glibc, or of the kernel, which every machine has its own of.
bool is_the_systems(const std::string& name) {
  constexpr std::string_view kStarts[] = {
      "ld-linux",      "linux-vdso",   "libc.so",    "libm.so", "libdl.so", "librt.so",
      "libpthread.so", "libresolv.so", "libutil.so", "libnss_", "libanl.so"};
  return std::ranges::any_of(kStarts,
                             [&](std::string_view start) { return name.starts_with(start); });
}

}  // namespace

std::vector<std::string> engine_files() {
  std::vector<std::string> paths = {own_program()};
  ::dl_iterate_phdr(
      [](dl_phdr_info* library, size_t /*size*/, void* found) {
        const fs::path path = library->dlpi_name;
        if (path.has_parent_path() && !is_the_systems(path.filename())) {
          // The folder's own path, and the name that the library is asked for by.
          static_cast<std::vector<std::string>*>(found)->push_back(
              fs::canonical(path.parent_path()) / path.filename());
        }
        return 0;
      },
      &paths);
  for (const fs::path& plugin : fs::directory_iterator(db::mysql::login_plugin_folder())) {
    if (plugin.extension() == ".so" && !plugin.filename().string().starts_with("lib"))
      paths.push_back(fs::canonical(plugin));
  }
  return paths;
}

SparkSubmit::SparkSubmit(const Settings& settings, Log log) : log_(std::move(log)) {
  std::vector<std::string> words = command_of(settings);
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);

  files::Pipe requests = wide_pipe();
  files::Pipe replies = wide_pipe();
  files::Pipe output = wide_pipe();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output.writing.number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.writing.number(), STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, requests.reading.number(), 3);
  posix_spawn_file_actions_adddup2(&actions, replies.writing.number(), 4);
  // In a group of its own, so that Ctrl-C reaches only decant, which then ends the jobs in order.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  const int failure =
      posix_spawnp(&process_, pointers[0], &actions, &attributes, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (failure != 0) {
    throw errno_error("cannot start " + words[0], failure)
        .help("set SPARK_HOME, or put Spark's bin folder on PATH");
  }
  requests_ = std::move(requests.writing);
  replies_ = std::move(replies.reading);
  listener_ = std::jthread([this, pipe = std::move(output.reading)] { listen(pipe.number()); });
}

void SparkSubmit::end() {
  constexpr std::chrono::milliseconds kPause{10};
  constexpr std::chrono::seconds kPatience{15};
  if (process_ == 0) return;
  requests_ = files::Descriptor();
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  siginfo_t ended{};
  while (::waitid(P_PID, process_, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0 &&
         std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(kPause);
  }
  ::kill(-process_, SIGKILL);
  ::waitpid(std::exchange(process_, 0), nullptr, 0);
}

void SparkSubmit::listen(int output) {
  std::string text;
  char block[4096];
  for (ssize_t count = 0; (count = ::read(output, block, sizeof(block))) > 0;) {
    text.append(block, count);
    for (size_t end = 0; (end = text.find('\n')) != std::string::npos; text.erase(0, end + 1)) {
      hear(text.substr(0, end));
    }
  }
}

void SparkSubmit::hear(const std::string& line) {
  log_.detailed(line);
  if (line.starts_with('\t')) return;
  const std::scoped_lock lock(mutex_);
  for (const Wait& wait : kWaits) {
    if (line.find(wait.sign) != std::string::npos && ++waits_[wait.sign] == wait.times)
      log_.warn(message("waiting, since {}", wait.reason));
  }
  const bool is_error = line.find("ERROR") != std::string::npos || line.starts_with("Exception") ||
                        line.starts_with("Error");
  if (is_error && errors_.size() < kLinesKept) errors_.push_back(line);
  lines_.push_back(line);
  if (lines_.size() > kLinesKept) lines_.pop_front();
}

std::vector<std::string> SparkSubmit::last_words() {
  // The replies may have ended a moment before the last line is read.
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  const std::scoped_lock lock(mutex_);
  const auto& chosen = errors_.empty() ? lines_ : errors_;
  return {chosen.begin(), chosen.end()};
}

}  // namespace decant::cluster
