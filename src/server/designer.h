#pragma once

#include "server/editing/editor.h"
#include "server/gate.h"
#include "server/tasks/tasks.h"

namespace decant::server {

/// Answers the requests of the page, for the files of the working folder. Every call of the API is
/// a POST of JSON, and gives JSON or `{"error": diagnostic}`. Any thread may use it.
class Designer {
 public:
  const Gate& gate() const { return gate_; }
  Response answer(const Request& request);

 private:
  Response route(const Request& request);
  Json call(std::string_view name, const Node& request);

  Gate gate_;
  Editor editor_;
  Tasks tasks_;
};

}  // namespace decant::server
