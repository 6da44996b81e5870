#pragma once

#include "graph/document.h"

namespace decant::graph {

struct Entry : Element {
  /// Kettle can draw one entry several times. Each drawing has its own number and hops.
  int number = 0;
  /// Runs the entries that follow it side by side.
  bool parallel = false;

  /// Kettle's SPECIAL type is both the start entry and the dummy one.
  bool is_start() const {
    return syntax == Syntax::Yaml ? type == "start"
                                  : type == "SPECIAL" && settings.flag_at("start");
  }
};

enum class Follow { Always, OnSuccess, OnFailure };

struct JobHop {
  std::string from;
  int from_number = 0;
  std::string to;
  int to_number = 0;
  Follow follow = Follow::OnSuccess;
  bool enabled = true;
};

/// Entries that run one after another, from the start entry along the hops.
struct Job : Document {
  std::vector<Entry> entries;
  std::vector<JobHop> hops;
};

}  // namespace decant::graph
