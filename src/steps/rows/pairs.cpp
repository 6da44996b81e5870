#include "steps/rows/pairs.h"

#include "steps/rows/new_fields.h"

namespace decant {

void for_all_pairs(const Batch& outer, RowBuffer& inner, size_t batch_rows,
                   const std::function<void(const Pairs&)>& visit) {
  const size_t outer_bytes = row_bytes(outer);
  const auto pair_up = [&](size_t first, size_t end, const Batch& part) {
    const size_t most = rows_per_batch(outer_bytes + row_bytes(part), batch_rows);
    Pairs pairs{part};
    for (size_t outer_row = first; outer_row < end; ++outer_row) {
      for (size_t inner_row = 0; inner_row < part.rows(); ++inner_row) {
        pairs.outer_rows.push_back(outer_row);
        pairs.inner_rows.push_back(inner_row);
        if (pairs.outer_rows.size() < most) continue;
        visit(pairs);
        pairs.outer_rows.clear();
        pairs.inner_rows.clear();
      }
    }
    if (!pairs.outer_rows.empty()) visit(pairs);
  };
  if (const std::optional<Batch> whole = inner.as_one_batch())
    return pair_up(0, outer.rows(), *whole);
  for (size_t row = 0; row < outer.rows(); ++row) {
    inner.for_each([&](const Batch& part) { pair_up(row, row + 1, part); });
  }
}

}  // namespace decant
