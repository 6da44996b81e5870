#pragma once

#include <decant/plugin.h>

#include "sdk/element_type.h"

namespace decant::plugins {

/// The options that a plug-in declares as data. Its address must stay the same while values exist.
struct Declaration {
  /// Throws "bad_plugin" for an array that makes no sense.
  explicit Declaration(const DecantOption* options, int depth = 0);

  struct Item {
    const DecantOption* option;
    std::vector<Choice> choices;
    std::unique_ptr<Declaration> items;
    /// In Kettle's spelling.
    std::string_view absent;
    int default_number = 0;
  };
  std::vector<Item> items;
};

/// A value for each option of a Declaration.
class Values {
 public:
  /// With the defaults.
  explicit Values(const Declaration& declaration);

  void declare(Options& options);

  /// By a path such as "rules/0/field". Nothing when it leads to no such option.
  std::optional<std::string> text(std::string_view path, const Scope& scope) const;
  size_t item_count(std::string_view path) const;

 private:
  enum class Chosen {};
  struct Slot {
    const Declaration::Item* declared;
    Text text;
    bool flag = false;
    int number = 0;
    Chosen choice{};
    std::vector<Values> items;
  };

  static Option& declare(Slot& slot, Options& options);
  const Slot* find(std::string_view path) const;

  std::vector<Slot> slots_;
};

}  // namespace decant::plugins
