#pragma once

#include <span>
#include <string_view>

// Every flag of Sqoop's tools, and what decant does with it.

namespace decant::sqoop {

/// A set of tools, a bit for each.
using Tools = unsigned;
constexpr Tools kImport = 1U << 0;
constexpr Tools kImportAll = 1U << 1;
constexpr Tools kExport = 1U << 2;
constexpr Tools kEval = 1U << 3;
constexpr Tools kListing = 1U << 4;
constexpr Tools kJob = 1U << 5;
constexpr Tools kMerge = 1U << 6;
constexpr Tools kCreateHiveTable = 1U << 7;

enum class Support {
  Honoured,
  /// It only steers Java or MapReduce, so it changes no result.
  Accepted,
  Refused,
};

struct Flag {
  /// Without dashes.
  std::string_view name;
  /// What its value is called in the help; empty for a switch.
  std::string_view value;
  Tools tools = 0;
  Support support = Support::Honoured;
  /// For a refused flag, why and what to do instead.
  std::string_view help;
};

std::span<const Flag> all_flags();

/// By its name or its letter, such as "m". Null if none of the tools has it.
const Flag* find_flag(std::string_view name, Tools tools);

}  // namespace decant::sqoop
