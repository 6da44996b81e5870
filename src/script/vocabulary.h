#pragma once

#include <map>
#include <set>
#include <string>

namespace decant::script {

/// The names that the files of runtime/ define, as they tell it themselves.
struct Vocabulary {
  using Names = std::set<std::string, std::less<>>;

  Names globals;
  /// Of every object that a script can meet.
  Names methods;
  /// The static members of each Java class, by its full name.
  std::map<std::string, Names, std::less<>> classes;
  /// Kettle's and Rhino's functions that decant does not have.
  Names lacking;
  /// Functions that cannot tell "a" from `new String("a")`.
  Names taking_values;
};

const Vocabulary& vocabulary();

}  // namespace decant::script
