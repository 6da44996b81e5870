#include "base/variables.h"

#include <gtest/gtest.h>

#include "base/diagnostic.h"
#include "base/secrets.h"

namespace decant {
namespace {

TEST(Variables, ResolvesEachSpelling) {
  Variables variables;
  variables.set("A", "${B}!");
  variables.set("B", "b");
  EXPECT_EQ(variables.resolve("${A} %%B%% $[41,9] ${C} %%C%% ${open"),
            "b! b A\t ${C} %%C%% ${open");
}

TEST(Variables, ACopyIsASnapshot) {
  Variables first;
  first.set("A", "1");
  const Variables second = first;
  first.set("A", "2");
  EXPECT_EQ(second.get("A"), "1");
}

TEST(Variables, RefusesADefinitionThatLeadsBackToItself) {
  Variables variables;
  variables.set("A", "x${A}${A}");
  EXPECT_THROW(variables.resolve("${A}"), Error);
}

TEST(Variables, KeepsPasswordsOutOfMessages) {
  Variables variables;
  variables.set("DB_PASSWORD", "tr0ub4dor");
  EXPECT_EQ(without_secrets("login tr0ub4dor failed"), "login *** failed");
}

}  // namespace
}  // namespace decant
