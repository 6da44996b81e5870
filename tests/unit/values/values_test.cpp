#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "values/calendar.h"
#include "values/comparison.h"
#include "values/conversion.h"
#include "values/decimal.h"
#include "values/schema.h"

namespace decant {
namespace {

const Conventions kKettle;
const Conventions kPlain{.kettle = false, .empty_is_null = false};

Value plain_value(Type type, std::string_view text) {
  return TextParser({"", type}, kPlain).parse(text);
}

std::string plain_text(const Value& value) {
  return value.is_null() ? "NULL" : TextPrinter({"", value.type()}, kPlain).print(value);
}

/// Both the value and the result are in their plain forms.
std::string converted(const Field& from, std::string_view value, Type to,
                      const Conventions& conventions = kKettle) try {
  return plain_text(Converter(from, to, conventions).convert(plain_value(from.type, value)));
} catch (const Error& error) {
  return error.what();
}

std::string read(Type type, std::string_view text, const Conventions& conventions = kKettle,
                 const Format& format = {}) {
  return converted({"", Type::String, format}, text, type, conventions);
}

std::string printed(Type type, std::string_view value, const Format& format = {}) {
  return converted({"", type, format}, value, Type::String);
}

TEST(Printing, UsesKettlesDefaults) {
  EXPECT_EQ(printed(Type::Integer, "-1234"), "-1234");
  EXPECT_EQ(printed(Type::Number, "1234"), "1234.0");
  EXPECT_EQ(printed(Type::BigNumber, "0.1234567890123456789050"), "0.1234567890123456789");
  EXPECT_EQ(printed(Type::Date, "2015-10-22"), "2015/10/22 00:00:00.000");
  EXPECT_EQ(printed(Type::Timestamp, "2015-10-22 01:02:03.04"), "2015/10/22 01:02:03.040000000");
  EXPECT_EQ(printed(Type::Boolean, "true"), "Y");
  EXPECT_EQ(printed(Type::Boolean, "true", {.length = 3}), "true");
}

TEST(Printing, PadsByLength) {
  EXPECT_EQ(printed(Type::Integer, "12", {.length = 5}), " 00012");
  EXPECT_EQ(printed(Type::Number, "-1.5", {.length = 5, .precision = 2}), "-001.50");
  EXPECT_EQ(printed(Type::Number, "1.5", {.length = 3}), " 001.50");
  EXPECT_EQ(printed(Type::Number, "1.5", {.length = 3, .precision = 0}), " 002.");
  EXPECT_EQ(printed(Type::String, "\u3000äb\t", {.length = 4, .trim = Trim::Both, .pad = true}),
            "äb  ");
  EXPECT_EQ(printed(Type::String, "äöü", {.length = 2, .pad = true}), "äö");
}

TEST(Printing, KeepsWhatKettleWouldGarble) {
  EXPECT_EQ(printed(Type::Timestamp, "2015-10-22 01:02:03.012", {.mask = "ss.SSSSSS"}),
            "03.012000");
  EXPECT_EQ(printed(Type::Integer, "-1234", {.mask = "00-00"}), "-1234-");
  EXPECT_EQ(printed(Type::BigNumber, "-Infinity"), "-Infinity");
}

TEST(Reading, FollowsKettle) {
  EXPECT_EQ(read(Type::Integer, "1,234.9"), "1234");
  EXPECT_EQ(read(Type::Integer, "12 kg"), "\"12 kg\" is not an integer");
  EXPECT_EQ(read(Type::Integer, "12 kg", kKettle, {.lenient_number = true}), "12");
  EXPECT_EQ(read(Type::Integer, " ", kKettle, {.trim = Trim::Both}), "NULL");
  EXPECT_EQ(read(Type::BigNumber, "+1.50e1"), "15.0");
  EXPECT_EQ(read(Type::Boolean, "maybe"), "false");
  EXPECT_EQ(read(Type::Date, "22/10/2015 junk", kKettle, {.mask = "dd/MM/yyyy"}), "2015-10-22");
  EXPECT_EQ(read(Type::Date, "31/02/2015", kKettle, {.mask = "dd/MM/yyyy"}),
            "\"31/02/2015\" is not a date in the format dd/MM/yyyy");
  EXPECT_EQ(read(Type::Timestamp, "2015-1-2 3:04:05.6"), "2015-01-02T03:04:05.6");
  EXPECT_EQ(read(Type::Timestamp, "2015/01/02 03:04:05.0000006"), "2015-01-02T03:04:05.0000006");
}

TEST(Reading, RefusesWhatDoesNotFit) {
  EXPECT_EQ(read(Type::Integer, "-9223372036854775808"), "-9223372036854775808");
  EXPECT_EQ(read(Type::Integer, "-9223372036854775809"),
            "\"-9223372036854775809\" is too large for an Integer");
  EXPECT_EQ(read(Type::BigNumber, "1E999999999"), "\"1E999999999\" has more than 200,000 digits");
}

TEST(Reading, IsStrictWithoutKettle) {
  EXPECT_EQ(read(Type::Integer, "1.5", kPlain), "\"1.5\" is not an integer");
  EXPECT_EQ(read(Type::Integer, "+1e3", kPlain), "1000");
  EXPECT_EQ(read(Type::Number, "1,213", kPlain), "\"1,213\" is not a number");
  EXPECT_EQ(read(Type::Number, "1.213,5", kPlain, {.decimal = ",", .grouping = "."}), "1213.5");
  EXPECT_EQ(read(Type::Boolean, "T", kPlain), "true");
  EXPECT_TRUE(read(Type::Boolean, "maybe", kPlain).starts_with("\"maybe\" is not"));
  EXPECT_EQ(read(Type::Timestamp, "2015-10-22T01:02+02:00", kPlain), "2015-10-21T23:02:00");
  EXPECT_TRUE(
      read(Type::Date, "2015-10-22 01:02:03.0004", kPlain).ends_with("make it a timestamp"));
  EXPECT_TRUE(read(Type::Date, "2015-02-29", kPlain).starts_with("\"2015-02-29\" is not"));
  EXPECT_EQ(read(Type::Date, "2015 junk", kPlain, {.mask = "yyyy"}),
            "\"2015 junk\" is not a date in the format yyyy");
}

TEST(Converting, RoundsAndCutsAsKettle) {
  EXPECT_EQ(converted({"", Type::Number}, "-2.5", Type::Integer), "-2");
  EXPECT_EQ(converted({"", Type::Number}, "0.5", Type::Boolean), "false");
  EXPECT_EQ(converted({"", Type::Number}, "1e-5", Type::BigNumber), "0.000010");
  EXPECT_EQ(converted({"", Type::Number}, "1e19", Type::Integer),
            "\"1.0E19\" does not fit the type Integer");
  EXPECT_EQ(converted({"", Type::BigNumber}, "-2.9", Type::Integer), "-2");
  EXPECT_EQ(converted({"", Type::Integer}, "1500000001", Type::Timestamp),
            "1970-01-01T00:00:01.500000001");
  EXPECT_EQ(converted({"", Type::Timestamp}, "1970-01-01 00:00:01.5", Type::Integer), "1500");
  EXPECT_EQ(converted({"", Type::Date}, "1970-01-01", Type::Boolean),
            "Date cannot be converted to Boolean");
  EXPECT_EQ(read(Type::Binary, "ä", kKettle, {.charset = "ISO-8859-1"}), "\\xe4");
}

TEST(Decimal, CalculatesAsKettle) {
  EXPECT_EQ((Decimal("1.50") + Decimal("-1.5")).text(), "0.00");
  EXPECT_EQ(Decimal("2.50").times(Decimal(4)).text(), "10");
  EXPECT_EQ(Decimal(2).divided_by(Decimal(3)).text(), "0.6666666666666666666666666666666667");
  EXPECT_EQ(Decimal(1).divided_by(Decimal(int64_t{1} << 60)).text(),
            "0.000000000000000000867361737988403547205962240695953369140625");
  EXPECT_EQ(Decimal("-7.5").remainder(Decimal(2)).text(), "-1.5");
  EXPECT_EQ(Decimal("-250").with_scale(-2, Rounding::HalfCeiling).text(), "-200");
  EXPECT_THROW(Decimal("NaN"), Error);
  EXPECT_THROW(Decimal(1).divided_by(Decimal()), Error);
  EXPECT_THROW(Decimal("1E150000") * Decimal("1E150000"), Error);
}

TEST(Calendar, FindsTheDateOfEveryDay) {
  for (int64_t days = -900'000; days < 200'000; ++days) {
    const CivilDate date = civil_from_days(days);
    if (days_from_civil(date) != days || date.day > days_in_month(date.year, date.month)) {
      FAIL() << days;
    }
  }
}

TEST(Schema, FindsTheFirstFieldOfANameAfterRenaming) {
  std::mt19937 random(4);
  const std::vector<std::string> names = {"a", "A", "b", "c", "d", "e"};
  Schema schema(std::vector<Field>(4));
  for (int i = 0; i < 2000; ++i) {
    schema.replace(random() % schema.size(), {names[random() % names.size()]});
    const Schema fresh(schema.fields());
    for (const std::string& name : names) ASSERT_EQ(schema.find(name), fresh.find(name));
  }
}

TEST(Zone, ResolvesGapsAndRepeatsAsJava) {
  const Zone berlin("Europe/Berlin");
  const auto at_half_past_two = [&](CivilDate date) {
    return to_iso_8601({berlin.from_local(days_from_civil(date) * kSecondsPerDay + 9000)});
  };
  EXPECT_EQ(at_half_past_two({2021, 3, 28}), "2021-03-28T01:30:00Z");
  EXPECT_EQ(at_half_past_two({2021, 10, 31}), "2021-10-31T01:30:00Z");
  EXPECT_THROW(Zone("Europe/Nowhere"), Error);
}

Value random_value(Type type, std::mt19937_64& random) {
  const auto any = static_cast<int64_t>(random()) >> (random() % 64);
  const auto pick = [&](const std::vector<std::string>& pieces) {
    std::string text;
    for (uint64_t count = random() % 4; count > 0; --count)
      text += pieces[random() % pieces.size()];
    return text;
  };
  switch (type) {
    case Type::Integer:
      return Value::of_integer(any);
    case Type::Number:
      return Value::of_number(random() % 2 ? std::bit_cast<double>(random())
                                           : std::copysign(any % 3, any));
    case Type::BigNumber:
      if (random() % 8 == 0) return Value::of_text(any < 0 ? "-Infinity" : "NaN", type);
      return plain_value(type, message("{}e-{}", any % 1000, random() % 4));
    case Type::Date:
      return Value::of_integer(any % 400'000'000'000'000, type);
    case Type::Timestamp:  // Around a night on which Berlin's clocks went back.
      return Value::of_timestamp({1'635'642'000 + any % 7200, std::abs(any % 1'000'000'000)});
    case Type::Boolean:
      return Value::of_boolean(any < 0);
    default:
      return Value::of_text(pick({"a", "A", "b", " ", "ä", "\uFF21", "\U0001F600", "\1", {'\0'}}),
                            type);
  }
}

constexpr std::array kTypes = {Type::String, Type::Integer,   Type::Number,  Type::BigNumber,
                               Type::Date,   Type::Timestamp, Type::Boolean, Type::Binary};

TEST(PlainText, ReadsBackAsTheSameValue) {
  std::mt19937_64 random(3);
  for (const Type type : kTypes) {
    const Field field{"", type, {.zone = "Europe/Berlin"}};
    const TextPrinter printer(field, kPlain);
    const TextParser parser(field, kPlain);
    for (int i = 0; i < 2000; ++i) {
      const Value value = random_value(type, random);
      if (std::isnan(value.number())) continue;
      ASSERT_EQ(parser.parse(printer.print(value)), value) << printer.print(value);
    }
  }
}

TEST(Keys, OrderAsTheComparerDoes) {
  std::mt19937_64 random(4);
  constexpr size_t kRows = 60;
  for (int round = 0; round < 160; ++round) {
    Field field{"", kTypes[round % 2 == 0 ? 0 : round / 2 % kTypes.size()]};
    const auto coin = [&] { return random() % 3 == 0; };
    field.format = {.length = 2, .trim = coin() ? Trim::Both : Trim::None, .pad = coin()};
    field.ordering = {coin(), coin(), coin(), static_cast<int>(random() % 4)};
    ColumnBuilder builder(field.type);
    builder.append_null();
    while (builder.size() < kRows) builder.append(random_value(field.type, random));
    const Column column = builder.finish();
    const Conventions& conventions = coin() ? kPlain : kKettle;
    const Column keys = KeyEncoder({&field, 1}, conventions).encode({&column, 1}, kRows);
    const Comparer comparer(field, field, conventions);
    for (size_t i = 0; i < kRows * kRows; ++i) {
      const std::string_view one = keys.text(i / kRows);
      const std::string_view two = keys.text(i % kRows);
      ASSERT_EQ(comparer.compare(column, i / kRows, column, i % kRows), (one > two) - (one < two))
          << "round " << round;
      ASSERT_TRUE(one == two || !one.starts_with(two));
    }
  }
}

int order(const Field& left, std::string_view one, Type right, std::string_view two) {
  return Comparer(left, {"", right}, kKettle)
      .compare(plain_value(left.type, one), plain_value(right, two));
}

TEST(Comparing, FollowsJava) {
  EXPECT_LT(order({}, "\U0001F600", Type::String, "\uFF21"), 0);
  EXPECT_LT(order({"", Type::Number}, "-0", Type::Number, "0"), 0);
  EXPECT_GT(order({"", Type::Number}, "NaN", Type::Number, "Infinity"), 0);
  EXPECT_EQ(order({"", Type::BigNumber}, "1.50", Type::BigNumber, "1.5"), 0);
  EXPECT_LT(order({"", Type::Integer}, "1", Type::Number, "1.25"), 0);
  EXPECT_EQ(order({"", Type::Integer}, "1", Type::BigNumber, "1.25"), 0);
  EXPECT_GT(order({}, "900", Type::Integer, "3000"), 0);
  EXPECT_LT(order({"", Type::Binary}, "\\xff", Type::Binary, "\\x00"), 0);
  const Field collated{.ordering = {.collate = true}};
  EXPECT_EQ(order(collated, "Résumé", Type::String, "resume"), 0);
  EXPECT_GT(order(collated, "a c", Type::String, "ab"), 0);
}

}  // namespace
}  // namespace decant
