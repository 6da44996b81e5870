#include "db/mysql/link.h"

#include <fcntl.h>
#include <mariadb/errmsg.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "db/settings.h"

namespace decant::db::mysql {
namespace {

constexpr unsigned kSecondsToConnect = 30;
constexpr unsigned kSecondsToKill = 3;
constexpr unsigned kDeadlock = 1213;

std::string_view code_of(unsigned number, std::string_view state) {
  // Shut down, killed, and timed out.
  constexpr unsigned kGone[] = {1053, 1927, 4031};
  // The data's faults that have only a general SQLSTATE: truncated, not text, no default, a wrong
  // value, a view's check, no partition, a trigger's signal, and a failed conversion or check.
  constexpr unsigned kRefusals[] = {1265, 1300, 1364, 1366, 1369, 1411,
                                    1423, 1526, 1644, 3819, 3854, 3988};
  const bool from_client = number >= CR_MIN_ERROR && number <= CR_MAX_ERROR;
  if (from_client || state.starts_with("08") || std::ranges::count(kGone, number) > 0) {
    return "connection";
  }
  if (state == "42S02") return "unknown_table";
  if (state == "42S22") return "unknown_column";
  constexpr unsigned kAmbiguousName = 1052;
  const bool about_data =
      state.starts_with("22") || (state.starts_with("23") && number != kAmbiguousName);
  return about_data || std::ranges::count(kRefusals, number) > 0 ? "row_refused" : "sql";
}

/// Runs a statement on a connection of its own, and says whether it gave a row.
bool ask_aside(const Address& address, const std::string& sql, unsigned seconds,
               const std::stop_token& stop) {
  const Handle second = log_in(address, stop, seconds, true);
  if (mysql_query(second.get(), sql.c_str()) != 0) return false;
  const Result rows(mysql_store_result(second.get()));
  return rows && mysql_num_rows(rows.get()) > 0;
}

/// Behind a pool or a balancer the number may be another session's, or nobody's.
std::string waits_for_client(int64_t session) {
  return message(
      "SELECT 1 FROM information_schema.processlist WHERE id = {} AND db <=> DATABASE() AND "
      "user = SUBSTRING_INDEX(USER(), '@', 1) AND (command = 'Sleep' OR state IN ('Sending to "
      "client', 'Receiving from client', 'Writing to net', 'Reading from net'))",
      session);
}

}  // namespace

Link::Link(const Address& address, std::stop_token stop)
    : address_(address),
      stop_(std::move(stop)),
      handle_(
          log_in(address, stop_,
                 parse_integer(option(address, "connect-timeout")).value_or(kSecondsToConnect))),
      // The library closes its descriptor at an error, when a stop could be about to use it.
      socket_(fcntl(mysql_get_socket(get()), F_DUPFD_CLOEXEC, 0)),
      silence_(address, [this](unsigned seconds, const std::stop_token& done) {
        return ask_aside(address_, waits_for_client(session_), seconds, done);
      }) {
  const auto close_local = [](void* self) { static_cast<Link*>(self)->local_file_.reset(); };
  const auto explain = [](void* self, char* text, unsigned size) -> int {
    std::snprintf(text, size, "%s", static_cast<Link*>(self)->local_problem_.c_str());
    return CR_UNKNOWN_ERROR;
  };
  mysql_set_local_infile_handler(get(), open_local, read_local, close_local, explain, this);
}

Link::~Link() { close(socket_); }

int Link::open_local(void** state, const char* name, void* self) {
  *state = self;
  Link& link = *static_cast<Link*>(self);
  if (!link.local_ || link.local_->name != name) {
    link.local_problem_ = "the server asked for a file that the statement did not name";
    return 1;
  }
  if (link.local_->bytes) return 0;
  link.local_file_.reset(std::fopen(name, "rbe"));
  if (link.local_file_) return 0;
  link.local_problem_ = errno_error(message("cannot open {}", name), errno).what();
  return 1;
}

int Link::read_local(void* self, char* buffer, unsigned size) {
  Link& link = *static_cast<Link*>(self);
  if (FILE* file = link.local_file_.get()) {
    const size_t count = std::fread(buffer, 1, size, file);
    if (std::ferror(file) == 0) return static_cast<int>(count);
    link.local_problem_ = errno_error("cannot read " + link.local_->name, errno).what();
    return -1;
  }
  std::string_view& bytes = *link.local_->bytes;
  const size_t count = bytes.copy(buffer, size);
  bytes.remove_prefix(count);
  return static_cast<int>(count);
}

void Link::hang_up() const noexcept { shutdown(socket_, SHUT_RDWR); }

Link::Interruptible Link::interruptible() {
  return {watched(), OnStop(stop_, [this] { hang_up(); })};
}

void Link::kill_query() noexcept {
  try {
    const Handle second = log_in(address_, {}, kSecondsToKill, true);
    if (mysql_query(second.get(), message("KILL QUERY {}", session_).c_str()) == 0) return;
  } catch (...) {  // NOLINT(bugprone-empty-catch): hanging up ends the statement too, only later
  }
  hang_up();
}

void Link::fail() {
  give_way_to_stop();
  throw last_error();
}

void Link::fail(MYSQL_STMT* statement) {
  give_way_to_stop();
  throw error_of(mysql_stmt_errno(statement), mysql_stmt_sqlstate(statement),
                 mysql_stmt_error(statement));
}

void Link::give_way_to_stop() {
  if (!stop_.stop_requested()) return;
  kill_query();
  throw Cancelled{};
}

Error Link::last_error() {
  return error_of(mysql_errno(get()), mysql_sqlstate(get()), mysql_error(get()));
}

Error Link::error_of(unsigned number, std::string_view state, std::string_view text) {
  if (!local_problem_.empty()) return Error("sql", "{}", std::exchange(local_problem_, {}));
  if (number == kDeadlock) rolled_back = true;
  const std::string_view code = code_of(number, state);
  if (code != "connection") return Error(code, "{}", text);
  const std::string complaint = silence_.complaint();
  return Error(code, "lost the connection to {}: {}", address_.display(),
               complaint.empty() ? text : complaint);
}

MYSQL* Link::idle() {
  throw_if_stopped(stop_);
  if (reading) throw Error("internal", "a connection was used while it was reading a query's rows");
  return get();
}

void Link::send(std::string_view sql, std::optional<LocalData> local) {
  idle();
  const auto blocking = interruptible();
  local_ = std::move(local);
  const int status = mysql_real_query(get(), sql.data(), sql.size());
  local_.reset();
  if (status != 0) fail();
}

bool Link::next_result() {
  if (mysql_more_results(get()) == 0) return false;
  const SilenceWatch::Wait wait = watched();
  const int status = mysql_next_result(get());
  if (status > 0) fail();
  return status == 0;
}

int64_t Link::finish() {
  const auto blocking = interruptible();
  int64_t changed = 0;
  do {
    if (mysql_field_count(get()) == 0) {
      changed += static_cast<int64_t>(mysql_affected_rows(get()));
      continue;
    }
    const Result rows(mysql_use_result(get()));
    while (rows && mysql_fetch_row(rows.get()) != nullptr) {
    }
    if (mysql_errno(get()) != 0) fail();
  } while (next_result());
  return changed;
}

}  // namespace decant::db::mysql
