#include "expr/condition.h"

#include <gtest/gtest.h>

#include <random>

#include "base/diagnostic.h"
#include "expr/predicate.h"

namespace decant::expr {
namespace {

Condition through_kettle(const Condition& condition) {
  Node element = Node::map("condition");
  condition_to_kettle(condition, element);
  return condition_from_kettle(element);
}

TEST(Condition, KeepsItsTextThroughKettlesXml) {
  for (const std::string text : {
           "salary > 3000 and dept in ('a;b', 'it''s', '') and not (name is null)",
           R"("unit ""net"" price" <= 1.5 or ("and" <> other xor flag = true))",
           "(a = 1 or b = 2) and c = decimal '1.50' and d = 0.12345678901234567890",
           "day >= date '2015-10-22' and at < timestamp '2015-10-22T01:02:03.000000004'",
           "code = 7 format '000' or code = null or code in codes or false",
           "name like 'a%' or name matches '\\d+' or name starts with 'a' or name ends with b",
       }) {
    EXPECT_EQ(to_text(through_kettle(parse_condition(text))), text);
  }
}

TEST(Condition, RefusesBadText) {
  for (const std::string text : {"", "a", "a >", "a = 'b", "(a = 1", "a = 1 b", "a in (b)",
                                 "a = 2015-10-22", "a = date 'soon'", "\"\" = 1"}) {
    EXPECT_THROW(parse_condition(text), Error) << text;
  }
  EXPECT_THROW(parse_condition(std::string(100'000, '(')), Error);
}

/// Fills a Kettle element, and gives its verdict on each of 8 rows as a bit.
unsigned random_element(Node& element, int depth, std::mt19937_64& random) {
  constexpr std::array kBitsOfField = {0xAAU, 0xCCU, 0xF0U};
  const bool negated = random() % 3 == 0;
  element.add_at("negated", negated ? "Y" : "N");
  unsigned bits = 0;
  if (depth == 0 || random() % 3 == 0) {
    const size_t field = random() % 3;
    element.add_at("leftvalue", std::string(1, "abc"[field]));
    element.add_at("function", "IS NULL");
    return kBitsOfField[field] ^ (negated ? 0xFF : 0);
  }
  for (uint64_t i = 0, count = random() % 4 + 1; i < count; ++i) {
    Node& child = element.add_at("conditions/condition");
    const size_t join = random() % 6;
    child.add_at("operator", std::array{"AND", "OR", "XOR", "AND NOT", "OR NOT", "NOT"}[join]);
    const unsigned next = random_element(child, depth - 1, random);
    const std::array results = {bits & next,  bits | next,  bits ^ next,
                                bits & ~next, bits | ~next, bits};
    bits = i == 0 ? next : results[join];
  }
  return (negated ? ~bits : bits) & 0xFF;
}

TEST(Condition, MeansTheSameAsTextAndAsXml) {
  const SchemaPtr fields = share(Schema({{"a"}, {"b"}, {"c"}}));
  BatchBuilder builder(fields);
  for (unsigned row = 0; row < 8; ++row) {
    const auto value = [&](unsigned bit) { return row & bit ? Value() : Value::of_text("x"); };
    builder.append_row(std::array{value(1), value(2), value(4)});
  }
  const Batch batch = builder.finish();
  std::mt19937_64 random(5);
  for (int round = 0; round < 500; ++round) {
    Node element = Node::map("condition");
    const unsigned expected = random_element(element, 3, random);
    const Condition read = condition_from_kettle(element);
    const Condition parsed = parse_condition(to_text(read));
    for (const Condition& form : {read, parsed, through_kettle(parsed)}) {
      const std::vector<uint8_t> verdicts = Predicate(form, *fields, {}, {}).test(batch);
      for (unsigned row = 0; row < 8; ++row) {
        ASSERT_EQ(verdicts[row], (expected >> row) & 1) << to_text(read);
      }
    }
  }
}

}  // namespace
}  // namespace decant::expr
