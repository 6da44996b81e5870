#pragma once

#include <mutex>

#include "files/hdfs/address.h"
#include "files/hdfs/exchange.h"
#include "files/volume.h"

namespace decant::files::hdfs {

/// One operation of WebHDFS.
struct Call {
  std::string method;
  std::string operation;
  /// From the cluster's root.
  std::string path;
  std::vector<std::pair<std::string, std::string>> parameters;
};

struct Status {
  std::string name;
  bool is_folder = false;
  int64_t size = 0;
  int64_t modified_millis = 0;
  /// Another file of the same name has another. Not every gateway gives it.
  std::string id;
  std::string permission;
  std::string group;
};

/// Talks to a cluster's active NameNode. Any thread may use it.
class Client {
 public:
  Client(const Address& address, Settings settings);

  const Settings& settings() const { return settings_; }

  /// Tries again, and tries the other NameNodes, while there is hope. A refusal is an answer.
  Answer ask(const Call& call, const Blame& blame);
  /// Throws for a refusal too.
  Answer demand(const Call& call, const Blame& blame);
  /// The request that moves a file's bytes, at the DataNode that the NameNode chooses.
  Request redirected(const Call& call, const Blame& blame);
  std::unique_ptr<net::Curl> connection() const;

  std::optional<Status> status(const std::string& path, const Blame& blame);
  /// Nothing when the folder is not there.
  std::optional<std::vector<Status>> list(const std::string& folder, const Blame& blame);
  void make_folders(const std::string& path, const Blame& blame);
  /// With the rights that the umask leaves of these, if one is set.
  Call with_rights(Call call, int rights) const;

  Error refusal(const Answer& answer, const Blame& blame) const;
  /// For an error that came in place of an answer.
  static Error failure(const Error& cause, const Blame& blame);
  /// Waits longer after each failed try. False, at once, after an interrupt.
  static bool pause_after(int failures);

 private:
  enum class Proof { UserName, Token, Kerberos };

  Request request_for(const Call& call, size_t node);
  Answer ask_node(const Call& call, size_t node);
  bool try_stronger_proof(const Request& refused);
  Error give_up(Error cause, const Blame& blame);

  Settings settings_;
  Cluster cluster_;
  net::LinkSettings link_;
  int most_tries_;

  mutable std::mutex mutex_;
  size_t active_ = 0;
  Proof proof_ = Proof::UserName;
  std::string token_;
  std::vector<std::unique_ptr<net::Curl>> idle_;
  /// Why the last call gave up. Those of the cleaning up that follows need not wait as long.
  std::optional<Error> outage_;
  std::chrono::steady_clock::time_point outage_ends_;
};

}  // namespace decant::files::hdfs
