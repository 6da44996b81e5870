#include "engine/router.h"

#include <algorithm>

namespace decant {

void Router::send(const Batch& batch, const std::stop_token& stop) {
  fields_ = batch.schema();
  if (routes_.empty()) return;
  for (size_t first = 0; first < batch.rows(); first += batch_rows_) {
    const Batch part = batch.slice(first, std::min(batch_rows_, batch.rows() - first));
    if (distribute_ && routes_.size() > 1) {
      deal(part, stop);
    } else {
      for (const Route& route : routes_) route.inbox->push(route.lane, part, stop);
    }
  }
}

// Kettle deals row by row, and which step gets which row shows in the results.
void Router::deal(const Batch& batch, const std::stop_token& stop) {
  Rows rows;
  for (size_t first = 0; first < std::min(routes_.size(), batch.rows()); ++first) {
    rows.clear();
    for (size_t row = first; row < batch.rows(); row += routes_.size()) rows.push_back(row);
    const Route& route = routes_[(next_route_ + first) % routes_.size()];
    route.inbox->push(route.lane, batch.take(rows), stop);
  }
  next_route_ = (next_route_ + batch.rows()) % routes_.size();
}

void Router::close(const SchemaPtr& otherwise) {
  for (const Route& route : routes_) route.inbox->close(route.lane, fields_ ? fields_ : otherwise);
}

}  // namespace decant
