#include "state/position.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "state/ledger.h"
#include "state/row_hash.h"

namespace decant::state {
namespace {

TEST(Ledger, GivesBackWhatWasAdded) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 200; ++round) {
    const bool of_keys = round % 2 == 0;
    // Around zero, where a signed key wraps.
    const auto any_token = [&] { return round % 4 < 2 ? random() % 300 - 150 : random(); };
    Ledger written(of_keys);
    std::map<uint64_t, int> counts;
    for (uint64_t left = random() % 400; left > 0; --left) {
      const uint64_t token = any_token();
      written.add(token);
      ++counts[token];
    }
    Ledger read(of_keys, written.to_text());
    for (int i = 0; i < 100; ++i) counts.try_emplace(any_token(), 0);
    for (const auto& [token, count] : counts) {
      for (int i = 0; i < count; ++i) ASSERT_TRUE(read.take(token));
      ASSERT_EQ(read.take(token), of_keys && count > 0);
    }
  }
}

TEST(Ledger, KeepsDenseKeysInAFewBytes) {
  Ledger ledger(true);
  for (uint64_t i = 0; i < 100'000; ++i) ledger.add(i * 7919 % 100'000);
  EXPECT_LT(ledger.to_text().size(), 10);
}

TEST(Position, ReadsBackAndNoticesDamage) {
  const Position position{.definition = 7,
                          .settled = Mark{-5, 3},
                          .sightings = {{Mark{9}, 100, {"3/17", "4/1"}}, {Mark{10}, 101, {}}},
                          .identity = {{1, 2}, false},
                          .unsettled_rows = "abc",
                          .digest = Digest{Mark{9}, 2, UINT64_MAX}};
  std::string text = position.to_text();
  EXPECT_EQ(Position::parse(text).to_text(), text);
  EXPECT_THROW(Position::parse(text.substr(0, text.size() / 2)), Error);
  text[text.find("abc")] = 'x';
  EXPECT_THROW(Position::parse(text), Error);
}

}  // namespace
}  // namespace decant::state
