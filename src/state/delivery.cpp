#include "state/delivery.h"

#include <algorithm>
#include <numeric>

#include "state/row_hash.h"

namespace decant::state {
namespace {

// Past this many unsettled rows a merge keeps only their digest, since it may safely repeat them.
constexpr uint64_t kMostListedForAMerge = 100'000;

uint64_t name_hash(std::string_view column) { return hash_bytes(to_lower(column)); }

/// An append knows a row by its key. A merge must see changes, so it goes by the whole row.
Identity identity_of(const IncrementalSource& source) {
  const bool by_key = !source.merges && !source.keys.empty();
  Identity identity;
  for (const std::string& name : by_key ? source.keys : source.fields->names()) {
    identity.columns.push_back(name_hash(name));
  }
  identity.is_integer_key =
      by_key && source.keys_are_unique && source.keys.size() == 1 &&
      (*source.fields)[source.fields->index(source.keys[0])].type == Type::Integer;
  return identity;
}

std::vector<uint64_t> tokens_of(const Batch& batch, const Schema& fields,
                                const Identity& identity) {
  std::unordered_map<uint64_t, size_t> places;
  for (size_t index = 0; index < fields.size(); ++index)
    places.emplace(name_hash(fields[index].name), index);
  std::vector<size_t> columns;
  for (const uint64_t name : identity.columns) {
    const auto place = places.find(name);
    if (place == places.end() ||
        (identity.is_integer_key && fields[place->second].type != Type::Integer)) {
      throw Error("position_mismatch",
                  "a column by which delivered rows are known is gone, or has another type")
          .help("start over with --mode replace, or move the position with `decant saved reset`");
    }
    columns.push_back(place->second);
  }
  if (!identity.is_integer_key) return hash_rows(batch, columns);
  const Column keys = batch.column(columns.front());
  std::vector<uint64_t> tokens(keys.size());
  for (size_t row = 0; row < tokens.size(); ++row) tokens[row] = keys.integer(row);
  return tokens;
}

Error cannot_tell_apart(const Cursor& cursor, const std::optional<Mark>& mark) {
  return Error("repeated_key",
               "a row with {} = {} has the same key as another, and only one of them was delivered",
               cursor.field().name, mark ? cursor.text(*mark) : "NULL")
      .note("neither is listed as it is now, so the wrong one could be appended")
      .help(
          "name keys that tell all rows apart, and start over with --mode replace or move the "
          "position with `decant saved reset`");
}

}  // namespace

Delivery::Delivery(const IncrementalSource& source, const Cursor& cursor, const Position& position,
                   std::optional<Mark> settled_before, std::optional<Mark> lowered_to)
    : source_(source),
      cursor_(cursor),
      position_(position),
      settled_before_(settled_before),
      lowered_to_(lowered_to),
      identity_(identity_of(source)),
      unsettled_(identity_.is_integer_key),
      nulls_(identity_.is_integer_key) {
  if (!source.merges) {
    const auto is_partial = [&](const Identity& identity) {
      return !identity.is_integer_key && !identity.columns.empty() &&
             identity.columns.size() < source.fields->size();
    };
    key_may_repeat_ = !source.keys_are_unique && is_partial(identity_);
    key_could_repeat_ =
        position.identity == identity_ ? key_may_repeat_ : is_partial(position.identity);
  }
  // After a change of columns, a merge just delivers the unsettled rows again.
  if (source.merges && position.identity != identity_) return;
  known_nulls_ = Ledger(position.identity.is_integer_key, position.null_rows);
  // If the newest integers were deleted, so were all the rows listed, and their keys are free
  // again.
  if (!lowered_to || cursor.is_time())
    known_ = Ledger(position.identity.is_integer_key, position.unsettled_rows);
}

bool Delivery::is_read(Mark mark) const {
  return mark > position_.floor && mark >= (lowered_to_ ? lowered_to_ : settled_before_);
}

bool Delivery::is_in_digest(Mark mark) const {
  return position_.digest && mark <= position_.digest->top;
}

bool Delivery::must_wait(const std::optional<Mark>& mark) const {
  return source_.waits_from && mark >= std::max(source_.waits_from, position_.settled);
}

// A row may have got its first cursor value since it was delivered.
bool Delivery::take_known(uint64_t token) { return known_.take(token) || known_nulls_.take(token); }

void Delivery::keep(const std::optional<Mark>& mark, uint64_t token, uint64_t whole) {
  if (mark && mark < position_.settled) return;
  if (key_may_repeat_) (mark ? unsettled_ : nulls_).add(whole);
  if (!mark) return nulls_.add(token);
  digest_.top = digest_.rows == 0 ? *mark : std::max(digest_.top, *mark);
  digest_.sum += token;
  if (++digest_.rows <= kMostListedForAMerge || !source_.merges) unsettled_.add(token);
}

Delivery::Tokens Delivery::tokens_for(const Batch& batch) const {
  Tokens tokens{.now = tokens_of(batch, *source_.fields, identity_)};
  const bool known_alike =
      source_.merges || position_.identity == identity_ || position_.identity.columns.empty();
  tokens.before = known_alike ? tokens.now : tokens_of(batch, *source_.fields, position_.identity);
  if (key_may_repeat_ || key_could_repeat_) {
    std::vector<size_t> all(source_.fields->size());
    std::iota(all.begin(), all.end(), 0);
    tokens.whole = hash_rows(batch, all);
  }
  tokens.whole.resize(batch.rows());
  return tokens;
}

Rows Delivery::recount(const Batch& batch) {
  const auto marks = cursor_.marks(batch);
  const Tokens tokens = tokens_for(batch);
  for (size_t row = 0; row < marks.size(); ++row) {
    if (!marks[row] || !is_read(*marks[row]) || !is_in_digest(*marks[row])) continue;
    ++recounted_.rows;
    recounted_.sum += tokens.before[row];
    keep(marks[row], tokens.now[row], tokens.whole[row]);
  }
  return {};
}

bool Delivery::digest_holds() const {
  return position_.digest && recounted_.rows == position_.digest->rows &&
         recounted_.sum == position_.digest->sum;
}

Rows Delivery::sift(const Batch& batch) {
  const auto marks = cursor_.marks(batch);
  const Tokens tokens = tokens_for(batch);
  const bool skips_digest = digest_holds();

  Rows fresh;
  Rows doubtful;
  for (size_t row = 0; row < marks.size(); ++row) {
    const std::optional<Mark>& mark = marks[row];
    if (mark && (!is_read(*mark) || (skips_digest && is_in_digest(*mark)))) continue;
    const uint64_t before = tokens.before[row];
    bool is_known = mark && mark <= lowered_to_;
    if (!is_known && key_could_repeat_ && (known_.lists(before) || known_nulls_.lists(before)) &&
        !take_known(tokens.whole[row])) {
      doubtful.push_back(row);
      continue;
    }
    is_known = is_known || take_known(before);
    if (!is_known && must_wait(mark)) continue;
    keep(mark, tokens.now[row], tokens.whole[row]);
    if (is_known) continue;
    fresh.push_back(row);
    last_ = std::max(last_, mark);
  }
  if (!doubtful.empty()) doubtful_.push(batch.take(doubtful));
  delivered_ += fresh.size();
  return fresh;
}

void Delivery::resolve_doubts(const Receiver& deliver) {
  // By key, the rows that were taken for edited ones; 0 where they are not all alike.
  std::unordered_map<uint64_t, uint64_t> edited;
  while (const std::optional<Batch> batch = doubtful_.pop()) {
    const auto marks = cursor_.marks(*batch);
    const Tokens tokens = tokens_for(*batch);
    Rows fresh;
    for (size_t row = 0; row < marks.size(); ++row) {
      const uint64_t key = tokens.before[row];
      const uint64_t whole = tokens.whole[row];
      const auto rival = edited.find(key);
      if (take_known(key)) {
        edited[key] = rival == edited.end() || rival->second == whole ? whole : 0;
      } else if (rival != edited.end() && rival->second != whole) {
        throw cannot_tell_apart(cursor_, marks[row]);
      } else if (must_wait(marks[row])) {
        continue;
      } else {
        fresh.push_back(row);
        last_ = std::max(last_, marks[row]);
      }
      keep(marks[row], tokens.now[row], whole);
    }
    delivered_ += fresh.size();
    if (!fresh.empty()) deliver(batch->take(fresh));
  }
}

void Delivery::record_in(Position& position) {
  const bool is_listed = !source_.merges || digest_.rows <= kMostListedForAMerge;
  position.identity = identity_;
  position.unsettled_rows = is_listed ? unsettled_.to_text() : "";
  position.digest = is_listed ? std::nullopt : std::optional(digest_);
  position.null_rows = nulls_.to_text();
  position.last = std::max(lowered_to_ ? lowered_to_ : position.last, last_);
  position.rows_delivered += delivered_;
}

}  // namespace decant::state
