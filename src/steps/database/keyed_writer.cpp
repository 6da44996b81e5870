#include "steps/database/keyed_writer.h"

#include <algorithm>

#include "db/rows/attempt.h"

namespace decant {
namespace {

/// With fewer rows than this, one by one is quicker.
constexpr size_t kFewestTogether = 16;

}  // namespace

WriterSetting::WriterSetting(const BindContext& context)
    : input(context.input()),
      conventions(context.conventions()),
      log(context.log()),
      has_error_hop(context.has_error_hop()) {}

struct KeyedWriter::Gathered {
  std::optional<ColumnBuilder> added;
  Rejections rejections;
  Counts counts;

  void add(Applied applied, size_t first) {
    for (size_t row = 0; added && row < applied.added.size(); ++row) {
      added->append(applied.added, row);
    }
    for (Rejection& rejection : applied.rejections) {
      rejection.row += first;
      rejections.push_back(std::move(rejection));
    }
    counts += applied.counts;
  }
  /// For rows that were refused, or never reached.
  void pad_to(size_t rows) {
    while (added && added->size() < rows) added->append_null();
  }
};

KeyedWriter::KeyedWriter(Turn& turn, db::Table table, WriterSetting setting, std::string error_code)
    : database_(turn.database()),
      table_(std::move(table)),
      setting_(std::move(setting)),
      error_code_(std::move(error_code)) {}

Written KeyedWriter::write(Turn& /*turn*/, const Batch& batch) {
  const Batch input = batch.converted();
  Gathered all;
  if (const std::optional<Type> type = added_type()) all.added.emplace(*type, input.rows());
  forget();
  write_range(input, 0, input.rows(), all);
  all.pad_to(input.rows());
  return {output_of(batch, all.added ? all.added->finish() : Column()), std::move(all.rejections),
          all.counts};
}

void KeyedWriter::write_range(const Batch& input, size_t first, size_t count, Gathered& all) {
  const auto goes_on = [&] { return setting_.has_error_hop || all.rejections.empty(); };
  if (count < kFewestTogether || !takes_batches()) {
    for (size_t row = first; row < first + count && goes_on(); ++row) write_one(input, row, all);
    return;
  }
  if (write_together(input, first, count, all)) return;
  const size_t part = count / 8;
  for (size_t at = first; at < first + count && goes_on(); at += part) {
    write_range(input, at, std::min(part, first + count - at), all);
  }
}

bool KeyedWriter::write_together(const Batch& input, size_t first, size_t count, Gathered& all) {
  const std::optional<Error> failure =
      db::attempt(database_, [&] { all.add(apply(input.slice(first, count)), first); });
  if (!failure) return true;
  forget();
  if (groups_) groups_->forget_loader();
  if (!db::blames_the_row(*failure)) go_row_by_row(failure->what());
  return false;
}

void KeyedWriter::write_one(const Batch& input, size_t row, Gathered& all) {
  Rejections refused = db::attempt_rows(database_, 1, setting_.has_error_hop,
                                        [&](size_t) { all.add(apply(input.slice(row, 1)), row); });
  if (refused.empty()) return;
  forget();
  refused.front().code = error_code_;
  all.add({.rejections = std::move(refused)}, row);
  all.pad_to(row + 1);
}

bool KeyedWriter::takes_batches() {
  if (!database_.in_transaction() || database_.address().product == db::Product::Redshift) {
    return false;
  }
  if (takes_batches_) return *takes_batches_;
  takes_batches_ = true;
  std::string why = "it cannot roll back";
  if (!table_.info() || table_.info()->transactional) {
    const auto failure = db::attempt(database_, [&] { why = prepare_for_batches(); });
    if (failure) why = failure->what();
  }
  if (!why.empty()) go_row_by_row(why);
  return *takes_batches_;
}

void KeyedWriter::go_row_by_row(std::string_view why) {
  takes_batches_ = false;
  setting_.log.basic(message("Writing {} row by row: {}", table_.name().sql, why));
}

std::string KeyedWriter::prepare_groups(const db::KeyMatch& match, const Schema& fields,
                                        const db::KeyGroups::Writes& writes) {
  std::string why = db::KeyGroups::why_not(database_, table_, match, fields, writes);
  if (why.empty()) groups_.emplace(database_, table_, match, fields, setting_.conventions);
  return why;
}

Rows KeyedWriter::groups_of(const Batch& rows) {
  return rows.rows() == 1 ? Rows{0} : groups_->of(rows);
}

WritePlan keyed_write_plan(std::function<std::unique_ptr<RowWriter>(Turn&)> make_writer,
                           const Text& commit_size, const Scope& scope) {
  const int64_t rows = scope.resolve_integer(commit_size, 0, "the commit size");
  return {std::move(make_writer), std::max<int64_t>(rows, 1), KeyedWriter::kBestRows};
}

}  // namespace decant
