#pragma once

#include <thread>
#include <vector>

#include "sdk/session.h"

namespace decant {

/// Watches the sessions of a run from a thread of its own. It fails the run when one waits for a
/// lock that another will not give up, and stops those that outstay a stopped run.
class SessionWatch {
 public:
  SessionWatch(db::SessionOptions options, std::function<void(const Error&)> fail);

  /// The session must outlive this.
  void watch(Session& session);

 private:
  void run(const std::stop_token& done);
  std::vector<Session*> sessions() const;
  std::optional<Error> find_self_wait(Session& waiter, const std::stop_token& done);
  std::vector<int64_t> blockers(const Session& waiter, const std::stop_token& done);

  db::SessionOptions options_;
  std::function<void(const Error&)> fail_;
  mutable std::mutex mutex_;
  std::vector<Session*> sessions_;
  /// By session key.
  std::map<std::string, std::unique_ptr<db::Database>> spares_;
  std::jthread thread_;
};

}  // namespace decant
