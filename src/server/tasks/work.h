#pragma once

#include <functional>

#include "documents/document.h"
#include "engine/surroundings.h"
#include "server/editing/nodes.h"
#include "server/json.h"

namespace decant::server {

/// What a task has to go on, in its own process.
struct Work {
  Node request;
  graph::Project project;
  /// As it stands in the page, saved or not. Empty for a task that is about no file.
  AnyDocument document;
  Log::Sink log;
  std::stop_token stop;
  /// Tells the page of something before the result. Any thread may call it.
  std::function<void(std::string_view event, const Json& value)> tell;

  const std::string& text(std::string_view key) const { return text_of(request, key); }
  /// Resolves paths and connections as the document's steps would.
  Surrounded<> scope() const;
};

// Each gives the task's result. designer/src/api/tasks.ts has the shapes of both sides.

Json check_task(const Work& work);
Json preview_task(const Work& work);
Json run_task(const Work& work);

Json tables_task(const Work& work);
Json columns_task(const Work& work);
Json table_rows_task(const Work& work);
Json ddl_task(const Work& work);
Json execute_task(const Work& work);

Json browse_task(const Work& work);
Json sample_task(const Work& work);
Json fields_task(const Work& work);

}  // namespace decant::server
