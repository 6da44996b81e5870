#include "steps/database/query_join.h"

#include "db/rows/attempt.h"
#include "db/rows/row_statements.h"
#include "sdk/transactions.h"
#include "sdk/unset_variables.h"
#include "steps/database/table_options.h"

namespace decant {
namespace {

constexpr size_t kRowsAtOnce = 1024;
constexpr size_t kMostBytesInMemory = size_t{16} << 20;

}  // namespace

DatabaseUse QueryJoinOptions::use(const Scope& scope) const {
  return {.connection = connection,
          .sql = variables ? resolve_every_variable(sql, scope) : sql.raw};
}

void declare_query_join(QueryJoinOptions& join, Options& options) {
  declare_connection(join.connection, options);
  options.flag(join.keep_missing, "keep_missing")
      .xml("outer_join")
      .help("Keeps a row whose query gives nothing, with NULL in the new fields.");
  options.number(join.limit, "limit")
      .xml("rowlimit")
      .help("The most rows of each query; 0 for all.");
  options.flag(join.variables, "variables")
      .xml("replace_vars")
      .help("Replaces the variables in the query.");
}

QueryJoin::QueryJoin(QueryJoinOptions options, std::string error_code)
    : options_(std::move(options)), error_code_(std::move(error_code)) {}

void QueryJoin::start(StepContext& context) {
  link_ = context.transactions().link(context.name());
  sql_ = options_.use(context).sql;
  many_at_once_ = takes_many_rows(link_->dialect());
}

void QueryJoin::consume(const Batch& batch, StepContext& context) {
  Rejections rejections;
  const size_t step = many_at_once_ ? kRowsAtOnce : 1;
  for (size_t first = 0; first < batch.rows(); first += step) {
    const size_t count = std::min(step, batch.rows() - first);
    if (count > 1 && !join_rows(batch.slice(first, count), context)) continue;
    for (size_t row = first; row < first + count; ++row) {
      const std::optional<Error> failure = join_rows(batch.slice(row, 1), context);
      if (!failure) continue;
      rejections.push_back({.row = row, .message = failure->what(), .code = error_code_});
      if (!context.has_error_hop()) context.reject(batch, rejections);
    }
  }
  context.reject(batch, rejections);
}

std::optional<Error> QueryJoin::join_rows(const Batch& rows, StepContext& context) {
  Counts counts;
  size_t next = 0;
  const auto take = [&](const Batch& answers, const Rows& asked_by) {
    if (!added_) use_fields(*answers.schema(), context);
    Rows left;
    Rows right;
    for (size_t place = 0; place < asked_by.size(); ++place) {
      add_missing(next, asked_by[place], left, right);
      next = asked_by[place] + 1;
      left.push_back(asked_by[place]);
      right.push_back(place);
    }
    counts.input += answers.rows();
    set_aside(rows.take(left), db::as_fields(answers, added_, context.conventions()).take(right));
  };
  {
    Turn turn(*link_);
    std::optional<Error> failure = db::attempt(turn.database(), [&] {
      query(turn, rows, take);
      if (!added_ && options_.keep_missing) use_fields(*describe(turn), context);
    });
    if (failure) {
      joined_.take();
      spilled_.clear();
      return failure;
    }
  }
  Rows left;
  Rows right;
  add_missing(next, rows.rows(), left, right);
  if (!left.empty()) set_aside(rows.take(left), Batch(added_).take(right));
  context.count(counts);
  for (const Batch& joined : joined_.take()) context.emit(joined);
  while (const std::optional<Batch> joined = spilled_.pop()) context.emit(*joined);
  return std::nullopt;
}

void QueryJoin::add_missing(size_t first, size_t end, Rows& left, Rows& right) const {
  for (size_t row = first; row < end && options_.keep_missing; ++row) {
    left.push_back(row);
    right.push_back(kNoRow);
  }
}

void QueryJoin::use_fields(const Schema& fields, const StepContext& context) {
  Schema output = *context.input();
  for (Field field : fields) {
    field.origin = context.name();
    output.add(std::move(field));
  }
  added_ = share(fields);
  output_ = share(std::move(output));
}

void QueryJoin::set_aside(const Batch& rows, const Batch& answers) {
  const Batch joined = rows.extended(output_, answers.stored());
  if (joined_.bytes() < kMostBytesInMemory) return joined_.add(joined);
  spilled_.push(joined);
}

void QueryJoin::finish(StepContext& context) {
  if (!added_) {
    // Kettle would not have noticed a fault in a query that never ran.
    Turn turn(*link_);
    db::attempt(turn.database(), [&] { use_fields(*describe(turn), context); });
  }
  context.emit(Batch(output_ ? output_ : context.input()));
}

}  // namespace decant
