#include "engine/router.h"

#include <algorithm>

namespace decant {

void Router::add(Route route, std::optional<size_t> group) {
  const size_t place =
      group ? numbered_groups_.emplace(*group, groups_.size()).first->second : groups_.size();
  if (place == groups_.size()) groups_.emplace_back();
  groups_[place].routes.push_back(route);
}

void Router::send(const Batch& batch, const std::stop_token& stop) {
  fields_ = batch.schema();
  for (size_t first = 0; first < batch.rows() && !groups_.empty(); first += batch_rows_) {
    const Batch part = batch.slice(first, std::min(batch_rows_, batch.rows() - first));
    for (Group& group : groups_) group.deal(part, stop);
  }
}

// Kettle deals row by row, and which step gets which row shows in the results.
void Router::Group::deal(const Batch& batch, const std::stop_token& stop) {
  if (routes.size() == 1) return routes[0].inbox->push(routes[0].lane, batch, stop);
  Rows rows;
  for (size_t first = 0; first < std::min(routes.size(), batch.rows()); ++first) {
    rows.clear();
    for (size_t row = first; row < batch.rows(); row += routes.size()) rows.push_back(row);
    const Route& route = routes[(next + first) % routes.size()];
    route.inbox->push(route.lane, batch.take(rows), stop);
  }
  next = (next + batch.rows()) % routes.size();
}

void Router::close(const SchemaPtr& otherwise) {
  for (const Group& group : groups_) {
    for (const Route& route : group.routes)
      route.inbox->close(route.lane, fields_ ? fields_ : otherwise);
  }
}

}  // namespace decant
