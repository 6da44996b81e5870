#pragma once

#include "db/rows/key_groups.h"
#include "sdk/row_writer.h"

namespace decant {

/// What a writer must know of its step. It outlives the step's context.
struct WriterSetting {
  explicit WriterSetting(const BindContext& context);

  SchemaPtr input;
  Conventions conventions;
  Log log;
  bool has_error_hop;
};

/// A writer whose result is that of taking rows one by one. It takes many at once where that gives
/// the same, and when the server refuses one, undoes them and takes fewer.
class KeyedWriter : public RowWriter {
 public:
  /// It does best with this many rows at a time.
  static constexpr size_t kBestRows = 8192;

  Written write(Turn& turn, const Batch& batch) final;

 protected:
  /// What became of some rows.
  struct Applied {
    /// The values of the step's new field, where it has one.
    Column added;
    Rejections rejections;
    Counts counts;
  };

  /// `error_code` is Kettle's, for the rows that the server refuses.
  KeyedWriter(Turn& turn, db::Table table, WriterSetting setting, std::string error_code);

  /// Why rows cannot be taken together; empty when they can. It is asked once.
  virtual std::string prepare_for_batches() = 0;
  /// Gets one row, or several if `prepare_for_batches` allowed that. No field is lazy.
  virtual Applied apply(const Batch& rows) = 0;
  /// Called when other steps may have written, and when what `apply` did was undone.
  virtual void forget() = 0;
  /// The type of the new field, if there is one.
  virtual std::optional<Type> added_type() const = 0;
  virtual Batch output_of(const Batch& input, const Column& added) const = 0;

  /// For `prepare_for_batches`, where rows of one key must stay in order.
  std::string prepare_groups(const db::KeyMatch& match, const Schema& fields,
                             const db::KeyGroups::Writes& writes);
  Rows groups_of(const Batch& rows);

  db::Database& database_;
  db::Table table_;
  WriterSetting setting_;

 private:
  struct Gathered;

  bool takes_batches();
  void write_range(const Batch& input, size_t first, size_t count, Gathered& all);
  bool write_together(const Batch& input, size_t first, size_t count, Gathered& all);
  void write_one(const Batch& input, size_t row, Gathered& all);
  void go_row_by_row(std::string_view why);

  std::string error_code_;
  std::optional<bool> takes_batches_;
  std::optional<db::KeyGroups> groups_;
};

/// In Kettle, a commit size of 0 commits each row.
WritePlan keyed_write_plan(std::function<std::unique_ptr<RowWriter>(Turn&)> make_writer,
                           const Text& commit_size, const Scope& scope);

}  // namespace decant
