#pragma once

#include <sys/types.h>

#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "cluster/settings.h"
#include "files/descriptor.h"

namespace decant::cluster {

/// The launcher's process, under `spark-submit`. It ends when its requests do.
class SparkSubmit {
 public:
  /// Settings that are named like passwords are left for the first request.
  SparkSubmit(const Settings& settings, Log log);
  SparkSubmit(const SparkSubmit&) = delete;
  SparkSubmit& operator=(const SparkSubmit&) = delete;
  ~SparkSubmit() { end(); }

  int requests() const { return requests_.number(); }
  int replies() const { return replies_.number(); }
  /// Lets Spark stop, and kills it if it will not. After that, `replies` is at its end.
  void end();
  /// The errors that Spark has printed, or else its last lines.
  std::vector<std::string> last_words();

 private:
  void listen(int output);
  void hear(const std::string& line);

  Log log_;
  pid_t process_ = 0;
  files::Descriptor requests_;
  files::Descriptor replies_;
  std::mutex mutex_;
  std::deque<std::string> lines_;
  std::deque<std::string> errors_;
  /// How often each reason to wait has come up.
  std::map<std::string_view, int> waits_;
  std::jthread listener_;
};

/// The program first, and then all that it needs on a machine with nothing but glibc.
std::vector<std::string> engine_files();

}  // namespace decant::cluster
