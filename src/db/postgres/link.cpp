#include "db/postgres/link.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>

#include "db/range_loader.h"
#include "db/session.h"
#include "db/settings.h"
#include "net/certificates.h"

namespace decant::db::postgres {
namespace {

using std::chrono::milliseconds;
using Clock = std::chrono::steady_clock;

constexpr milliseconds kTimeToGiveUp{3000};
constexpr milliseconds kTimeToEndByItself{20};

struct TimedOut {};

int millis_until(Clock::time_point deadline) {
  return static_cast<int>(std::max<int64_t>(0, (deadline - Clock::now()) / milliseconds(1)));
}

/// To libpq, "sslrootcert=system" means the bundled OpenSSL's authorities, not the host's.
void use_host_certificates(std::map<std::string, std::string>& keywords, const Address& address) {
  const auto setting = [&](const char* keyword, const char* variable) -> std::string {
    if (keywords.contains(keyword)) return keywords[keyword];
    const char* value = std::getenv(variable);
    return value == nullptr ? "" : value;
  };
  const std::string authority = setting("sslrootcert", "PGSSLROOTCERT");
  const std::string mode = setting("sslmode", "PGSSLMODE");
  // libpq itself refuses "system" with a weaker mode.
  const bool asks_for_system = authority == "system" && (mode.empty() || mode == "verify-full");
  // Redshift's JDBC driver trusts Amazon's authority, which is among the host's.
  const bool needs_amazon =
      address.product == Product::Redshift && authority.empty() && mode.starts_with("verify");
  if (!asks_for_system && !needs_amazon) return;
  const std::string file = net::host_certificates();
  if (file.empty()) return;
  keywords["sslrootcert"] = file;
  if (asks_for_system) keywords["sslmode"] = "verify-full";
}

std::map<std::string, std::string> keywords_for(const Address& address) {
  std::map<std::string, std::string> keywords = address.options;
  keywords.erase("silence-ms");
  keywords["host"] = address.host;
  keywords["dbname"] = address.database;
  keywords["user"] = address.user;
  keywords["password"] = address.password;
  keywords["client_encoding"] = "UTF8";
  if (address.port != 0) keywords["port"] = std::to_string(address.port);
  use_host_certificates(keywords, address);
  // A server that vanishes without a word is noticed within about a minute.
  keywords.insert({{"fallback_application_name", "decant"},
                   {"connect_timeout", "30"},
                   {"keepalives_idle", "30"},
                   {"keepalives_interval", "10"},
                   {"keepalives_count", "3"}});
  return keywords;
}

std::string_view field_of(const PGresult* result, int code) {
  const char* text = PQresultErrorField(result, code);
  return text == nullptr ? "" : text;
}

std::string_view code_of(const PGresult* result) {
  const std::string_view state = field_of(result, PG_DIAG_SQLSTATE);
  const std::string_view kind = state.substr(0, 2);
  if (state.empty() || kind == "08" || state.starts_with("57P") ||
      field_of(result, PG_DIAG_SEVERITY_NONLOCALIZED) == "FATAL") {
    return "connection";
  }
  if (state == "42P01" || state == "3F000") return "unknown_table";
  if (state == "42703") return "unknown_column";
  for (const char* refusal : {"09", "22", "23", "27", "44", "54", "P0"}) {
    if (kind == refusal) return "row_refused";
  }
  // Row security and a trigger's own code are told from a statement's faults by who raised them.
  const std::string_view source = field_of(result, PG_DIAG_SOURCE_FUNCTION);
  return source == "ExecWithCheckOptions" || source == "exec_stmt_raise" ? "row_refused" : "sql";
}

/// From a context such as "COPY orders, line 7, column id", in whatever language.
std::optional<int64_t> copy_line(const PGresult* result) {
  const std::string_view context = field_of(result, PG_DIAG_CONTEXT);
  const size_t start = context.starts_with("COPY ") ? 0 : context.find("\nCOPY ");
  const size_t first = context.find_first_of("123456789", context.find(", ", start));
  if (first == std::string_view::npos) return std::nullopt;
  return parse_integer(
      context.substr(first, context.find_first_not_of("0123456789", first) - first));
}

/// From a context such as `COPY t, line 3, column born: "x"`.
std::string_view copy_column(const PGresult* result) {
  constexpr std::string_view kBefore = ", column ";
  std::string_view context = field_of(result, PG_DIAG_CONTEXT);
  context = context.substr(0, context.find(": \""));
  const size_t found = context.find(kBefore);
  return found == std::string_view::npos ? "" : context.substr(found + kBefore.size());
}

bool changes_rows(std::string_view status) {
  return status.starts_with("INSERT") || status.starts_with("UPDATE") ||
         status.starts_with("DELETE") || status.starts_with("MERGE");
}

bool waits_for_client(const Address& address, int process, unsigned seconds,
                      const std::stop_token& stop) {
  Address second = unwatched(address);
  second.options["connect_timeout"] = std::to_string(seconds);
  Link link(second, stop);
  // Behind a pool or a balancer the number may be another session's, or nobody's.
  const Result found = link.run_within(
      message("SELECT 1 FROM pg_stat_activity WHERE pid = {} AND usename = session_user AND "
              "datname = current_database() AND wait_event_type = 'Client' AND "
              "application_name = current_setting('application_name')",
              process),
      std::chrono::seconds(seconds));
  return PQntuples(found.get()) > 0;
}

}  // namespace

Link::Alarm::Alarm() : descriptor(eventfd(0, EFD_CLOEXEC)) {
  if (descriptor < 0) throw errno_error("cannot open a connection", errno);
}
Link::Alarm::~Alarm() { close(descriptor); }

Link::Link(const Address& address, std::stop_token stop)
    : display_(address.display()),
      stop_(std::move(stop)),
      on_stop_(stop_, [this] { eventfd_write(alarm_.descriptor, 1); }),
      silence_(address, [this, address](unsigned seconds, const std::stop_token& done) {
        return waits_for_client(address, process_, seconds, done);
      }) {
  const auto opened = std::make_shared<std::unique_ptr<PGconn, Finish>>();
  const auto log_in = [opened, keywords = keywords_for(address)] {
    std::vector<const char*> names;
    std::vector<const char*> values;
    for (const auto& [name, value] : keywords) {
      names.push_back(name.c_str());
      values.push_back(value.c_str());
    }
    names.push_back(nullptr);
    opened->reset(PQconnectdbParams(names.data(), values.data(), 0));
  };
  run_unless_stopped(log_in, stop_);
  connection_ = std::move(*opened);
  if (PQstatus(get()) != CONNECTION_OK) {
    const std::string reason = replace_all(trim(PQerrorMessage(get())), "\n\t", " ");
    throw cannot_connect(address, replace_all(reason, "\n", "; "));
  }
  PQsetNoticeProcessor(get(), [](void*, const char*) {}, nullptr);
  PQsetnonblocking(get(), 1);
  process_ = PQbackendPID(get());
}

Link::~Link() {
  // A server that is not sending would not notice that its client has gone.
  if (is_busy()) cancel();
}

Error Link::lost() const {
  std::string reason = silence_.complaint();
  if (reason.empty()) reason = connection_ ? PQerrorMessage(get()) : "it was closed";
  return Error("connection", "lost the connection to {}: {}", display_,
               reason.substr(0, reason.find('\n')));
}

Error Link::error_of(const PGresult* result) const {
  if (field_of(result, PG_DIAG_MESSAGE_PRIMARY).empty()) return lost();
  const std::string_view code = code_of(result);
  std::string text(field_of(result, PG_DIAG_MESSAGE_PRIMARY));
  if (code == "connection") text = message("lost the connection to {}: {}", display_, text);
  const std::string_view detail = field_of(result, PG_DIAG_MESSAGE_DETAIL);
  if (!detail.empty()) text += message(". {}", detail);
  return Error(code, "{}", text).help(field_of(result, PG_DIAG_MESSAGE_HINT));
}

void Link::wait(short events) {
  if (PQsocket(get()) < 0) throw lost();
  std::array<pollfd, 2> watched{{{PQsocket(get()), events, 0}, {alarm_.descriptor, POLLIN, 0}}};
  if (deadline_) {
    const int left = millis_until(*deadline_);
    if (left == 0 || poll(watched.data(), 1, left) == 0) throw TimedOut{};
  } else {
    const SilenceWatch::Wait waiting(silence_, PQsocket(get()));
    poll(watched.data(), commit_was_cancelled_ ? 1 : 2, -1);
    if (stop_.stop_requested() && !commit_was_cancelled_) {
      cancel();
      if (!committing_) throw Cancelled{};
      commit_was_cancelled_ = true;
    }
  }
  if ((watched[0].revents & ~POLLOUT) != 0 && PQconsumeInput(get()) == 0) throw lost();
}

void Link::receive() { wait(POLLIN); }

void Link::sent(int status) {
  if (status != 1) throw lost();
  for (int left = 0; (left = PQflush(get())) != 0;) {
    if (left < 0) throw lost();
    wait(POLLIN | POLLOUT);
  }
}

Result Link::next_result() {
  while (PQisBusy(get()) != 0) receive();
  Result result(PQgetResult(get()));
  if (!result && !is_busy()) {
    const PGTransactionStatusType status = PQtransactionStatus(get());
    // What was open on a lost connection stays so, or later writes would seem to commit.
    if (status != PQTRANS_UNKNOWN) in_transaction_ = status != PQTRANS_IDLE;
  }
  return result;
}

void Link::drop_copy_rows() {
  char* row = nullptr;
  for (int size = 0; (size = PQgetCopyData(get(), &row, 1)) != -1;) {
    if (size < 0) throw lost();
    if (size == 0) receive();
    PQfreemem(row);
  }
}

Result Link::finish() {
  Result last;
  std::optional<Error> failure;
  changed_ = 0;
  while (Result result = next_result()) {
    const ExecStatusType status = PQresultStatus(result.get());
    if (status == PGRES_COPY_OUT) drop_copy_rows();
    if (status == PGRES_COPY_IN) sent(PQputCopyEnd(get(), "decant sends no rows here"));
    if (status == PGRES_FATAL_ERROR && !failure) failure = error_of(result.get());
    if (failure && failure->code() == "connection") break;
    if (changes_rows(PQcmdStatus(result.get()))) {
      changed_ += parse_integer(PQcmdTuples(result.get())).value_or(0);
    }
    last = std::move(result);
  }
  if (failure) throw Error(*failure);
  return last;
}

std::optional<Error> Link::end_pipeline() {
  std::optional<Error> refusal;
  for (Result result; PQresultStatus(result.get()) != PGRES_PIPELINE_SYNC;) {
    result = next_result();
    if (PQstatus(get()) != CONNECTION_OK) throw lost();
    if (result && PQresultStatus(result.get()) == PGRES_FATAL_ERROR)
      refusal = error_of(result.get());
  }
  if (PQexitPipelineMode(get()) != 1) throw lost();
  return refusal;
}

PGconn* Link::idle() {
  if (!deadline_) throw_if_stopped(stop_);
  if (PQstatus(get()) != CONNECTION_OK) throw lost();
  if (reading_)
    throw Error("internal", "a connection was used while it was reading a query's rows");
  if (copy_) end_copy();
  if (is_busy()) finish();
  return get();
}

Result Link::run(const std::string& sql) {
  sent(PQsendQuery(idle(), sql.c_str()));
  return finish();
}

Result Link::run_within(const std::string& sql, milliseconds time) {
  deadline_ = Clock::now() + time;
  Result result;
  try {
    result = run(sql);
  } catch (const TimedOut&) {
    connection_.reset();
  }
  deadline_.reset();
  return result;
}

Result Link::commit() {
  idle();
  committing_ = true;
  try {
    Result result = run("COMMIT");
    committing_ = commit_was_cancelled_ = false;
    return result;
  } catch (...) {
    committing_ = commit_was_cancelled_ = false;
    throw;
  }
}

void Link::put_copy_data(std::string_view data) {
  // Small messages keep libpq from moving a long buffer up at each partial send.
  constexpr size_t kMessageBytes = size_t{64} << 10;
  copy_->bytes += data.size();
  for (size_t at = 0; at < data.size(); at += kMessageBytes) {
    const std::string_view part = data.substr(at, kMessageBytes);
    sent(PQputCopyData(get(), part.data(), static_cast<int>(part.size())));
  }
}

void Link::end_copy() {
  if (copy_->binary) put_copy_data("\xFF\xFF");
  const OpenCopy copy = *std::exchange(copy_, std::nullopt);
  sent(PQputCopyEnd(get(), nullptr));
  const Result result = next_result();
  if (PQresultStatus(result.get()) == PGRES_COMMAND_OK) {
    finish();
    return;
  }
  Error error = error_of(result.get());
  if (error.code() != "connection") finish();
  if (copy.loader == nullptr) throw Error(error);
  error.field(copy_column(result.get()));
  const std::optional<int64_t> line = copy_line(result.get());
  if (line) throw in_loaded_rows(error, copy.table, copy.first_row + *line - 1);
  throw in_loaded_rows(error, copy.table, copy.first_row, copy.rows);
}

void Link::cancel() noexcept {
  const std::unique_ptr<PGcancelConn, void (*)(PGcancelConn*)> request(PQcancelCreate(get()),
                                                                       PQcancelFinish);
  if (PQcancelStart(request.get()) == 0) return;
  const Clock::time_point deadline = Clock::now() + kTimeToGiveUp;
  PostgresPollingStatusType status = PGRES_POLLING_WRITING;
  while (status == PGRES_POLLING_WRITING || status == PGRES_POLLING_READING) {
    const short events = status == PGRES_POLLING_WRITING ? POLLOUT : POLLIN;
    pollfd watched{PQcancelSocket(request.get()), events, 0};
    if (poll(&watched, 1, millis_until(deadline)) == 0) return;
    status = PQcancelPoll(request.get());
  }
}

bool Link::drain_within(milliseconds time) noexcept {
  deadline_ = Clock::now() + time;
  try {
    sent(1);
    finish();
  } catch (...) {  // NOLINT(bugprone-empty-catch): nobody wants this statement's outcome
  }
  deadline_.reset();
  return !is_busy();
}

void Link::stop_reading(bool at_end) noexcept {
  reading_ = false;
  // A cancel would abort a transaction, so there the next statement skips the rest, or a rollback
  // cancels it.
  if (at_end || in_transaction_ || drain_within(kTimeToEndByItself)) return;
  cancel();
  if (!drain_within(kTimeToGiveUp)) connection_.reset();
}

void Link::roll_back() noexcept {
  copy_.reset();
  reading_ = false;
  bool usable = PQstatus(get()) == CONNECTION_OK && PQpipelineStatus(get()) == PQ_PIPELINE_OFF;
  if (is_busy() && !(usable && drain_within(kTimeToEndByItself))) {
    cancel();
    usable = usable && drain_within(kTimeToGiveUp);
  }
  if (usable && PQtransactionStatus(get()) != PQTRANS_IDLE) {
    usable = PQsendQuery(get(), "ROLLBACK") == 1 && drain_within(kTimeToGiveUp);
  }
  if (!usable || PQtransactionStatus(get()) != PQTRANS_IDLE) connection_.reset();
  in_transaction_ = false;
}

}  // namespace decant::db::postgres
