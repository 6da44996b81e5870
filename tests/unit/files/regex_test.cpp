#include "files/regex.h"

#include <gtest/gtest.h>

#include "base/diagnostic.h"

namespace decant::files {
namespace {

TEST(Regex, ReplacesAsJavaDoes) {
  const std::string_view cases[][4] = {
      {"(?<y>\\d{4})-(\\d\\d)", "on 2020-05.", "$2/${y}\\$", "on 05/2020$."},
      {"(a)|b", "ab", "[$11]", "[a1][1]"},
      {"x*", "axé", "-", "-a--é-"},
      {"(?i)éa", "éA ÉA", "_", "_ ÉA"},
      {"(?iu)éa", "éA ÉA", "_", "_ _"},
      {"\\bcaf\\b", "café caf", "_", "café _"},
      {"\\w", "aé", "_", "_é"},
      {"(?U)\\w", "aé", "_", "__"},
      {"[a-z&&[^aeiou]]", "hello", "_", "_e__o"},
      {"[\\w-.]", "a-.,", "_", "___,"},
      {"[]a]", "]ab", "_", "__b"},
      {"\\p{Punct}|\\p{InCombiningDiacriticalMarks}", "e\u0301$¿", "", "e¿"},
      {"[^\\p{ASCII}]", "añb", "", "ab"},
      {".", "a\f\r\n", "_", "__\r\n"},
      {"$", "a\r\n", "_", "a_\r\n_"},
      {"(?m)^", "a\r\nb\n", "_", "_a\r\n_b\n"},
      {"\\Q.*\\E+", "a.**", "_", "a_"},
      {"(?x) a b # and\n c", "abc", "_", "_"},
      {"(a)\\11", "aa1", "_", "_"},
      {"\\uD83D\\uDE00|\\x41|\\011", "😀A\t", "_", "___"},
  };
  for (const auto& [pattern, text, replacement, expected] : cases) {
    EXPECT_EQ(Regex(pattern).replace(text, replacement), expected) << pattern;
  }
}

TEST(Regex, GivesGroupsAndParts) {
  Regex::Groups groups;
  ASSERT_TRUE(Regex("(a)(x)?(b|bc)").matches("abc", groups));
  EXPECT_EQ(groups, (Regex::Groups{"abc", "a", std::nullopt, "bc"}));
  ASSERT_TRUE(Regex("\\d+").find("1 23", 1, groups));
  EXPECT_EQ(groups[0], "23");
  using Parts = std::vector<std::string_view>;
  EXPECT_EQ(Regex(",").split(",a,,b,,"), (Parts{"", "a", "", "b"}));
  EXPECT_EQ(Regex(",").split("a,b,c", 2), (Parts{"a", "b,c"}));
  EXPECT_EQ(Regex("").split("ab"), (Parts{"a", "b"}));
}

TEST(Regex, RefusesWhatJavaRefuses) {
  for (const char* pattern : {"(", "a)", "[a", "*a", "(*ANY)", "a{", "\\y", "\\p{Nope}", "[z-a]"}) {
    EXPECT_THROW(Regex{pattern}, Error) << pattern;
  }
  EXPECT_EQ(Regex("a").replace("b", "$"), "b");
  EXPECT_THROW(Regex("a").replace("a", "$"), Error);
  EXPECT_THROW(Regex("a").replace("a", "$1"), Error);
}

TEST(Regex, GivesUpOnEndlessBacktracking) {
  EXPECT_THROW(Regex("(\\w+\\s?)+").matches(std::string(60, 'a') + "!"), Error);
}

}  // namespace
}  // namespace decant::files
