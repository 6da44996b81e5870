#pragma once

#include "engine/inbox.h"

namespace decant {

/// The writing end of a lane.
struct Route {
  Inbox* inbox;
  size_t lane;
};

/// Sends batches along some routes: each row to all of them, or to one after the other.
class Router {
 public:
  Router(bool distribute, size_t batch_rows) : distribute_(distribute), batch_rows_(batch_rows) {}

  void add(Route route) { routes_.push_back(route); }
  bool leads_anywhere() const { return !routes_.empty(); }

  void send(const Batch& batch, const std::stop_token& stop);
  /// Ends every lane. One that carried nothing learns the fields `otherwise`, which may be null.
  void close(const SchemaPtr& otherwise);

 private:
  void deal(const Batch& batch, const std::stop_token& stop);

  bool distribute_;
  size_t batch_rows_;
  std::vector<Route> routes_;
  size_t next_route_ = 0;
  SchemaPtr fields_;
};

}  // namespace decant
