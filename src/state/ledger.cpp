#include "state/ledger.h"

#include <algorithm>
#include <utility>

#include "base/diagnostic.h"

namespace decant::state {
namespace {

// The text is a row of numbers, each the step from the one before, five bits to a character.
// The first half of the alphabet ends a number.
constexpr std::string_view kDigits =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_";
constexpr unsigned kBits = 5;
constexpr uint64_t kGoesOn = 1 << kBits;

class StepWriter {
 public:
  void write(uint64_t number) {
    uint64_t step = number - std::exchange(previous_, number);
    for (; step >= kGoesOn; step >>= kBits) text_ += kDigits[kGoesOn + step % kGoesOn];
    text_ += kDigits[step];
  }
  std::string finish() { return std::move(text_); }

 private:
  uint64_t previous_ = 0;
  std::string text_;
};

std::vector<uint64_t> read_steps(std::string_view text) {
  std::vector<uint64_t> numbers;
  uint64_t number = 0;
  unsigned shift = 0;
  for (const char letter : text) {
    const size_t digit = kDigits.find(letter);
    if (digit == std::string_view::npos || shift >= 64) {
      throw Error("bad_position", "its list of delivered rows is damaged");
    }
    number += (digit % kGoesOn) << shift;
    shift = digit >= kGoesOn ? shift + kBits : 0;
    if (shift == 0) numbers.push_back(number);
  }
  return numbers;
}

}  // namespace

Ledger::Ledger(bool of_integer_keys, std::string_view text)
    : of_integer_keys_(of_integer_keys), hashes_(read_steps(text)) {
  if (of_integer_keys) {
    for (size_t i = 0; i + 1 < hashes_.size(); i += 2)
      ranges_.push_back({hashes_[i], hashes_[i + 1]});
    hashes_ = {};
  }
  taken_.resize(hashes_.size());
}

void Ledger::add(uint64_t token) {
  constexpr size_t kFewRanges = 4096;
  if (!of_integer_keys_) return hashes_.push_back(token);
  if (!ranges_.empty() && token != 0 && ranges_.back().last == token - 1) {
    ranges_.back().last = token;
    return;
  }
  ranges_.push_back({token, token});
  if (ranges_.size() > 2 * ranges_when_joined_ + kFewRanges) join_ranges();
}

void Ledger::join_ranges() {
  std::ranges::sort(ranges_, {}, &Range::first);
  size_t kept = 0;
  for (const Range& range : ranges_) {
    Range* previous = kept > 0 ? &ranges_[kept - 1] : nullptr;
    if (previous != nullptr &&
        (range.first <= previous->last || range.first - 1 == previous->last)) {
      previous->last = std::max(previous->last, range.last);
    } else {
      ranges_[kept++] = range;
    }
  }
  ranges_.resize(kept);
  ranges_when_joined_ = kept;
}

bool Ledger::take(uint64_t token) {
  if (of_integer_keys_) {
    const auto range = std::ranges::lower_bound(ranges_, token, {}, &Range::last);
    return range != ranges_.end() && range->first <= token;
  }
  // Of equal hashes, those that were taken come first.
  const auto is_before = [&](const uint64_t& hash) {
    return hash < token || (hash == token && taken_[&hash - hashes_.data()]);
  };
  const auto found = std::partition_point(hashes_.begin(), hashes_.end(), is_before);
  if (found == hashes_.end() || *found != token) return false;
  taken_[found - hashes_.begin()] = true;
  return true;
}

bool Ledger::lists(uint64_t hash) const { return std::ranges::binary_search(hashes_, hash); }

std::string Ledger::to_text() {
  join_ranges();
  std::ranges::sort(hashes_);
  StepWriter writer;
  for (const Range& range : ranges_) {
    writer.write(range.first);
    writer.write(range.last);
  }
  for (const uint64_t hash : hashes_) writer.write(hash);
  return writer.finish();
}

}  // namespace decant::state
