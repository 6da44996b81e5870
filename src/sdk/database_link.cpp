#include "sdk/database_link.h"

#include <algorithm>
#include <utility>

#include "db/rows/statement_kind.h"
#include "sdk/session.h"
#include "spill/spill_file.h"

namespace decant {
namespace {

using Commit = Placement::Commit;

/// Reads from a connection that no other step uses.
class StreamedRows : public db::Reader {
 public:
  StreamedRows(DatabaseLink* link, std::unique_ptr<db::Reader> reader, uint64_t limit)
      : link_(link),
        schema_(reader->schema()),
        reader_(std::move(reader)),
        left_(limit == 0 ? UINT64_MAX : limit) {}

  const SchemaPtr& schema() const override { return schema_; }

  std::optional<Batch> next() override {
    if (left_ == 0) return std::nullopt;
    const Turn turn(*link_);
    std::optional<Batch> batch = reader_->next();
    if (!batch) return batch;
    if (batch->rows() > left_) batch = batch->slice(0, left_);
    left_ -= batch->rows();
    if (left_ == 0) reader_.reset();
    return batch;
  }

 private:
  DatabaseLink* link_;
  SchemaPtr schema_;
  std::unique_ptr<db::Reader> reader_;
  uint64_t left_;
};

/// Takes all of a query's rows at once. Most give one batch, which stays in memory.
class SetAsideRows : public db::Reader {
 public:
  SetAsideRows(db::Reader& reader, uint64_t limit, bool may_abandon) {
    uint64_t left = limit == 0 ? UINT64_MAX : limit;
    while (left > 0 || !may_abandon) {
      const std::optional<Batch> batch = reader.next();
      if (!batch) break;
      const size_t rows = std::min<uint64_t>(left, batch->rows());
      left -= rows;
      if (!first_) {
        first_ = batch->slice(0, rows);
      } else if (rows > 0) {
        rest_.push(batch->slice(0, rows));
      }
    }
    schema_ = reader.schema();
  }

  const SchemaPtr& schema() const override { return schema_; }
  std::optional<Batch> next() override {
    return first_ ? std::exchange(first_, std::nullopt) : rest_.pop();
  }

 private:
  SchemaPtr schema_;
  std::optional<Batch> first_;
  SpillFile rest_;
};

}  // namespace

DatabaseLink::DatabaseLink(const PlannedUse& planned, Placement placement, Session& session,
                           std::function<void(Redo)> add_redo)
    : planned_(planned),
      placement_(std::move(placement)),
      session_(session),
      dialect_(planned.address),
      add_redo_(std::move(add_redo)) {}

DatabaseLink::~DatabaseLink() {
  const std::lock_guard turn(session_.turn());
  session_.forget(this);
  if (!kept_.empty()) session_.flush_or_break_off();
  kept_.clear();
  if (placement_.session.empty()) session_.close();
}

std::unique_ptr<db::Reader> DatabaseLink::read(
    const std::function<std::unique_ptr<db::Reader>(Turn&)>& open, uint64_t limit) {
  Turn turn(*this);
  std::unique_ptr<db::Reader> reader = open(turn);
  if (placement_.session.empty()) {
    return std::make_unique<StreamedRows>(this, std::move(reader), limit);
  }
  // Abandoning a server's query cancels it, and the transaction with it.
  const bool may_abandon = planned_.address.driver == db::Driver::Sqlite;
  return std::make_unique<SetAsideRows>(*reader, limit, may_abandon);
}

Turn::Turn(DatabaseLink& link)
    : link_(link), lock_(link.session_.turn()), exceptions_(std::uncaught_exceptions()) {
  Session& session = link.session_;
  const Commit commit = link.placement_.commit;
  if (session.broken() && commit != Commit::EachBatch) {
    session.throw_failure(lock_);
  }
  session.start_turn(link.planned_, commit != Commit::Nothing);
  try {
    session.flush_except(&link);
    db::Database& connection = session.database_for(link.planned_);
    if (commit == Commit::ByItself) {
      session.commit();
    } else if (commit != Commit::Nothing && !connection.in_transaction()) {
      connection.begin();
    }
  } catch (...) {
    session.break_off();
    session.end_turn();
    throw;
  }
}

Turn::~Turn() {
  if (std::uncaught_exceptions() > exceptions_) link_.session_.break_off();
  link_.session_.end_turn();
}

db::Database& Turn::database() const { return link_.session_.database(); }

db::Table Turn::table() {
  db::Table found = table(dialect().table(link_.use().schema, link_.use().table));
  if (link_.placement_.truncates && link_.session_.claim_truncate(found.name())) truncate(found);
  return found;
}

void Turn::truncate(const db::Table& table) {
  const std::string& name = table.name().sql;
  const std::string statement = "TRUNCATE TABLE " + name;
  Session::Tally& tally = link_.session_.tally(link_.planned_);
  // On Hive the table is emptied at the commit, when its readers are done.
  if (link_.placement_.truncates_by_delete && database().address().product != db::Product::Hive) {
    database().execute("DELETE FROM " + name);
  } else if (link_.placement_.commit == Commit::BySize &&
             db::ends_transaction(database(), statement)) {
    // The load is not atomic anyway, and only Kettle's own statement resets AUTO_INCREMENT.
    commit();
    database().execute(statement);
    tally.committed_truncate = true;
    database().begin();
  } else {
    database().truncate(table.name());
  }
  tally.pending_truncate = true;
  if (table.info() && !table.info()->transactional && !table.is_copy())
    lasts("emptied table " + name);
}

db::Table Turn::table(db::TableName name) {
  db::Table found(database(), dialect(), std::move(name));
  if (std::optional<StandIns>& stand_ins = link_.session_.stand_ins()) {
    const bool writes = link_.placement_.commit != Commit::Nothing;
    return stand_ins->in_place_of(std::move(found), database(), writes, link_.placement_.truncates);
  }
  if (link_.placement_.commit != Commit::Nothing && found.info() && !found.info()->transactional) {
    lasts(message("wrote to table {}, whose storage engine cannot roll back", found.name().sql));
  }
  return found;
}

void Turn::count_written(uint64_t rows) {
  link_.session_.tally(link_.planned_).pending_rows += rows;
}

void Turn::lasts(std::string what) {
  link_.session_.tally(link_.planned_).lasting.insert(std::move(what));
}

void Turn::leave_open(std::function<void()> flush) {
  link_.session_.leave_open(&link_, link_.planned_, std::move(flush));
}

void Turn::flush() { link_.session_.flush_except(nullptr); }

void Turn::commit() { link_.session_.commit(); }

bool Turn::outside_if_needed(std::string_view statement, const std::function<void()>& run) {
  const bool outside = link_.placement_.commit != Commit::ByItself && database().in_transaction() &&
                       db::ends_transaction(database(), statement);
  if (outside) {
    commit();
    lasts("committed all that the run had done in " + database().address().display());
  }
  run();
  if (outside) database().begin();
  return outside;
}

}  // namespace decant
