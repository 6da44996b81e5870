#pragma once

#include "base/memory_budget.h"
#include "sdk/database_link.h"
#include "sdk/step_context.h"
#include "steps/database/loaded_table.h"
#include "values/conversion.h"

namespace decant {

struct SearchPlan {
  std::vector<db::Key> keys;
  /// As the user wrote them.
  std::vector<std::string> columns;
  std::string order_by;
  /// Turns each key into its column's type, where the server would else be given the field's.
  bool converts_keys = false;
  /// Remembers answers from one batch to the next: this many, or with 0 as many as fit.
  std::optional<size_t> cached_keys;
  bool caches_misses = false;
  bool loads_all = false;
  bool rejects_several = false;
};

/// Finds a row of the step's table for each input row, and writes nothing.
class TableSearch {
 public:
  struct Outcome {
    /// One for each input row, all NULL where there is no match.
    Batch rows;
    std::vector<bool> found;
    Rejections rejections;
  };

  TableSearch(SearchPlan plan, const Schema& input, StepContext& context);

  /// Of the columns, and then perhaps more.
  const SchemaPtr& fields() const { return fields_; }
  Outcome search(const Batch& batch, StepContext& context);

 private:
  /// What the server said of one key.
  struct Answer {
    bool is_known = false;
    size_t part = 0;
    size_t row = kNoRow;
    std::optional<size_t> fault;
  };

  Schema bind_keys(db::Database& database, const db::Table& table, const Schema& input);
  void load(Turn& turn, const db::Table& table, const std::vector<std::string>& columns);
  Batch keys_of(const Batch& batch, Rejections& rejections) const;
  void search_on_server(const Batch& parameters, Outcome& outcome, StepContext& context);
  void ask(db::Database& database, const Batch& parameters, const Rows& numbers);
  void trim_cache();

  SearchPlan plan_;
  Conventions conventions_;
  std::unique_ptr<DatabaseLink> link_;
  /// The fields of the keys, by their index in the input, and as the table is given them.
  std::vector<size_t> key_indexes_;
  SchemaPtr key_fields_;
  SchemaPtr fields_;
  std::optional<LoadedTable> loaded_;
  db::KeyLookup* lookup_ = nullptr;

  KeyTable asked_;
  std::vector<Answer> answers_;
  std::vector<Batch> parts_;
  size_t part_bytes_ = 0;
  Rejections faults_;
  MemoryShare memory_;
};

}  // namespace decant
