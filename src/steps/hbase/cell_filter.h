#pragma once

#include "steps/hbase/mapping.h"

namespace decant::hbase {

enum class Test { Equal, Unequal, Less, AtMost, Greater, AtLeast, Contains, Matches, StartsWith };

struct FilterOptions {
  Text field;
  Test test = Test::Equal;
  Text value;
  Text format;
  bool is_signed = true;
};

void declare_filter(FilterOptions& filter, Options& options);

/// A test of one cell's bytes. It runs in decant: Kettle's own need its jars in every server.
struct CellFilter {
  MappedColumn column;
  std::function<bool(std::string_view bytes)> passes;
  /// What all bytes that pass begin with.
  std::string prefix;

  /// Nothing for one that Kettle leaves out.
  static std::optional<CellFilter> of(const FilterOptions& options, const Mapping& mapping,
                                      const Scope& scope);
};

/// The row key for one end of a range. A number or a date is read by `mask`, or by its own that
/// follows an "@".
std::string key_bound(const std::string& text, const Encoding& key, const std::string& mask,
                      const Scope& scope);

}  // namespace decant::hbase
