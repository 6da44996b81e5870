// Input: a byte for each choice below, then a Java number or date pattern, "|" and a text.

#include <array>

#include "../driver/target.h"
#include "values/conversion.h"

namespace decant::fuzz {
namespace {

constexpr std::array kTypes = {Type::Integer, Type::Number, Type::BigNumber, Type::Date,
                               Type::Timestamp};
constexpr std::array kLocales = {"en_US", "de_DE", "fr_FR", "ja_JP"};
constexpr std::array kZones = {"UTC", "America/New_York", "GMT+05:30"};

void read_back(const Field& field, const Conventions& conventions, std::string_view text) {
  const TextParser parser(field, conventions);
  const TextPrinter printer(field, conventions);
  accepts([&] { parser.parse(printer.print(parser.parse(text))); });
  // Few texts fit a changed pattern, but those that it prints do.
  const Value usual = TextParser({.type = field.type}, {.kettle = false})
                          .parse(is_temporal(field.type) ? "2020-02-29T13:45:30.5" : "-1234500");
  parser.parse(printer.print(usual));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  Input input(data, size);
  Field field{.type = kTypes[input.take_choice(kTypes.size())]};
  const Conventions conventions{.kettle = input.take_choice(2) == 0,
                                .zone = kZones[input.take_choice(kZones.size())],
                                .locale = kLocales[input.take_choice(kLocales.size())]};
  field.format.lenient_date = field.format.lenient_number = input.take_choice(2) == 1;
  field.format.mask = input.take_until("|");
  accepts([&] { read_back(field, conventions, input.rest()); });
  return 0;
}

}  // namespace decant::fuzz
