#pragma once

#include <libpq-fe.h>

#include <chrono>
#include <memory>
#include <optional>

#include "base/cancellation.h"
#include "db/database.h"
#include "db/silence_watch.h"

namespace decant::db::postgres {

struct ClearResult {
  void operator()(PGresult* result) const { PQclear(result); }
};
using Result = std::unique_ptr<PGresult, ClearResult>;

/// A COPY FROM that a loader has left open.
struct OpenCopy {
  const void* loader = nullptr;
  TableName table;
  bool binary = false;
  int64_t first_row = 0;  ///< Among the loader's rows.
  int64_t rows = 0;
  size_t bytes = 0;
};

/// A libpq connection whose every wait ends at a stop.
class Link {
 public:
  Link(const Address& address, std::stop_token stop);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  PGconn* get() const { return connection_.get(); }
  /// As of the last statement that ended.
  bool in_transaction() const { return in_transaction_; }

  /// Ends an open COPY or an abandoned query. Returns the connection, ready for a statement.
  PGconn* idle();
  /// Takes what a PQsend function returned, and sends all that is buffered.
  void sent(int status);
  /// The next result, whatever it says, or null after the last.
  Result next_result();
  /// Reads all results and drops their rows. Throws the first error, or returns the last result.
  Result finish();
  Result run(const std::string& sql);
  /// Null, and the connection closed, when the time is up. A stop does not end it sooner.
  Result run_within(const std::string& sql, std::chrono::milliseconds time);
  /// The rows that the statements in the last `finish` changed.
  int64_t changed() const { return changed_; }
  /// Leaves pipeline mode once every statement's answer is read. Outside a transaction they commit
  /// here, so it returns what a deferred constraint may say.
  std::optional<Error> end_pipeline();
  /// Waits until more has come in.
  void receive();
  Error error_of(const PGresult* result) const;
  Error lost() const;

  /// Between these two calls a reader has the connection.
  void start_reading() { reading_ = true; }
  void stop_reading(bool at_end) noexcept;

  std::optional<OpenCopy>& copy() { return copy_; }
  void put_copy_data(std::string_view data);
  /// Throws the server's refusal, and drops the OpenCopy either way.
  void end_copy();

  /// A stop cancels it but waits for the answer, which alone says whether the rows were committed.
  Result commit();
  /// Cancels whatever runs and rolls back, within seconds. Failing that, it hangs up.
  void roll_back() noexcept;

 private:
  struct Finish {
    void operator()(PGconn* connection) const { PQfinish(connection); }
  };
  /// An eventfd that a stop makes readable.
  struct Alarm {
    Alarm();
    Alarm(const Alarm&) = delete;
    ~Alarm();
    int descriptor;
  };

  void wait(short events);
  void drop_copy_rows();
  void cancel() noexcept;
  bool is_busy() const { return PQtransactionStatus(get()) == PQTRANS_ACTIVE; }
  /// Whether all results came, within the time, to be dropped.
  bool drain_within(std::chrono::milliseconds time) noexcept;

  std::string display_;
  std::stop_token stop_;
  std::unique_ptr<PGconn, Finish> connection_;
  Alarm alarm_;
  OnStop on_stop_;
  /// While it is set, waits ignore a stop and end at this time instead.
  std::optional<std::chrono::steady_clock::time_point> deadline_;
  std::optional<OpenCopy> copy_;
  bool reading_ = false;
  bool committing_ = false;
  bool commit_was_cancelled_ = false;
  bool in_transaction_ = false;
  int64_t changed_ = 0;
  int process_ = 0;
  SilenceWatch silence_;
};

}  // namespace decant::db::postgres
