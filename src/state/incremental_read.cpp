#include "state/incremental_read.h"

#include <algorithm>
#include <numeric>

#include "base/duration.h"
#include "state/delivery.h"
#include "state/row_hash.h"

namespace decant::state {
namespace {

// Longer than the hour by which clocks go back.
constexpr int64_t kDefaultLookback = 2 * 3600;
// Even where the server has a default for a time, an application may stamp rows by its own clock,
// a little before its transaction begins.
constexpr int64_t kOwnClockLookback = 10;
// How far below its greatest value an integer cursor is looked at again during the lookback: both
// so many numbers and so many rows.
constexpr int64_t kIntegerMargin = 100'000;
constexpr size_t kNewestRows = 200;
constexpr size_t kMostSightings = 50;
// The year 1. What is earlier, such as -infinity, has no literal that every server takes.
constexpr int64_t kEarliestTime = -62'135'596'800 + 2 * kSecondsPerDay;

std::string first_rows(const std::string& query, size_t count, db::Product product) {
  if (product == db::Product::SqlServer)
    return message("{} OFFSET 0 ROWS FETCH FIRST {} ROWS ONLY", query, count);
  if (product == db::Product::Oracle)
    return message("SELECT * FROM ({}) WHERE ROWNUM <= {}", query, count);
  if (product == db::Product::Other) return message("{} FETCH FIRST {} ROWS ONLY", query, count);
  return message("{} LIMIT {}", query, count);
}

bool is_open(const Sighting& sighting, const Horizon& horizon) {
  return horizon.has_prepared ||
         std::ranges::find_first_of(sighting.open, horizon.open) != sighting.open.end();
}

}  // namespace

IncrementalRead::IncrementalRead(IncrementalSource source, std::string_view position,
                                 std::string_view last_value)
    : source_(std::move(source)),
      cursor_(*source_.fields, source_.cursor, source_.address, source_.conventions),
      position_(Position::parse(position)) {
  const uint64_t definition = hash_bytes(
      join({to_lower(cursor_.field().name), cursor_.is_time() ? source_.conventions.zone : "",
            std::string(trim(source_.selection))},
           "\n"));
  // A value that stands in the job for good says nothing about where the rows end now.
  const uint64_t given = last_value.empty() ? 0 : hash_bytes(last_value);
  const bool is_stale = given != 0 && given == position_.given && !source_.merges &&
                        position_.rows_delivered > 0 &&
                        (last_value == "start" || position_.last > cursor_.parse(last_value));
  if (!position.empty() && position_.definition != definition && (given == 0 || is_stale)) {
    throw Error("position_mismatch",
                "the stored position was made with another cursor, filter, query or time zone")
        .note(given == 0 ? "going on from it could skip rows"
                         : "going on from the same last value as before could double rows")
        .help("start over with --mode replace, or say where to go on with a new --last-value");
  }
  if (position.empty() || position_.definition != definition) {
    // No last value says which rows without a cursor were delivered, so their list is kept.
    position_.definition = definition;
    if (position_.null_rows.empty()) position_.identity = {};
    rewind(last_value.empty() ? "start" : last_value);
  }
  position_.cursor = hash_bytes(to_lower(cursor_.field().name));
  position_.merges = source_.merges;
  position_.given = given;
  settled_before_ = position_.settled;
}

IncrementalRead IncrementalRead::rewound(IncrementalSource source, std::string_view position,
                                         std::string_view value) {
  Position before = Position::parse(position);
  before.given = 0;
  IncrementalRead read(std::move(source), before.to_text(), value);
  read.rewind(value);
  return read;
}

void IncrementalRead::rewind(std::string_view value) {
  Position fresh{.definition = position_.definition,
                 .cursor = position_.cursor,
                 .merges = position_.merges,
                 .given = position_.given};
  if (value != "start") {
    fresh.floor = fresh.last = cursor_.parse(value);
    fresh.identity = position_.identity;
    fresh.null_rows = position_.null_rows;
  }
  position_ = std::move(fresh);
}

std::string IncrementalRead::text_of(const std::optional<Mark>& mark) const {
  return mark ? cursor_.text(*mark) : "";
}

std::string IncrementalRead::rows_where(std::string_view selected,
                                        const std::string& condition) const {
  return message("SELECT {} FROM (\n{}\n) decant_rows{}{}", selected, source_.select,
                 condition.empty() ? "" : " WHERE ", condition);
}

void IncrementalRead::read_where(db::Database& database, const std::string& condition,
                                 const Receiver& receive) const {
  if (source_.read_where) return source_.read_where(database, condition, receive);
  const auto reader = database.query(rows_where("*", condition));
  while (const std::optional<Batch> rows = reader->next()) receive(*rows);
}

/// Sets `top_`, and returns the hashes of the newest rows.
std::vector<uint64_t> IncrementalRead::read_newest(db::Database& database, Mark clock) {
  const std::string condition =
      cursor_.is_time() ? cursor_.at_most(clock) : cursor_.sql() + " IS NOT NULL";
  std::vector<uint64_t> newest;
  std::vector<size_t> all(source_.fields->size());
  std::iota(all.begin(), all.end(), 0);
  try {
    const auto reader = database.query(
        first_rows(rows_where("*", condition) + " ORDER BY " + cursor_.sql() + " DESC", kNewestRows,
                   source_.address.product));
    while (const std::optional<Batch> rows = reader->next()) {
      const std::vector<uint64_t> hashes = hash_rows(*rows, all);
      newest.insert(newest.end(), hashes.begin(), hashes.end());
      for (const std::optional<Mark>& mark : cursor_.marks(*rows)) {
        if (mark <= clock && (!cursor_.is_time() || mark >= Mark{kEarliestTime}))
          top_ = std::max(top_, mark);
      }
    }
  } catch (const Error& error) {
    // That reader meets the same value, and names its row.
    if (error.code() == "bad_value" && source_.read_where)
      source_.read_where(database, condition, [](const Batch&) {});
    throw;
  }
  return newest;
}

/// Where writers stamp rows in a zone east of ours, an edit moves a row past the clock.
bool IncrementalRead::has_rows_just_after(db::Database& database, Mark clock) const {
  if (!cursor_.is_time()) return false;
  const Mark end{clock.seconds + kSecondsPerDay};
  bool found = false;
  read_where(database, cursor_.at_least(clock) + " AND " + cursor_.at_most(end),
             [&](const Batch& rows) {
               for (const std::optional<Mark>& mark : cursor_.marks(rows))
                 found |= mark > clock && mark <= end;
             });
  return found;
}

bool IncrementalRead::find_top(db::Database& database) {
  // A time never settles past the clock: one row dated 2999 would hide every later change.
  const Mark clock = cursor_.is_time() ? source_clock(database) : Mark{INT64_MAX};
  if (cursor_.is_time() && position_.floor > Mark{clock.seconds + kSecondsPerDay}) {
    throw Error("bad_cursor", "the last value {} lies in the future", text_of(position_.floor))
        .note("every row until then would be skipped")
        .help("give an earlier one, with --last-value or `decant saved reset --to`");
  }
  const std::vector<uint64_t> newest = read_newest(database, clock);
  if (!top_) return false;

  if (top_ < position_.top && !has_rows_just_after(database, clock)) note_deleted_top(newest);
  const bool is_new = top_ != position_.top;
  Ledger ledger;
  for (const uint64_t hash : newest) ledger.add(hash);
  position_.top = top_;
  position_.newest_rows = ledger.to_text();
  return is_new;
}

void IncrementalRead::note_deleted_top(const std::vector<uint64_t>& newest) {
  Ledger known(false, position_.newest_rows);
  if (std::ranges::none_of(newest, [&](uint64_t hash) { return known.take(hash); })) {
    throw Error("values_went_back", "the greatest {} went back from {} to {}", cursor_.field().name,
                text_of(position_.top), text_of(top_))
        .note("the source seems to have been restored or filled anew, so going on would skip rows")
        .help("start over with --mode replace, or move the position with `decant saved reset`");
  }
  // Only the newest rows were deleted, and their values may be used again.
  if (top_ < position_.settled) lowered_to_ = position_.settled = top_;
  for (Sighting& sighting : position_.sightings) sighting.top = std::min(sighting.top, *top_);
}

std::optional<Mark> IncrementalRead::settled_by(const Sighting& sighting,
                                                const Horizon& horizon) const {
  if (is_open(sighting, horizon)) return std::nullopt;
  if (!lookback_ || *lookback_ == 0 || horizon.clock - sighting.clock > *lookback_)
    return sighting.top;

  const int64_t day = cursor_.field().type == Type::Date ? kSecondsPerDay : 0;
  const int64_t margin = cursor_.is_time() ? *lookback_ + day : kIntegerMargin;
  const int64_t least = cursor_.is_time() ? kEarliestTime : INT64_MIN;
  if (sighting.top.seconds < least + margin) return std::nullopt;
  const std::optional<Mark> below = Mark{sighting.top.seconds - margin};
  return cursor_.is_time() ? below : std::min(below, margin_);
}

/// Between two rows may lie any count of numbers, as with microseconds or ids made of a time.
std::optional<Mark> IncrementalRead::find_margin(db::Database& database) const {
  const std::optional<Mark> from = std::max(position_.settled, position_.floor);
  const bool may_move = top_ && top_->seconds >= INT64_MIN + kIntegerMargin &&
                        Mark{top_->seconds - kIntegerMargin} > from;
  if (cursor_.is_time() || lookback_.value_or(0) == 0 || !may_move) return position_.settled;
  const std::string range =
      cursor_.at_most(*top_) + (from ? " AND " + cursor_.at_least(*from) : "");
  const std::string newest =
      first_rows(rows_where(cursor_.sql(), range) + " ORDER BY " + cursor_.sql() + " DESC",
                 kIntegerMargin, source_.address.product);
  const auto reader =
      database.query(message("SELECT MIN({}) FROM ({}) decant_newest HAVING COUNT(*) = {}",
                             cursor_.sql(), newest, kIntegerMargin));
  std::optional<Mark> margin = position_.settled;
  while (const std::optional<Batch> rows = reader->next()) {
    if (rows->empty()) continue;
    const Value least = rows->value(0, 0);
    margin = least.type() == Type::Integer ? Mark{least.integer()} : cursor_.parse(least.text());
  }
  return margin;
}

bool IncrementalRead::has_proof(db::Database& database, const Horizon& horizon) const {
  if (source_.address.product != db::Product::Sqlite)
    return horizon.is_known && is_assigned_in_order(database, source_.table, cursor_);
  // SQLite has one writer at a time, but any value other than the row's id is chosen before its
  // turn.
  return !cursor_.is_time() && source_.keys_are_unique && source_.keys.size() == 1 &&
         equals_ignoring_case(source_.keys.front(), source_.cursor);
}

void IncrementalRead::settle(db::Database& database, const Horizon& horizon) {
  const bool is_proven = !source_.lookback && has_proof(database, horizon);
  if (!is_proven) {
    lookback_ = source_.lookback.value_or(kDefaultLookback);
  } else if (cursor_.is_time() && top_ >= Mark{horizon.clock - kOwnClockLookback}) {
    lookback_ = kOwnClockLookback;
  }
  margin_ = find_margin(database);

  std::vector<Sighting>& sightings = position_.sightings;
  const bool is_sighted = !sightings.empty() && sightings.back().top == top_;
  if (top_ > position_.settled && !is_sighted) {
    // The oldest are kept, since they settle first.
    if (sightings.size() == kMostSightings) sightings.pop_back();
    sightings.push_back({*top_, horizon.clock, horizon.lingering});
  }
  std::optional<Mark> settled = position_.settled;
  for (const Sighting& sighting : sightings)
    settled = std::max(settled, settled_by(sighting, horizon));

  bool is_held = !sightings.empty() && is_open(sightings.back(), horizon);
  if (settled != position_.settled && !horizon.is_known) {
    const std::optional<Mark> from = std::max(position_.settled, position_.floor);
    const std::string range =
        cursor_.at_most(*settled) + (from ? " AND " + cursor_.at_least(*from) : "");
    is_held = has_uncommitted_rows(database, rows_where("COUNT(*)", range));
    if (is_held) settled = position_.settled;
  }
  position_.settled = settled;
  std::erase_if(sightings, [&](const Sighting& sighting) { return sighting.top <= settled; });
  explain(horizon, is_proven, is_held);
}

void IncrementalRead::explain(const Horizon& horizon, bool is_proven, bool is_held) {
  if (is_proven) {
    guarantee_ = "rows that commit late are delivered, however late";
  } else {
    guarantee_ = "rows that commit up to " + duration_text(*lookback_) + " late are delivered";
    if (!cursor_.is_time() && *lookback_ > 0) guarantee_ += " if among the newest 100,000";
    if (horizon.is_known) guarantee_ += ", and those of transactions open now";
  }
  if (is_held)
    guarantee_ += "; a transaction is still open, so the next run looks at these rows again";
}

void IncrementalRead::read(db::Database& database, const Receiver& deliver) {
  bool saw_rows = false;
  const auto scan = [&](Delivery& delivery, const std::string& condition, bool quietly) {
    read_where(database, condition, [&](const Batch& rows) {
      saw_rows = true;
      const Rows fresh = quietly ? delivery.recount(rows) : delivery.sift(rows);
      if (!fresh.empty()) deliver(fresh.size() == rows.rows() ? rows : rows.take(fresh));
    });
  };
  const auto from = [&](const std::optional<Mark>& mark) {
    if (!mark) return std::string();
    return cursor_.at_least(*mark) +
           (source_.cursor_may_be_null ? " OR " + cursor_.sql() + " IS NULL" : "");
  };
  std::optional<Mark> start =
      std::max(lowered_to_ ? lowered_to_ : settled_before_, position_.floor);
  std::optional<Delivery> delivery(std::in_place, source_, cursor_, position_, settled_before_,
                                   lowered_to_);

  if (position_.digest) {
    scan(*delivery,
         cursor_.at_most(position_.digest->top) + (start ? " AND " + cursor_.at_least(*start) : ""),
         true);
    if (delivery->digest_holds()) {
      start = position_.digest->top;
    } else if (source_.merges) {
      delivery.emplace(source_, cursor_, position_, settled_before_, lowered_to_);
    } else {
      throw Error("position_mismatch",
                  "the stored position was made by a merge, and an append cannot go on from it")
          .help("merge once more, or start over with --mode replace");
    }
  }
  scan(*delivery, from(start), false);
  // To a snapshot from before a table was rewritten, PostgreSQL shows it as empty.
  if (!saw_rows && top_ && top_ >= start) {
    throw Error("source_changed", "the source's newest rows went away during this run")
        .help("run again");
  }
  delivery->resolve_doubts(deliver);
  // A source that is empty for the moment may get the same rows back, so they stay known.
  if (saw_rows || top_) delivery->record_in(position_);
}

}  // namespace decant::state
