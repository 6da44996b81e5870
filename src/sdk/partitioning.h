#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sdk/portions.h"
#include "sdk/step.h"

namespace decant {

/// The file that one attempt at a task writes.
struct PartFile {
  std::string path;
  /// What all parts must agree on, once the driver has settled that.
  std::string settled;
  /// What this one would need. It may be set until the step has finished.
  std::string* needs = nullptr;
};

/// How a step's rows may be divided among the tasks of a cluster without changing its result. The
/// driver and each task make their own, from options that outlive it.
struct Partitioning {
  enum class Kind {
    Single,   ///< The driver runs it on every row, in order.
    Endless,  ///< The same, and its rows may never end, so no later step can wait for them all.
    StopsSources,  ///< The same, and it ends the run's input when it sees fit, so no step may wait.
    RowWise,       ///< Any share of the rows will do. Each gets the whole of an info stream.
    ByKey,         ///< Rows with equal keys go to one task, in order.
    Sorts,         ///< Each task gets a range of the keys.
    InKeyOrder,    ///< It looks at adjacent rows, so it takes a range if they are sorted, or all.
    Reads,         ///< A source that can be cut into parts.
    Writes,        ///< A file output that can write a part in each task.
  };
  using Binder = std::function<Bound(BindContext&)>;

  static Partitioning single(std::string why) { return {.why = std::move(why)}; }

  Kind kind = Kind::Single;
  std::vector<std::string> keys;
  /// For Single: what about its options is in the way.
  std::string why;

  /// Gives a key the ordering by which the step compares it.
  std::function<void(Field& key, size_t index)> as_compared;
  /// For a step that reads two info streams in the order of their keys. `keys` are the left one's.
  std::string left;
  std::string right;
  std::vector<std::string> right_keys;

  // Under ByKey, each row's position is one more field at its end. The step passes that on, and its
  // rows are then put in the order of their positions.

  /// May make the rows fewer or narrower before they move.
  Binder before_shuffle;
  /// In place of the step's own `bind`.
  Binder after_shuffle;
  /// Sort keys that count before the position, for some of the `total` rows that the step gave.
  std::function<Column(const Batch& rows, uint64_t total)> order;

  /// Reads, on the driver: the files or folders that tasks must reach.
  std::function<std::vector<std::string>(const Scope&)> paths;
  /// Reads, on the driver: why it cannot be cut after all, or nothing.
  std::function<std::string(const Scope&)> hindrance;

  /// On the driver: at least one part, in the order of the rows. If a task throws kWrongCut, it is
  /// called again with the next number, and must end in cuts that are sure.
  std::function<std::vector<std::string>(StepContext&, const Portions&, int attempt)> cut;
  std::function<Bound(BindContext&, const std::string& part)> read_part;

  /// Writes: the path that becomes a folder of parts.
  std::function<std::string(const BindContext&)> folder;
  std::function<Bound(BindContext&, const PartFile&)> write_part;
  /// Where parts differ in what they need, gives what suits them all, and they are written again.
  std::function<std::string(const std::vector<std::string>& needs)> settle;
};

/// The code of the error that says a part did not end where a row does.
constexpr std::string_view kWrongCut = "wrong_cut";

}  // namespace decant
