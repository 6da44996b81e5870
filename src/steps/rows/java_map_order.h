#pragma once

#include "values/column.h"

namespace decant {

/// Java's `hashCode` of a value, and 0 for a NULL.
uint32_t java_hash(const Column& column, size_t row);

/// Kettle's Memory group by gives its groups as Java's HashMap holds them: by bucket, and within
/// one as they came. This gives keys that sort so, for some of the `groups` that there are in all.
Column java_map_order(std::span<const Column> keys, size_t rows, size_t groups);

}  // namespace decant
