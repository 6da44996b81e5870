#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "values/batch.h"

namespace decant::query {

/// A private DuckDB database that holds streams as tables, for one query over them. It reaches no
/// file and no server, and goes to the temporary folder with what outgrows its memory.
class Workspace {
 public:
  Workspace(const Conventions& conventions, size_t memory_bytes, std::stop_token stop);
  ~Workspace();

  /// Returns the table's number.
  size_t add_table(const std::string& name, const SchemaPtr& fields);
  void append(size_t table, const Batch& batch);

  /// The fields that the query gives, found without running it. Throws "bad_query".
  SchemaPtr describe(const std::string& sql);
  /// Hands over a batch even when there are no rows.
  void run(const std::string& sql, size_t batch_rows,
           const std::function<void(const Batch&)>& take);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace decant::query
