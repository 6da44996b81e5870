#pragma once

#include <optional>
#include <string>
#include <vector>

#include "state/cursor.h"

namespace decant::state {

/// How a delivered row is known again.
struct Identity {
  /// Hashes of the names of the columns that make it up.
  std::vector<uint64_t> columns;
  /// The one column is a unique integer, whose value serves as it is.
  bool is_integer_key = false;

  bool operator==(const Identity&) const = default;
};

/// The greatest value at some moment. No row can appear below it once `open` have all ended.
struct Sighting {
  Mark top;
  int64_t clock = 0;
  std::vector<std::string> open;
};

/// Stands for the rows from the settled value up to `top`, where a merge has too many to list.
struct Digest {
  Mark top;
  uint64_t rows = 0;
  uint64_t sum = 0;
};

/// How far an incremental read has come. docs/incremental.md explains the method.
struct Position {
  /// A hash of the cursor and filter that it is valid for.
  uint64_t definition = 0;
  /// A hash of the cursor's name, and how the last run wrote. They tell a repair what will follow.
  uint64_t cursor = 0;
  bool merges = false;
  /// A hash of the last value that the last run was given, if it was given one.
  uint64_t given = 0;
  /// Given by the user: rows at or below it are never read.
  std::optional<Mark> floor;
  /// Every row below it is delivered, and no more can appear there.
  std::optional<Mark> settled;
  /// The greatest value delivered.
  std::optional<Mark> last;
  /// The source's greatest value at the last run, and its newest rows then, as a Ledger.
  std::optional<Mark> top;
  std::string newest_rows;
  /// Those not yet settled, oldest first.
  std::vector<Sighting> sightings;
  uint64_t rows_delivered = 0;

  Identity identity;
  /// Ledgers of the rows at or above `settled`, and of those whose cursor is NULL.
  std::string unsettled_rows;
  std::string null_rows;
  std::optional<Digest> digest;

  /// The empty text is the position before any row. Throws for a damaged or newer one.
  static Position parse(std::string_view text);
  std::string to_text() const;
};

}  // namespace decant::state
