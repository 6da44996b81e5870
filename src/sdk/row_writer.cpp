#include "sdk/row_writer.h"

#include <algorithm>

#include "base/cancellation.h"
#include "spill/spill_file.h"

namespace decant {
namespace {

using Commit = Placement::Commit;

/// Rows that wait for a commit size are written at this many bytes, however few they are.
constexpr size_t kMostWaitingBytes = size_t{32} << 20;

/// A RowWriter on a link, made when the first rows come.
class LinkedWriter {
 public:
  explicit LinkedWriter(WritePlan plan) : plan_(std::move(plan)) {}

  Written write(Turn& turn, const Batch& batch) {
    if (writer_ == nullptr) writer_ = &turn.keep(plan_.make_writer(turn));
    turn.leave_open([writer = writer_] { writer->flush(); });
    return writer_->write(turn, batch);
  }

  /// A table is emptied even when no rows come.
  void finish(Turn& turn, const DatabaseUse& use) const {
    if (writer_ == nullptr && use.truncates) turn.table();
    turn.flush();
  }

 private:
  WritePlan plan_;
  RowWriter* writer_ = nullptr;
};

void write_again(const WritePlan& plan, SpillFile& batches, bool has_error_hop,
                 DatabaseLink& link) {
  LinkedWriter writer(plan);
  while (const std::optional<Batch> batch = batches.pop()) {
    Turn turn(link);
    const Rejections refused = writer.write(turn, *batch).rejections;
    if (!refused.empty() && !has_error_hop) throw Error("row_refused", "{}", refused[0].message);
    turn.count_written(batch->rows() - refused.size());
  }
  Turn(link).commit();
}

class WritingStep : public Step {
 public:
  WritingStep(SchemaPtr output, WritePlan plan)
      : output_(std::move(output)), plan_(plan), writer_(std::move(plan)) {}

  void start(StepContext& context) override {
    link_ = context.transactions().link(context.name());
    const Placement& placement = link_->placement();
    commits_ = placement.commit == Commit::EachBatch;
    if (placement.redo) {
      record_ = std::make_shared<SpillFile>();
      link_->redo_after_rollback(
          [plan = plan_, record = record_, hop = context.has_error_hop()](DatabaseLink& link) {
            write_again(plan, *record, hop, link);
          });
    } else if (placement.commit == Commit::AtEnd) {
      wanted_rows_ = plan_.preferred_rows;
    } else if (placement.commit == Commit::BySize) {
      // Unless Kettle's way was asked for, another step depends on these rows being committed.
      const bool as_kettle = context.transactions().plan().mode == CommitMode::Kettle;
      exact_chunks_ = plan_.commit_size > 0;
      commits_ = exact_chunks_ || !as_kettle;
      if (exact_chunks_) wanted_rows_ = plan_.commit_size;
    }
  }

  void consume(const Batch& batch, StepContext& context) override {
    if (record_) return record_and_write(batch, context);
    if (waiting_.empty() && !exact_chunks_ && batch.rows() >= wanted_rows_) {
      return write(batch, context);
    }
    waiting_.push_back(batch.converted());
    waiting_rows_ += batch.rows();
    waiting_bytes_ += batch.bytes();
    if (waiting_rows_ >= wanted_rows_) {
      write_waiting(context, !exact_chunks_);
    } else if (waiting_bytes_ >= kMostWaitingBytes) {
      write_waiting(context, true);
    }
  }

  void finish(StepContext& context) override {
    write_waiting(context, true);
    try {
      Turn turn(*link_);
      writer_.finish(turn, link_->use());
      if (link_->placement().commit != Commit::AtEnd) turn.commit();
    } catch (const Cancelled&) {
      // What is recorded outlives the failure only if this step gets to its end.
      if (!record_) throw;
    }
  }

 private:
  /// Once the run has failed, the rows that still come are only recorded, and passed on with NULL
  /// for whatever the database would have added.
  void record_and_write(const Batch& batch, StepContext& context) {
    record_->push(batch);
    Written written;
    try {
      written = write_in_turn(batch, context);
    } catch (const Cancelled&) {
      std::vector<Column> columns;
      for (const Field& field : *output_) {
        const std::optional<size_t> index = batch.schema()->find(field.name);
        const bool is_kept = index && batch.field(*index).type == field.type;
        columns.push_back(is_kept ? batch.column(*index) : Column::nulls(field.type, batch.rows()));
      }
      written.output = Batch(output_, std::move(columns), batch.rows());
    }
    pass_on(written, batch, context);
  }

  void write_waiting(StepContext& context, bool to_the_last) {
    if (waiting_.empty()) return;
    const Batch all = Batch::concatenate(waiting_);
    waiting_.clear();
    const size_t chunk = exact_chunks_ ? wanted_rows_ : all.rows();
    size_t done = 0;
    while (done < all.rows() && (to_the_last || all.rows() - done >= chunk)) {
      const size_t rows = std::min(chunk, all.rows() - done);
      write(all.slice(done, rows), context);
      done += rows;
    }
    waiting_rows_ = all.rows() - done;
    if (waiting_rows_ > 0) waiting_.push_back(all.slice(done, waiting_rows_));
    waiting_bytes_ = waiting_.empty() ? 0 : waiting_.front().bytes();
  }

  void write(const Batch& batch, StepContext& context) {
    pass_on(write_in_turn(batch, context), batch, context);
  }

  static void pass_on(const Written& written, const Batch& batch, StepContext& context) {
    context.count(written.counts);
    context.emit_except(written.output, batch, written.rejections);
  }

  Written write_in_turn(const Batch& batch, StepContext& context) {
    Turn turn(*link_);
    if (link_->placement().commit == Commit::ByItself) {
      turn.lasts("ran its SQL for some rows, and each statement committed by itself");
      return writer_.write(turn, batch);
    }
    Written written = writer_.write(turn, batch);
    // Without an error hop this throws, and it must do so before the commit.
    if (!written.rejections.empty() && !context.has_error_hop()) {
      context.reject(batch, written.rejections);
    }
    turn.count_written(batch.rows() - written.rejections.size());
    if (commits_) turn.commit();
    return written;
  }

  SchemaPtr output_;
  WritePlan plan_;
  LinkedWriter writer_;
  std::unique_ptr<DatabaseLink> link_;
  std::shared_ptr<SpillFile> record_;
  bool commits_ = false;
  bool exact_chunks_ = false;
  size_t wanted_rows_ = 1;
  std::vector<Batch> waiting_;
  size_t waiting_rows_ = 0;
  size_t waiting_bytes_ = 0;
};

}  // namespace

Bound write_rows(SchemaPtr output, WritePlan plan) {
  auto step = std::make_unique<WritingStep>(output, std::move(plan));
  return {std::move(output), std::move(step)};
}

}  // namespace decant
