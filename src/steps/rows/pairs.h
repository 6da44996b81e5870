#pragma once

#include <functional>

#include "spill/row_buffer.h"

namespace decant {

/// Some pairs of an outer row and an inner row.
struct Pairs {
  const Batch& inner;
  Rows outer_rows;
  Rows inner_rows;
};

/// Pairs each outer row in turn with all inner rows, about a batch of pairs at a time.
void for_all_pairs(const Batch& outer, RowBuffer& inner, size_t batch_rows,
                   const std::function<void(const Pairs&)>& visit);

}  // namespace decant
