#pragma once

#include "sqoop/import/increment.h"
#include "sqoop/import/record_column.h"
#include "sqoop/import/selection.h"

namespace decant::sqoop {

/// The zone in which JDBC would show the selection's instants.
Zone zone_of_instants(const Selection& selection, copy::Source& source, const Session& session);
/// One for each column that is written.
std::vector<RecordColumn> record_columns(const ImportOptions& options, const Selection& selection,
                                         const copy::Source& source, const Zone& shown_in,
                                         const Session& session);
/// Names a row in a message: by its primary key, or else its first column.
std::string label_of(const Selection& selection, const Batch& batch, uint64_t rows_before,
                     size_t row);
/// Throws unless the load has the types that the selection found.
void check_unchanged(const copy::Load& load, const Selection& selection);
/// For --validate, without which nothing is expected.
void check_row_count(std::optional<uint64_t> expected, uint64_t read);

/// An import's folder, as the target of a copy of one table.
class ImportTarget final : public copy::Target {
 public:
  /// Gives the plan, which has its source, the table. It changes nothing. To be written, the folder
  /// must be held.
  ImportTarget(ImportOptions options, Folder folder, copy::CopyPlan& plan, const Session& session);

  /// Null for a full import.
  const Increment* increment() const { return increment_ ? &*increment_ : nullptr; }
  /// Of the part files that were published.
  uint64_t bytes() const { return bytes_; }
  /// How many of the rows that were read were in the folder already, and so were left out.
  uint64_t rows_held() const { return rows_held_; }

  std::string display() const override { return folder_.path(); }
  bool has_rows(const std::string& /*table*/) override { return !folder_.data_files().empty(); }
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

  ImportOptions options_;
  Folder folder_;
  copy::Source& source_;
  Session session_;
  Selection selection_;
  std::vector<RecordColumn> columns_;
  std::unique_ptr<PartFormat> format_;
  std::optional<size_t> merge_key_;
  std::optional<Increment> increment_;
  uint64_t bytes_ = 0;
  uint64_t rows_held_ = 0;
};

}  // namespace decant::sqoop
