// Input: a byte for each choice below, then a formula, a Java expression or a condition.

#include "../driver/target.h"
#include "expr/condition.h"
#include "expr/formula/formula.h"
#include "expr/java/java.h"
#include "values/schema.h"

namespace decant::fuzz {
namespace {

/// Those of test_expressions.py, whose expressions are the seeds.
const Schema kFields({{"text", Type::String},
                      {"digits", Type::String},
                      {"none", Type::String},
                      {"whole", Type::Integer},
                      {"nothing", Type::Integer},
                      {"real", Type::Number},
                      {"big", Type::Number},
                      {"exact", Type::BigNumber},
                      {"flag", Type::Boolean},
                      {"day", Type::Date}});

void read_condition(std::string_view text) {
  std::string written;
  if (!accepts([&] { written = to_text(expr::parse_condition(text)); })) return;
  require(accepts([&] { expr::parse_condition(written); }), "a written condition can be read");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  Input input(data, size);
  const size_t language = input.take_choice(3);
  const Conventions conventions{.kettle = input.take_choice(2) == 0};
  const auto compile = language == 0 ? expr::compile_formula : expr::compile_java;
  if (language == 2) {
    read_condition(input.rest());
  } else {
    accepts([&] { compile(input.rest(), &kFields, std::nullopt, conventions); });
    accepts([&] { compile(input.rest(), nullptr, Type::String, conventions); });
  }
  return 0;
}

}  // namespace decant::fuzz
