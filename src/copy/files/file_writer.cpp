#include "copy/files/file_writer.h"

#include <algorithm>

#include "base/cancellation.h"
#include "copy/database/catalog.h"
#include "copy/files/column_types.h"
#include "copy/files/part_writer.h"
#include "copy/files/pending_merge.h"
#include "copy/files/position_file.h"
#include "copy/files/reshaping.h"
#include "copy/files/shape_record.h"
#include "copy/spread_part.h"
#include "files/attempt_folder.h"
#include "files/compression.h"
#include "files/parquet/parquet_writer.h"

namespace decant::copy {
namespace {

/// A part ends after rows that take this much memory, which bounds what one changed key rewrites.
constexpr size_t kPartBytes = size_t{256} << 20;
constexpr size_t kDefaultMemory = size_t{256} << 20;

class FingerprintingSink final : public files::ByteSink {
 public:
  FingerprintingSink(std::unique_ptr<files::ByteSink> sink, std::string& result)
      : sink_(std::move(sink)), result_(result) {}

  void write(std::string_view bytes) override {
    start_.append(bytes.substr(0, kFingerprintBytes - start_.size()));
    size_ += bytes.size();
    sink_->write(bytes);
  }
  void close() override {
    sink_->close();
    result_ = fingerprint(start_, size_);
  }

 private:
  std::unique_ptr<files::ByteSink> sink_;
  std::string& result_;
  std::string start_;
  uint64_t size_ = 0;
};

/// Whether a column of the file is stored otherwise than the table now stores it. Readers take the
/// first file's types for all, and would round the later ones' values.
bool is_outdated(const DataFile& file, const TableShape& shape) {
  if (!file.is_own) return false;
  const TableShape& own = file.layout->shape;
  const auto places = places_among(names_of(own.columns), names_of(shape.columns));
  for (size_t index = 0; index < places.size(); ++index) {
    const files::StoredType was = stored_type(own.columns[index], own.product);
    const files::StoredType is = stored_type(shape.columns[places[index]], shape.product);
    if (was.type() != is.type()) return true;
    if (file.format == FileFormat::Parquet && files::parquet_type(was) != files::parquet_type(is)) {
      return true;
    }
  }
  return false;
}

class FileWriter final : public TableWriter {
 public:
  FileWriter(files::Lock hold, WritePlan plan, const Load& load, const EndpointSettings& settings,
             std::stop_token stop)
      : hold_(std::move(hold)),
        plan_(std::move(plan)),
        load_(load),
        batch_rows_(settings.batch_rows),
        stop_(std::move(stop)),
        reshaping_(load.shape, plan_.shape),
        budget_(settings.memory != nullptr ? *settings.memory : own_budget_),
        marks_(plan_.old.files().size()) {
    staging_.keep_journal(plan_.place.record("journal"));
    for (const DataFile& file : plan_.old.files()) {
      last_number_ = std::max(last_number_, part_number(file.path).value_or(0));
    }
    if (load.mode != Mode::Merge) return;
    const std::vector<size_t> places = required_places(load.keys, plan_.shape);
    key_.product = plan_.shape.product;
    for (const size_t place : places) key_.columns.push_back(plan_.shape.columns[place]);
    merge_.emplace(key_, places, SpillSettings{budget_, batch_rows_, stop_});
  }

  void write(const Batch& batch) override {
    if (batch.empty()) return;
    const Batch rows = reshaping_.applied(batch, received_);
    if (merge_) {
      merge_->add(rows);
    } else {
      clear_the_way();
      put(rows, received_);
    }
    received_ += rows.rows();
  }

  void remove(const Batch& keys) override {
    if (!merge_) throw std::logic_error("only a merge removes rows");
    if (keys.empty()) return;
    // The fields need not have the key's order, nor its very types.
    TableShape given;
    for (const Field& field : *keys.schema()) given.columns.push_back({field.name, field});
    required_places(names_of(key_.columns), given);
    merge_->remove(Reshaping(given, key_).applied(keys, 0));
  }

  const PartWriting* delegate() override {
    if (merge_ || plan_.place.is_file() || plan_.format == FileFormat::Xlsx) return nullptr;
    attempts_.emplace(plan_.place.record("attempts"));
    writing_ = {attempts_->path(), load_.shape, plan_.shape, plan_.format, plan_.csv};
    return &writing_;
  }

  void adopt(const PartReceipt& part) override {
    if (part.rows == 0) return;
    clear_the_way();
    staging_.make_folder(plan_.place.data());
    staging_.adopt(plan_.place.data() + "/" + part_name(++last_number_, plan_.format), part.file,
                   part.size);
    staging_.change_at_once(plan_.place.data());
    keeps_a_file_ = true;
    received_ += part.rows;
  }

  void commit(const std::string& position) override {
    if (merge_) marks_ = merge_->resolve(plan_.old.files());
    if (received_ > 0 || load_.mode == Mode::Replace || plan_.old.files().empty() ||
        !std::ranges::all_of(marks_, &RowMarks::empty)) {
      finish_files();
    }
    if (load_.position) stage_position(plan_.place, *load_.position, position, staging_);
    if (load_.mode == Mode::Replace) forget_positions(plan_.place, load_.position, staging_);
    staging_.prepare();
    throw_if_stopped(stop_);
    const files::Lock gate = plan_.place.gate(stop_);
    staging_.publish();
  }

 private:
  /// Once, before the first new row: drops the old files that cannot stay, keeping their other
  /// rows.
  void clear_the_way() {
    if (std::exchange(has_cleared_, true)) return;
    for (size_t index = 0; index < marks_.size(); ++index) {
      const DataFile& file = plan_.old.files()[index];
      if (load_.mode != Mode::Replace) {
        if (marks_[index].empty() && !plan_.place.is_file() && !is_outdated(file, plan_.shape)) {
          keeps_a_file_ = true;
          continue;
        }
        carry_over(file, marks_[index]);
      }
      if (plan_.place.is_file()) continue;
      staging_.remove(file.path);
      staging_.change_at_once(plan_.place.data());
    }
  }

  void carry_over(const DataFile& file, const RowMarks& marks) {
    uint64_t rows_before = 0;
    const auto keep = [&](const Batch& batch) {
      put(marks.without_marked(batch, rows_before), rows_before);
      rows_before += batch.rows();
    };
    file.read(plan_.shape, batch_rows_, keep, stop_);
  }

  void put(const Batch& rows, uint64_t rows_before) {
    throw_if_stopped(stop_);
    if (rows.empty()) return;
    if (part_ && part_bytes_ >= kPartBytes && !plan_.place.is_file()) {
      end_part();
      staging_.change_at_once(plan_.place.data());
    }
    if (!part_) start_part();
    part_->write(rows, rows_before);
    part_bytes_ += rows.bytes();
  }

  void start_part() {
    std::string path = plan_.place.data();
    if (!plan_.place.is_file()) path += "/" + part_name(++last_number_, plan_.format);
    sink_ = files::compress_into(
        std::make_unique<FingerprintingSink>(
            staging_.open(path, files::Staging::Mode::Replace, true), fingerprint_),
        files::compression_by_name(path), {});
    part_ = part_writer(*sink_, plan_.format, plan_.shape, plan_.csv, budget_.limit() / 4);
    part_bytes_ = 0;
  }

  void end_part() {
    part_->finish();
    part_.reset();
    sink_->close();
  }

  void finish_files() {
    clear_the_way();
    if (merge_) {
      uint64_t rows_before = 0;
      merge_->for_each_row([&](const Batch& rows) {
        put(rows, rows_before);
        rows_before += rows.rows();
      });
    }
    // A table without rows still has a file, for its columns.
    if (!part_ && !keeps_a_file_) start_part();
    if (part_) end_part();
    const std::string record = plan_.place.record("shape");
    if (plan_.format == FileFormat::Parquet) return staging_.remove(record);
    stage_text(
        record,
        ShapeRecord{plan_.shape, plan_.csv, plan_.place.is_file() ? fingerprint_ : ""}.text(),
        staging_);
  }

  files::Lock hold_;
  WritePlan plan_;
  Load load_;
  size_t batch_rows_;
  std::stop_token stop_;
  Reshaping reshaping_;
  files::Staging staging_;
  std::optional<files::AttemptFolder> attempts_;
  PartWriting writing_;

  MemoryBudget own_budget_{kDefaultMemory};
  MemoryBudget& budget_;
  TableShape key_;
  std::optional<PendingMerge> merge_;
  /// For each old file, the rows that the merge replaces or removes.
  std::vector<RowMarks> marks_;
  uint64_t received_ = 0;
  bool has_cleared_ = false;
  bool keeps_a_file_ = false;

  int64_t last_number_ = 0;
  std::string fingerprint_;
  std::unique_ptr<files::ByteSink> sink_;
  std::unique_ptr<PartWriter> part_;
  size_t part_bytes_ = 0;
};

}  // namespace

std::unique_ptr<TableWriter> file_writer(files::Lock hold, WritePlan plan, const Load& load,
                                         const EndpointSettings& settings, std::stop_token stop) {
  return std::make_unique<FileWriter>(std::move(hold), std::move(plan), load, settings,
                                      std::move(stop));
}

}  // namespace decant::copy
