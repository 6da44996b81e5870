#pragma once

#include <map>

#include "engine/inbox.h"

namespace decant {

/// The writing end of a lane.
struct Route {
  Inbox* inbox;
  size_t lane;
};

/// Sends batches along some routes. Each group of routes gets every row, and within a group the
/// routes take turns.
class Router {
 public:
  explicit Router(size_t batch_rows) : batch_rows_(batch_rows) {}

  /// Without a number, the route is a group by itself.
  void add(Route route, std::optional<size_t> group);
  bool leads_anywhere() const { return !groups_.empty(); }

  void send(const Batch& batch, const std::stop_token& stop);
  /// Ends every lane. One that carried nothing learns the fields `otherwise`, which may be null.
  void close(const SchemaPtr& otherwise);

 private:
  struct Group {
    std::vector<Route> routes;
    size_t next = 0;

    void deal(const Batch& batch, const std::stop_token& stop);
  };

  size_t batch_rows_;
  std::vector<Group> groups_;
  std::map<size_t, size_t> numbered_groups_;
  SchemaPtr fields_;
};

}  // namespace decant
