#pragma once

#include <string>
#include <vector>

namespace decant {

/// How a step's rows may be divided among the tasks of a cluster without changing its result.
struct Partitioning {
  enum class Kind {
    Single,   ///< One task gets every row, in order.
    RowWise,  ///< Any share of the rows will do.
    ByKey,    ///< Rows with equal keys go to one task, in order.
  };

  Kind kind = Kind::Single;
  std::vector<std::string> keys;
};

}  // namespace decant
