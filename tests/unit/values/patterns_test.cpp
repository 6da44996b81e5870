#include <gtest/gtest.h>

#include <random>

#include "values/conversion.h"
#include "values/date_pattern.h"
#include "values/decimal.h"
#include "values/digits.h"
#include "values/number_pattern.h"

namespace decant {
namespace {

/// A line is: what to do | mask | symbols, or zone, locale and leniency | input | Java 8's answer.
constexpr std::string_view kJavaAnswers =
#include "java_answers.inc"
    ;

std::string number_answer(const std::string& action, const NumberPattern& pattern,
                          const std::string& input) {
  if (action == "parse BigNumber") return pattern.parse_decimal(input).value_or("refused");
  if (action == "parse Integer") {
    const auto value = pattern.parse_integer(input);
    return value ? std::to_string(*value) : "refused";
  }
  if (action == "parse Number") {
    const auto value = pattern.parse_number(input);
    return value ? java_text(*value) : "refused";
  }
  Bytes out;
  if (action == "print Integer") pattern.print_integer(std::stoll(input), out);
  if (action == "print Number") pattern.print_number(std::stod(input), out);
  if (action == "print BigNumber") pattern.print_decimal(input, out);
  return std::string(out.view());
}

std::string answer(const std::vector<std::string>& line) try {
  if (!line[0].ends_with("Date")) {
    const NumberPattern pattern(line[1], {line[2].substr(0, 1), line[2].substr(1)});
    return number_answer(line[0], pattern, line[3]);
  }
  const std::vector<std::string> settings = split(line[2], " ");
  const DatePattern pattern(line[1], {Zone(settings[0]), settings[1], settings[2] == "lenient"});
  if (line[0] == "print Date") return pattern.print(Timestamp::from_millis(std::stoll(line[3])));
  const auto value = pattern.parse(line[3]);
  return value ? std::to_string(value->millis()) : "refused";
} catch (const Error& error) {
  return replace_all(error.code(), "_", " ");
}

TEST(Patterns, GiveTheAnswersRecordedOnJava8) {
  for (const std::string& line : split(trim(kJavaAnswers), "|\n")) {
    const std::vector<std::string> parts = split(line, "|");
    EXPECT_EQ(answer(parts), parts[4]) << line;
  }
}

TEST(Patterns, RoundADoubleAsItsExactValue) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 20'000; ++i) {
    const double value = static_cast<double>(random() % 100'000'000 + 100) / 1000;
    Bytes out;
    NumberPattern("0.00").print_number(value, out);
    ASSERT_EQ(out.view(), message("{:.2f}", value));
  }
}

// An unused suffix, or a mask of no fixed shape, keeps a text off the quick paths.
TEST(Patterns, QuickPathsAgreeWithTheGeneralOnes) {
  std::mt19937_64 random(2);
  const NumberPattern quick_number("#,##0.#");
  const NumberPattern general_number("#,##0.#x");
  const DateSettings settings{Zone("America/Sao_Paulo")};
  const DatePattern quick_date("yyyy-MM-dd HH:mm", settings);
  const DatePattern general_date("yyy-M-d H:m", settings);
  for (int i = 0; i < 20'000; ++i) {
    std::string text(random() % 20 + 1, ' ');
    for (char& byte : text) byte = "01234567890123456789012345.-,"[random() % 29];
    ASSERT_EQ(quick_number.parse_number(text), general_number.parse_number(text + "x")) << text;
    ASSERT_EQ(quick_number.parse_integer(text), general_number.parse_integer(text + "x")) << text;
    text = message("{}-{:02}-{:02} {:02}:{:02}", 1990 + random() % 30, random() % 14, random() % 33,
                   random() % 25, random() % 61);
    ASSERT_EQ(quick_date.parse(text), general_date.parse(text)) << text;
  }
}

TEST(Patterns, PrintPlainNumbersAsOthers) {
  std::mt19937_64 random(3);
  for (const std::string mask : {"#", "0", "#.#", "0.00", ".00", "0.0#######", "0.#########"}) {
    const NumberPattern quick(mask, {",", "."});
    const NumberPattern general(mask + "x", {",", "."});
    for (int i = 0; i < 5000; ++i) {
      const auto whole = static_cast<int64_t>(random()) >> random() % 64;
      const double number = static_cast<double>(whole) / kPowersOfTen[random() % 12];
      Bytes quickly;
      Bytes generally;
      quick.print_integer(whole, quickly);
      quickly.append('x');
      quick.print_number(number, quickly);
      quickly.append('x');
      general.print_integer(whole, generally);
      general.print_number(number, generally);
      ASSERT_EQ(quickly.view(), generally.view()) << mask;
    }
  }
}

TEST(Patterns, TwoDigitYearsLieWithinEightyYearsBackAndTwentyAhead) {
  const int64_t this_year = civil_from_days(now().seconds / kSecondsPerDay).year;
  const DatePattern pattern("yy");
  for (int64_t year = this_year - 79; year < this_year + 20; ++year) {
    EXPECT_EQ(pattern.parse(message("{:02}", year % 100))->seconds,
              days_from_civil({year, 1, 1}) * kSecondsPerDay);
  }
}

}  // namespace
}  // namespace decant
