#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/variables.h"

namespace decant::cli {

/// The words of a Pan or Kitchen command line. A flag starts with - or /, and has its value after
/// "=", ":" or a space. As in Kettle, any other word is an argument.
class KettleFlags {
 public:
  /// Throws a usage error for a flag without its value.
  KettleFlags(const std::vector<std::string>& words, bool for_jobs);

  /// Empty when it was not given.
  std::string value(const std::string& flag) const;
  bool is_on(const std::string& flag) const;
  const Variables::Map& parameters() const { return parameters_; }
  const std::vector<std::string>& arguments() const { return arguments_; }

  static std::string usage(bool for_jobs);

 private:
  std::map<std::string, std::string> values_;
  Variables::Map parameters_;
  std::vector<std::string> arguments_;
};

}  // namespace decant::cli
