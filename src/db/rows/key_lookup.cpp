#include "db/rows/key_lookup.h"

#include <algorithm>
#include <unordered_set>

#include "db/pipeline.h"
#include "spill/key_table.h"

namespace decant::db {
namespace {

/// How far it looks for other rows to ask for, when one must be looked up again.
constexpr size_t kRowsAhead = 256;

bool takes_limit(const Database& database, const std::string& order_by) {
  if (database.address().driver == Driver::Odbc) return false;
  return std::ranges::none_of(database.dialect().words(order_by), [](const std::string& word) {
    return word == "limit" || word == "fetch" || word == "for" || word == "offset";
  });
}

std::string lookup_sql(const Database& database, const Table& table, const KeyMatch& match,
                       const std::vector<std::string>& columns, const std::string& order_by,
                       uint64_t most_rows) {
  std::string sql =
      message("SELECT {} FROM {} WHERE {}", columns.empty() ? "1" : join(columns, ", "),
              table.name().sql, match.where());
  const std::vector<std::string> order = database.dialect().split_script(order_by);
  if (!order.empty()) sql += " ORDER BY " + order.front();
  return takes_limit(database, order_by) ? message("{}\nLIMIT {}", sql, most_rows) : sql;
}

}  // namespace

KeyLookup::KeyLookup(Database& database, const Table& table, KeyMatch match,
                     const std::vector<std::string>& columns, const std::string& order_by,
                     bool tells_several, Conventions conventions)
    : match_(std::move(match)),
      most_rows_(tells_several ? 2 : 1),
      conventions_(std::move(conventions)),
      statement_(database, lookup_sql(database, table, match_, columns, order_by, most_rows_),
                 match_.parameter_fields()),
      fields_(statement_.for_runs(0).describe()) {}

Matches KeyLookup::find(const Batch& parameters) {
  Matches found{.places = Rows(parameters.rows(), kNoRow),
                .several = std::vector<bool>(parameters.rows(), false)};
  BatchBuilder firsts(fields_);
  Statement& statement = statement_.for_runs(parameters.rows());
  query_each(statement, parameters, most_rows_, [&](const Batch& answers, const Rows& asked_by) {
    const Batch rows = as_fields(answers, fields_, conventions_);
    for (size_t row = 0; row < rows.rows(); ++row) {
      if (found.places[asked_by[row]] != kNoRow) {
        found.several[asked_by[row]] = true;
        continue;
      }
      found.places[asked_by[row]] = firsts.rows();
      for (size_t index = 0; index < fields_->size(); ++index) {
        firsts[index].append(rows.stored()[index], row);
      }
      firsts.end_row();
    }
  });
  found.rows = firsts.finish();
  return found;
}

LookAhead::LookAhead(KeyLookup& lookup, const Batch& input, Rows groups,
                     std::function<void()> write)
    : lookup_(lookup),
      parameters_(lookup.match().parameters(input)),
      groups_(std::move(groups)),
      write_(std::move(write)),
      keys_(input.rows() == 1 ? Rows{0} : KeyTable().insert(exact_keys(parameters_))),
      answers_(input.rows()),
      writes_(input.rows(), 0),
      put_off_in_(input.rows(), 0) {}

LookAhead::Found LookAhead::find(size_t row) {
  if (is_stale(row)) {
    write_now();
    look_up_from(row);
  }
  const Answer& answer = answers_[keys_[row]];
  return answer.place == kNoRow ? Found{} : Found{answer.rows.get(), answer.place};
}

void LookAhead::wait_for_group(size_t row) {
  if (groups_[row] != kNoRow && put_off_in_[groups_[row]] == round_) write_now();
}

void LookAhead::will_write(size_t row) {
  if (groups_[row] == kNoRow) return;
  ++writes_[groups_[row]];
  put_off_in_[groups_[row]] = round_;
}

void LookAhead::write_now() {
  write_();
  ++round_;
}

void LookAhead::look_up_from(size_t first) {
  const size_t end = has_looked_ ? std::min(keys_.size(), first + kRowsAhead) : keys_.size();
  std::unordered_set<size_t> asked_groups;
  Rows rows;
  for (size_t row = first; row < end; ++row) {
    if (!is_stale(row)) continue;
    // A group that was written is likely to be again, which would spoil its later rows' answers.
    if (has_looked_ && !asked_groups.insert(groups_[row]).second) continue;
    answers_[keys_[row]].writes = writes_of(row);
    rows.push_back(row);
  }
  has_looked_ = true;
  Matches found = lookup_.find(parameters_.take(rows));
  const auto shared = std::make_shared<const Batch>(std::move(found.rows));
  for (size_t index = 0; index < rows.size(); ++index) {
    Answer& answer = answers_[keys_[rows[index]]];
    answer.rows = shared;
    answer.place = found.places[index];
  }
}

}  // namespace decant::db
