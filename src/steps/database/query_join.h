#pragma once

#include "db/pipeline.h"
#include "sdk/database_link.h"
#include "sdk/step.h"
#include "spill/batch_pile.h"
#include "spill/spill_file.h"

namespace decant {

/// What the steps have in common that run a query for each row.
struct QueryJoinOptions {
  Text sql;
  Text connection;
  bool keep_missing = false;
  int limit = 0;
  bool variables = true;

  DatabaseUse use(const Scope& scope) const;
};

/// Declares all but `sql`.
void declare_query_join(QueryJoinOptions& join, Options& options);

/// Joins each row to the rows of its query. They are set aside while the step has the connection.
class QueryJoin : public Step {
 public:
  void start(StepContext& context) override;
  void consume(const Batch& batch, StepContext& context) final;
  void finish(StepContext& context) final;

 protected:
  /// `error_code` is Kettle's for a row whose query fails.
  QueryJoin(QueryJoinOptions options, std::string error_code);

  /// The query's fields, found without a row.
  virtual SchemaPtr describe(Turn& turn) = 0;
  /// Whether several rows' queries may be run in one call, and again singly should that fail.
  virtual bool takes_many_rows(const db::Dialect& dialect) const = 0;
  virtual void query(Turn& turn, const Batch& rows, const db::TakeAnswers& take) = 0;

  uint64_t most_rows() const { return options_.limit > 0 ? options_.limit : UINT64_MAX; }

  QueryJoinOptions options_;
  std::string sql_;

 private:
  std::optional<Error> join_rows(const Batch& rows, StepContext& context);
  void use_fields(const Schema& fields, const StepContext& context);
  void add_missing(size_t first, size_t end, Rows& left, Rows& right) const;
  void set_aside(const Batch& rows, const Batch& answers);

  std::string error_code_;
  std::unique_ptr<DatabaseLink> link_;
  bool many_at_once_ = false;
  SchemaPtr added_;
  SchemaPtr output_;
  /// What the rows at hand gave: first in memory, and the rest on disk.
  BatchPile joined_;
  SpillFile spilled_;
};

}  // namespace decant
