#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <thread>

#include "base/file_text.h"
#include "cli/command.h"
#include "cli/interrupt.h"
#include "server/designer.h"
#include "server/tasks/worker.h"

namespace decant::cli {
namespace {

constexpr int kUsualPort = 7411;

server::HttpServer listen(const Arguments& arguments) {
  if (!arguments.has("--port")) {
    try {
      return server::HttpServer(kUsualPort);
    } catch (const Error&) {
      return server::HttpServer(0);
    }
  }
  const auto port = parse_integer(*arguments.value("--port"));
  if (!port || *port < 0 || *port > 65'535) throw usage_error("--port takes 0 to 65535");
  return server::HttpServer(static_cast<int>(*port));
}

/// Without a desktop there is nothing to open, and the printed address has to do.
void open_browser(std::string address) {
  if (std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr) return;
  std::string program = "xdg-open";
  char* const words[] = {program.data(), address.data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t id = 0;
  if (posix_spawnp(&id, words[0], &actions, nullptr, words, environ) == 0) {
    std::thread([id] { waitpid(id, nullptr, 0); }).detach();
  }
  posix_spawn_file_actions_destroy(&actions);
}

/// Tasks start in the designer's folder, and must find the same places from there.
void make_paths_absolute(const char* variable) {
  const char* listed = std::getenv(variable);
  if (listed == nullptr) return;
  std::vector<std::string> paths = split(listed, ":");
  for (std::string& path : paths) {
    if (!path.empty()) path = std::filesystem::absolute(path);
  }
  setenv(variable, join(paths, ":").c_str(), 1);
}

/// The events get standard output to themselves: what a script or a step prints joins the log.
int task() {
  const std::string request = read_whole_file("/dev/stdin");
  const std::unique_ptr<FILE, int (*)(FILE*)> events(
      fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w"), std::fclose);
  if (!events || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
    throw errno_error("cannot set standard output aside", errno);
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const auto send = [&](std::string_view text) {
    const bool is_whole = std::fwrite(text.data(), 1, text.size(), events.get()) == text.size();
    if (!is_whole || std::fflush(events.get()) != 0) {
      throw errno_error("cannot write to the designer", errno);
    }
  };
  return server::do_task(request, send, tell, stop_on_interrupt()) ? 0 : kExitFailed;
}

int ui(const Arguments& arguments) {
  if (arguments.has("--task")) return task();
  const std::string folder = arguments.operands().empty() ? "." : arguments.operands().front();
  for (const char* variable : {"DECANT_HOME", "DECANT_PLUGINS"}) make_paths_absolute(variable);
  if (chdir(folder.c_str()) != 0) throw errno_error("cannot open the folder " + folder, errno);
  const std::stop_token stop = stop_on_interrupt();
  server::HttpServer http = listen(arguments);
  server::Designer designer;
  const std::string site = message("http://127.0.0.1:{}", http.port());
  print(message("{}/?token={}\n", site, designer.gate().token()));
  tell(message("The designer is open on {}. Ctrl-C closes it.\n",
               std::filesystem::current_path().string()));
  if (!arguments.has("--no-browser")) open_browser(site + designer.gate().launch_path());
  http.serve(std::bind_front(&server::Designer::answer, &designer), stop);
  return 0;
}

const bool registered = register_command({
    .name = "ui",
    .operands = "[FOLDER]",
    .summary = "Opens the designer in a browser",
    .most_operands = 1,
    .flags = {{"--port", "N", "The port on 127.0.0.1; 0 takes a free one (7411, if that is free)"},
              {"--no-browser", "", "Only prints the address"},
              {"--task", "", "For the designer's own use: does the task on standard input"}},
    .run = ui,
});

}  // namespace
}  // namespace decant::cli
