#pragma once

#include <string>
#include <vector>

#include "base/diagnostic.h"

namespace decant {

/// A row that could not be processed. It is data: an error hop carries it on, and only without
/// one does it end the run.
struct Rejection {
  size_t row = 0;       ///< Within the column or batch at hand.
  std::string message;  ///< Names the value.
  std::string field;
  std::string code;   ///< Kettle's error code, such as "TOP001".
  Location location;  ///< In the data file, when there is one.
  std::string help;
  int count = 1;  ///< Of the faults that the message names.
};

/// In row order, and one for a row at most.
using Rejections = std::vector<Rejection>;

}  // namespace decant
