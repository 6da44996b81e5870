#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <tuple>

#include "cli/command.h"

namespace {

void prepare_process() {
  // Otherwise a data file or a connection could get the number of a closed stream, and the log.
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) std::ignore = open("/dev/null", O_RDONLY);
  }
  // Batches come and go at a steady size. Mapping each anew would cost a page fault per 4 KB.
  mallopt(M_MMAP_THRESHOLD, 8 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
  // A closed pipe or a file size limit is an error to report and roll back, not a sudden end.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // As the JVM does, since a step may write a file for each value of a field.
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

}  // namespace

int main(int count, char** words) {
  prepare_process();
  return decant::cli::run_command_line({words + 1, words + count});
}
