#pragma once

#include "options/options.h"

namespace decant {

/// How a number or a date must compare, in the entries that test one.
enum class OrderTest { Equal, Different, Less, AtMost, Greater, AtLeast, Between, In, NotIn };

inline constexpr Choice kOrderTests[] = {
    {OrderTest::Equal, "equal", "equal"},       {OrderTest::Different, "different", "different"},
    {OrderTest::Less, "less", "smaller"},       {OrderTest::AtMost, "at_most", "smallequal"},
    {OrderTest::Greater, "greater", "greater"}, {OrderTest::AtLeast, "at_least", "greaterequal"},
    {OrderTest::Between, "between", "between"}, {OrderTest::In, "in", "inlist"},
    {OrderTest::NotIn, "not_in", "notinlist"},
};
inline constexpr auto kOrderTestsWithoutLists = std::span(kOrderTests).first<7>();

/// For the tests that take one value, which are those before Between.
template <typename Number>
constexpr bool compares(Number value, OrderTest test, Number other) {
  switch (test) {
    case OrderTest::Different:
      return value != other;
    case OrderTest::Less:
      return value < other;
    case OrderTest::AtMost:
      return value <= other;
    case OrderTest::Greater:
      return value > other;
    case OrderTest::AtLeast:
      return value >= other;
    default:
      return value == other;
  }
}

}  // namespace decant
