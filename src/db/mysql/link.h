#pragma once

#include <mariadb/mysql.h>

#include <cstdio>
#include <memory>
#include <optional>
#include <stop_token>

#include "base/cancellation.h"
#include "db/address.h"
#include "db/silence_watch.h"

namespace decant::db::mysql {

struct FreeResult {
  void operator()(MYSQL_RES* result) const { mysql_free_result(result); }
};
using Result = std::unique_ptr<MYSQL_RES, FreeResult>;

struct CloseConnection {
  void operator()(MYSQL* connection) const { mysql_close(connection); }
};
using Handle = std::unique_ptr<MYSQL, CloseConnection>;

/// Logs in, with TLS no weaker than the address asks. On a `brief` connection, the seconds limit
/// every later wait too.
Handle log_in(const Address& address, const std::stop_token& stop, unsigned seconds,
              bool brief = false);

/// What the server may ask for during one LOAD DATA LOCAL: a file of this name, and nothing else.
struct LocalData {
  std::string name;
  /// What to send in place of the file.
  std::optional<std::string_view> bytes;
};

/// A Connector/C connection. Its calls block, so a stop ends them by closing the socket.
class Link {
 public:
  Link(const Address& address, std::stop_token stop);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  MYSQL* get() const { return handle_.get(); }
  int64_t session() const { return session_; }
  /// Throws if the connection is stopped or is being read.
  MYSQL* idle();

  /// Sends a statement, and waits for the start of its answer.
  void send(std::string_view sql, std::optional<LocalData> local = std::nullopt);
  /// Drops what is left of the answer, and returns the number of rows changed.
  int64_t finish();
  /// Moves past a result that has been read. False when no other follows.
  bool next_result();

  struct Interruptible {
    SilenceWatch::Wait wait;
    OnStop on_stop;
  };
  /// Keep what one of these returns during a call that blocks. A stop ends only the first kind.
  [[nodiscard]] Interruptible interruptible();
  [[nodiscard]] SilenceWatch::Wait watched() { return {silence_, socket_}; }
  /// Throws the connection's last error, or Cancelled after a stop.
  [[noreturn]] void fail();
  [[noreturn]] void fail(MYSQL_STMT* statement);
  /// The error itself, also after a stop.
  Error last_error();
  /// Ends the running statement from a second connection, and leaves this one usable.
  void kill_query() noexcept;
  void hang_up() const noexcept;

  bool reading = false;
  /// A deadlock has undone the whole transaction.
  bool rolled_back = false;

 private:
  void give_way_to_stop();
  Error error_of(unsigned number, std::string_view state, std::string_view text);
  static int open_local(void** state, const char* name, void* self);
  static int read_local(void* self, char* buffer, unsigned size);

  Address address_;
  std::stop_token stop_;
  Handle handle_;
  int socket_;
  int64_t session_ = static_cast<int64_t>(mysql_thread_id(handle_.get()));
  std::optional<LocalData> local_;
  std::unique_ptr<FILE, int (*)(FILE*)> local_file_{nullptr, std::fclose};
  std::string local_problem_;
  SilenceWatch silence_;
};

}  // namespace decant::db::mysql
