#include "state/delivery.h"

#include <algorithm>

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

void Delivery::keep(const std::optional<Mark>& mark, uint64_t token) {
  if (!mark) return nulls_.add(token);
  if (mark < position_.settled) return;
  digest_.top = digest_.rows == 0 ? *mark : std::max(digest_.top, *mark);
  digest_.sum += token;
  if (++digest_.rows <= kMostListedForAMerge || !source_.merges) unsettled_.add(token);
}

Rows Delivery::recount(const Batch& batch) {
  const auto marks = cursor_.marks(batch);
  const std::vector<uint64_t> tokens = tokens_of(batch, *source_.fields, identity_);
  const std::vector<uint64_t> whole =
      source_.merges ? tokens : tokens_of(batch, *source_.fields, position_.identity);
  for (size_t row = 0; row < marks.size(); ++row) {
    if (!marks[row] || !is_read(*marks[row]) || !is_in_digest(*marks[row])) continue;
    ++recounted_.rows;
    recounted_.sum += whole[row];
    keep(marks[row], tokens[row]);
  }
  return {};
}

bool Delivery::digest_holds() const {
  return position_.digest && recounted_.rows == position_.digest->rows &&
         recounted_.sum == position_.digest->sum;
}

Rows Delivery::sift(const Batch& batch) {
  const auto marks = cursor_.marks(batch);
  const std::vector<uint64_t> tokens = tokens_of(batch, *source_.fields, identity_);
  const bool known_alike =
      source_.merges || position_.identity == identity_ || position_.identity.columns.empty();
  const std::vector<uint64_t> old_tokens =
      known_alike ? tokens : tokens_of(batch, *source_.fields, position_.identity);
  const bool skips_digest = digest_holds();

  Rows fresh;
  for (size_t row = 0; row < marks.size(); ++row) {
    const std::optional<Mark>& mark = marks[row];
    if (mark && (!is_read(*mark) || (skips_digest && is_in_digest(*mark)))) continue;
    // A row may have got its first cursor value since it was delivered.
    const bool is_known = (mark && mark <= lowered_to_) || known_.take(old_tokens[row]) ||
                          known_nulls_.take(old_tokens[row]);
    if (!is_known && source_.waits_from && mark >= std::max(source_.waits_from, position_.settled))
      continue;
    keep(mark, tokens[row]);
    if (is_known) continue;
    fresh.push_back(row);
    last_ = std::max(last_, mark);
  }
  delivered_ += fresh.size();
  return fresh;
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
