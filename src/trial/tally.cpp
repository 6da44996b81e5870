#include "trial/tally.h"

#include <algorithm>

#include "base/text.h"

namespace decant::trial {
namespace {

constexpr size_t kMostExamples = 5;
constexpr std::string_view kZero("\0", 1);
/// With these, no key is the start of another.
constexpr std::string_view kEscapedZero("\0\1", 2);
constexpr std::string_view kEnd("\0\0", 2);

void note(Surplus& surplus, std::string_view key, uint64_t count) {
  surplus.count += count;
  if (count == 0 || surplus.examples.size() == kMostExamples) return;
  key.remove_suffix(kEnd.size());
  surplus.examples.push_back(replace_all(key, kEscapedZero, kZero));
}

uint64_t beyond(uint64_t count, uint64_t limit) { return count - std::min(count, limit); }

}  // namespace

Tally::Tally(const SpillSettings& settings)
    : sorter_(settings), sides_(share(Schema({{"is_ours", Type::Boolean}}))) {}

void Tally::add(std::string_view record, bool is_ours) {
  keys_.append_text(replace_all(record, kZero, kEscapedZero).append(kEnd));
  sides_[0].append_boolean(is_ours);
  sides_.end_row();
  if (keys_.bytes() >= kBatchBytes) flush();
}

void Tally::flush() {
  if (sides_.rows() > 0) sorter_.add(sides_.finish(), keys_.finish());
}

Differences Tally::finish(Relation relation) {
  flush();
  Differences differences;
  std::string key;
  uint64_t ours = 0;
  uint64_t theirs = 0;
  const auto settle = [&] {
    differences.ours +=
        relation == Relation::Change ? std::min(ours, theirs) + beyond(ours, 2 * theirs) : ours;
    note(differences.only_ours, key,
         beyond(ours, relation == Relation::Change ? 2 * theirs : theirs));
    if (relation != Relation::Append) note(differences.only_theirs, key, beyond(theirs, ours));
    ours = theirs = 0;
  };
  sorter_.drain_with_keys([&](const Batch& sides, const Column& keys) {
    for (size_t row = 0; row < sides.rows(); ++row) {
      if (keys.text(row) != key) {
        settle();
        key = keys.text(row);
      }
      ++(sides.stored()[0].boolean(row) ? ours : theirs);
    }
  });
  settle();
  return differences;
}

}  // namespace decant::trial
