#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "server/json.h"

namespace decant::server {

class Child;
class Editor;

/// All that runs, binds or connects is a task in a child process, so that the server outlives a
/// crash and the page can stop it. Any thread may use this.
class Tasks {
 public:
  /// Stops those that still run.
  ~Tasks();

  /// The request has its `kind`, and perhaps the `edit` of the file that it is about. Gives an id.
  Json start(const Node& request, Editor& editor);
  Json news(const Node& request);
  void stop(const Node& request);
  /// The runs of files that have not ended, for a page that was closed meanwhile.
  Json runs();

 private:
  struct Task {
    std::shared_ptr<Child> child;
    std::string kind;
    std::string path;
  };

  Task find(const Node& request);

  std::mutex mutex_;
  std::map<int64_t, Task> tasks_;
  int64_t last_id_ = 0;
};

}  // namespace decant::server
