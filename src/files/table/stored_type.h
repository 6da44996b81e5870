#pragma once

#include <functional>
#include <string>

#include "base/diagnostic.h"
#include "values/column.h"

namespace decant::files {

/// What a file needs to know of a column's type to hold each of its values exactly.
struct StoredType {
  /// A Timestamp is a time without a zone, which travels as if in UTC. An Instant has one.
  enum class Kind {
    Text,
    Boolean,
    Integer,
    Unsigned,
    Double,
    Decimal,
    Date,
    Timestamp,
    Instant,
    Binary,
  };

  Kind kind = Kind::Text;
  /// An Integer's bits, or a Decimal's digits, where 0 is any number of them.
  int size = 0;
  /// The digits after the point, of a Decimal or of the seconds.
  int scale = 0;

  /// Of the columns that hold it in memory.
  Type type() const;
  bool operator==(const StoredType&) const = default;
};

struct StoredColumn {
  std::string name;
  StoredType type;
  bool nullable = true;
};

/// The instants that stand for SQL's 'infinity' and '-infinity'.
constexpr Timestamp kEndOfTime{9'223'372'036'825'200, 0};
constexpr Timestamp kStartOfTime{-9'223'372'036'832'400, 0};

/// Makes the error for a value of the column at hand, from its row there and what is wrong.
using Refusal = std::function<Error(size_t row, const std::string& problem)>;
/// Names the column, and the row among all rows, of which `rows_before` came earlier.
Refusal refusal_by_row(std::string column, uint64_t rows_before);

/// Throws for a String that is not UTF-8.
void check_utf8(const Column& texts, const Refusal& refuse);

}  // namespace decant::files
