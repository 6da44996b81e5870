#pragma once

#include "db/hbase/client.h"
#include "sqoop/import/increment.h"
#include "sqoop/import/record_column.h"
#include "sqoop/import/selection.h"

namespace decant::sqoop {

/// Throws for HBase flags that do not go together.
void check_hbase_flags(const CommandLine& line);

/// The table of --hbase-table, as the target of a copy of one table.
///
/// An incremental import keeps its position in a folder under decant's home, and moves it after the
/// last put. A run that fails in between leaves the next one to put the same rows again.
class HBaseImport final : public copy::Target {
 public:
  /// Gives the plan, which has its source, the table. It changes nothing.
  HBaseImport(const CommandLine& line, ImportOptions options, copy::CopyPlan& plan,
              const Session& session);

  /// Before a run: keeps other incremental imports into this table out, for as long as this lives.
  void hold();
  /// Null for a full import.
  const Increment* increment() const { return increment_ ? &*increment_ : nullptr; }

  std::string display() const override { return client_.address().display(); }
  bool has_rows(const std::string& table) override;
  state::StoredPosition position(const std::string& table, const std::string& key) override;
  void move_position(const std::string& table, const state::StoredPosition& read,
                     const std::string& text) override;
  Words parents(const std::string& /*table*/, const Words& /*tables*/) override { return {}; }
  Words changes(const copy::Load& load) override;
  std::unique_ptr<copy::TableWriter> open(const copy::Load& load, std::stop_token stop) override;
  int most_writers() const override { return 1; }
  std::unique_ptr<copy::Source> as_source() override;

 private:
  class Writer;

  void choose_key(const CommandLine& line);
  void change_records(const std::function<void(FolderChange&)>& stage);

  ImportOptions options_;
  copy::Source& source_;
  Session session_;
  db::hbase::Client client_;
  std::string table_;
  std::string family_;
  bool creates_;
  bool erases_nulls_;
  bool stores_key_;
  bool key_was_chosen_;
  Selection selection_;
  std::vector<RecordColumn> columns_;
  std::vector<size_t> key_columns_;
  std::optional<Folder> folder_;
  std::optional<Increment> increment_;
};

}  // namespace decant::sqoop
