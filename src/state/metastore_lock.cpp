#include "state/metastore_lock.h"

#include <fcntl.h>

#include <cerrno>

#include "base/cancellation.h"
#include "state/row_hash.h"

namespace decant::state {
namespace {

constexpr std::chrono::milliseconds kTimeBetweenTries{50};

/// Fit for a file's offset. MySQL's locks belong to the whole server, so the database is part of
/// it.
uint64_t number_of(const db::Address& address, const std::string& name) {
  const std::string place = address.driver == db::Driver::MySql ? address.database : "";
  return hash_bytes(message("decant metastore {}\n{}", place, name)) >> 2;
}

}  // namespace

MetastoreLock::MetastoreLock(db::Database& database, const std::string& name)
    : database_(database), number_(number_of(database.address(), name)) {
  if (database.address().driver != db::Driver::Sqlite) return;
  const std::string path = database.address().database + "-locks";
  file_ = files::Descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!file_.is_open()) throw errno_error("cannot open " + path, errno);
}

MetastoreLock::~MetastoreLock() {
  if (!held_ || file_.is_open()) return;
  try {
    ask(database_.address().driver == db::Driver::MySql
            ? message("RELEASE_LOCK('decant {}') = 1", number_)
            : message("pg_advisory_unlock({})", number_));
  } catch (const std::exception&) {
    return;  // a session that is gone holds nothing
  }
}

bool MetastoreLock::ask(const std::string& call) {
  const auto reader =
      database_.query(message("SELECT CASE WHEN {} THEN 'yes' ELSE 'no' END", call));
  bool done = false;
  while (const std::optional<Batch> row = reader->next()) done = row->value(0, 0).text() == "yes";
  return done;
}

bool MetastoreLock::try_to_take() {
  if (file_.is_open()) {
    struct flock byte{.l_type = F_WRLCK,
                      .l_whence = SEEK_SET,
                      .l_start = static_cast<off_t>(number_),
                      .l_len = 1};
    held_ = fcntl(file_.number(), F_OFD_SETLK, &byte) == 0;
    if (!held_ && errno != EAGAIN && errno != EACCES)
      throw errno_error("cannot lock the metastore", errno);
  } else {
    held_ = ask(database_.address().driver == db::Driver::MySql
                    ? message("GET_LOCK('decant {}', 0) = 1", number_)
                    : message("pg_try_advisory_lock({})", number_));
  }
  return held_;
}

void MetastoreLock::take(const std::stop_token& stop) {
  while (!try_to_take()) sleep_unless_stopped(kTimeBetweenTries, stop);
}

}  // namespace decant::state
