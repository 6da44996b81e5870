#pragma once

#include <cstring>
#include <stdexcept>

#include "options/options.h"

// How the walkers of this folder reach the member that an option is bound to.

namespace decant {

inline std::string& text_member(const Option::Facts& option) {
  return *static_cast<std::string*>(option.member);
}

inline std::vector<std::string>& texts_member(const Option::Facts& option) {
  return *static_cast<std::vector<std::string>*>(option.member);
}

inline bool& flag_member(const Option::Facts& option) { return *static_cast<bool*>(option.member); }

/// Of an int or an enum.
inline int number_member(const Option::Facts& option) {
  int value = 0;
  std::memcpy(&value, option.member, sizeof(value));
  return value;
}

inline void set_number(const Option::Facts& option, int value) {
  std::memcpy(option.member, &value, sizeof(value));
}

inline const Choice& chosen(const Option::Facts& option) {
  for (const Choice& choice : option.choices) {
    if (choice.value == number_member(option)) return choice;
  }
  throw std::logic_error("an option holds a value that is not among its choices");
}

inline Options item_options(const Option::Facts& list, size_t index) {
  Options options;
  list.list.declare_item(index, options);
  return options;
}

/// Calls `visit` with the options of a new item, and leaves the list as it was.
template <typename Visit>
auto with_new_item(const Option::Facts& list, const Visit& visit) {
  const size_t size = list.list.size();
  list.list.resize(size + 1);
  auto result = visit(item_options(list, size));
  list.list.resize(size);
  return result;
}

}  // namespace decant
