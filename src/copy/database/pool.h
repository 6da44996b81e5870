#pragma once

#include <memory>
#include <mutex>

#include "copy/endpoint.h"

namespace decant::copy {

/// A connection that goes back to its pool, rolled back, when the last copy is dropped.
using Lease = std::shared_ptr<db::Database>;

/// The connections of one end of a copy, set up so that values travel exactly. Any thread may use
/// it. It opens one more whenever all are in use.
class Pool : public std::enable_shared_from_this<Pool> {
 public:
  enum class Role { Reads, Writes };

  Pool(db::Address address, EndpointSettings settings, Role role);
  ~Pool();

  /// `stop` cancels its statements, as the run's own stop does.
  Lease take(const std::stop_token& stop = {});
  /// Has the connection closed instead of used again, since its session may be in any state.
  static void spoil(const Lease& lease);

  const db::Address& address() const { return address_; }
  const EndpointSettings& settings() const { return settings_; }
  /// The same for all addresses of one database, however they spell it.
  std::string identity(db::Database& database);
  /// For SQLite: whether the file is yet to be made, and whether this process has it as a target.
  bool is_missing_file() const;
  bool is_target_file() const;

 private:
  struct Connection;
  struct HandBack;

  std::shared_ptr<Connection> reuse();
  std::shared_ptr<Connection> open(const std::stop_token& stop) const;

  db::Address address_;
  EndpointSettings settings_;
  Role role_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<Connection>> idle_;
  std::string identity_;
};

}  // namespace decant::copy
