#pragma once

#include "options/options.h"
#include "sdk/scope.h"
#include "values/value.h"

namespace decant {

/// A date and time to add to a file's name.
struct Stamp {
  bool date = false;
  bool time = false;
  bool uses_format = true;
  std::string format;
  bool before_extension = true;

  std::string applied(const std::string& name, Timestamp when, const Scope& scope) const;
};

/// As the entries that copy and move spell it, and as those for archives do.
void declare_stamp(Stamp& stamp, Options& options);
void declare_archive_stamp(Stamp& stamp, Options& options);

/// The first name that no file has, of those that `name_at` gives for now and the moments after.
std::string unused_name(const std::function<std::string(Timestamp)>& name_at);

}  // namespace decant
