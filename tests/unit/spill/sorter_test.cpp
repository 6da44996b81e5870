#include "spill/sorter.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

#include "spill/key_table.h"

namespace decant {
namespace {

/// Keys with many ties and long shared beginnings, of which none is a prefix of another.
std::vector<std::string> random_keys(std::mt19937& random, size_t count) {
  const std::string shared(random() % 20, 'k');
  const size_t longest = 1 + random() % 24;
  const size_t letters = 1 + random() % (random() % 2 == 0 ? 3 : 255);
  std::vector<std::string> keys(count, shared);
  for (std::string& key : keys) {
    for (size_t i = random() % longest; i > 0; --i)
      key += static_cast<char>(255 - random() % letters);
    key += '\0';
  }
  return keys;
}

Column column_of(std::span<const std::string> keys) {
  ColumnBuilder column(Type::Binary);
  for (const std::string& key : keys) column.append_text(key);
  return column.finish();
}

Value label_of(int64_t position) {
  return position % 7 == 0 ? Value() : Value::of_text(std::to_string(position));
}

void add_in_random_batches(const std::vector<std::string>& keys, std::mt19937& random,
                           Sorter& sorter) {
  BatchBuilder rows(
      share(Schema({{.name = "position", .type = Type::Integer}, {.name = "label"}})));
  const size_t largest = random() % 2 == 0 ? 3 : 700;
  for (size_t first = 0; first < keys.size();) {
    const size_t count = std::min(1 + random() % largest, keys.size() - first);
    for (size_t position = first; position < first + count; ++position) {
      rows.append_row(std::vector{Value::of_integer(position), label_of(position)});
    }
    sorter.add(rows.finish(), column_of(std::span(keys).subspan(first, count)));
    first += count;
  }
}

TEST(Sorter, AgreesWithAStableSortUnderAnyBudget) {
  for (unsigned seed = 0; seed < 36; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    // With one byte each batch is a run, so merges are several levels deep.
    MemoryBudget budget(std::array<size_t, 3>{1, 30'000, 1 << 30}[seed % 3]);
    const size_t batch_rows = 1 + random() % 500;
    Sorter sorter({budget, batch_rows});
    for (const size_t count : {random() % 4000, random() % 3}) {
      const std::vector<std::string> keys = random_keys(random, count);
      add_in_random_batches(keys, random, sorter);

      std::vector<int64_t> expected(count);
      std::iota(expected.begin(), expected.end(), 0);
      std::ranges::stable_sort(expected, {}, [&](int64_t i) { return std::string_view(keys[i]); });
      std::vector<int64_t> found;
      sorter.drain_with_keys([&](const Batch& rows, const Column& sorted_keys) {
        EXPECT_LE(rows.rows(), batch_rows);
        for (size_t row = 0; row < rows.rows(); ++row) {
          found.push_back(rows.value(row, 0).integer());
          ASSERT_EQ(rows.value(row, 1), label_of(found.back()));
          ASSERT_EQ(sorted_keys.text(row), keys[found.back()]);
        }
      });
      ASSERT_EQ(found, expected);
    }
  }
}

TEST(KeyTable, NumbersKeysInOrderOfFirstAppearance) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    std::mt19937 random(seed);
    const std::vector<std::string> keys = random_keys(random, 4000);
    const auto inserted = std::span(keys).first(2000);
    std::map<std::string, size_t> numbers;
    Rows expected;
    for (const std::string& key : inserted) numbers.emplace(key, numbers.size());
    for (const std::string& key : keys) {
      expected.push_back(numbers.contains(key) ? numbers[key] : kNoRow);
    }
    KeyTable table;
    EXPECT_EQ(table.insert(column_of(inserted)), Rows(expected.begin(), expected.begin() + 2000));
    EXPECT_EQ(table.find(column_of(keys)), expected);
  }
}

}  // namespace
}  // namespace decant
