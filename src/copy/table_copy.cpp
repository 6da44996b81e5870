#include "copy/table_copy.h"

#include <atomic>
#include <filesystem>

#include "base/cancellation.h"
#include "base/ordered_work.h"
#include "engine/spreader.h"
#include "engine/transformation_run.h"
#include "sdk/step.h"
#include "values/exact_conventions.h"

namespace decant::copy {
namespace {

size_t column_index(const Schema& fields, const std::string& name, std::string_view role) {
  if (const auto index = fields.find(name)) return *index;
  throw Error("unknown_column", "the {} \"{}\" is not among the copied columns", role, name)
      .help(did_you_mean(name, fields.names()))
      .help("they are " + join(fields.names(), ", "));
}

/// As the source spells them.
std::vector<std::string> keys_of(const TableSpec& table, const TableShape& shape) {
  if (table.keys.empty()) return shape.primary_key;
  const SchemaPtr fields = shape.schema();
  std::vector<std::string> keys;
  keys.reserve(table.keys.size());
  for (const std::string& key : table.keys)
    keys.push_back((*fields)[column_index(*fields, key, "key")].name);
  return keys;
}

/// After a full copy, an earlier position no longer says which rows the target holds, and an append
/// from there would double some.
std::optional<state::StoredPosition> position_to_clear(CopyPlan& plan, const TableSpec& table) {
  if (plan.source->address() == nullptr) return std::nullopt;
  try {
    state::StoredPosition stored = stored_position(plan, table);
    if (!stored.text.empty()) return stored;
  } catch (const Error& error) {
    // Otherwise the target keeps no positions, or none that this user could go on from.
    if (error.code() == "connection") throw;
  }
  return std::nullopt;
}

class Write : public Step {
 public:
  explicit Write(std::function<void(const Batch&)> write) : write_(std::move(write)) {}

  void consume(const Batch& batch, StepContext& context) override {
    write_(batch);
    context.count({.output = batch.rows()});
  }

 private:
  std::function<void(const Batch&)> write_;
};

/// A transformation whose steps a planner made.
class PlannedGraph {
 public:
  explicit PlannedGraph(const std::string& name) { graph_.name = name; }

  /// Rows from every step added before flow to the last one.
  void add(const std::string& name, const std::function<Bound()>& bind) {
    graph::Step& step = graph_.steps.emplace_back();
    step.name = step.type = name;
    StepType& type = types_[name];
    type.set_options(declare_no_options);
    type.bind = [bind](const void* /*options*/, BindContext& /*context*/) { return bind(); };
  }

  /// Throws the first error of a step.
  Result run(const CopyContext& context) {
    for (size_t i = 0; i + 1 < graph_.steps.size(); ++i) {
      graph_.hops.push_back({graph_.steps[i].name, graph_.steps.back().name});
    }
    graph_.file = graph_.name;
    std::optional<Diagnostic> failure;
    const auto keep_first = [&](const Diagnostic& error) { failure = failure.value_or(error); };
    Result result = run_transformation(graph_, {.runtime = context.runtime,
                                                .stop = context.stop,
                                                .planned_types = &types_,
                                                .on_failure = keep_first});
    if (failure) {
      // The user named no step, so these would tell them nothing.
      failure->step.clear();
      if (failure->location.file == graph_.file) failure->location = {};
      throw Error(*failure);
    }
    if (!result.success) throw Cancelled{};
    return result;
  }

 private:
  graph::Transformation graph_;
  PlannedTypes types_;
};

}  // namespace

state::IncrementalSource incremental_source(CopyPlan& plan, const TableSpec& table,
                                            const TableShape& shape) {
  if (plan.source->address() == nullptr) {
    throw Error("unsupported_option", "an incremental copy needs a database as its source")
        .help("from files, use --mode merge with --key");
  }
  const SchemaPtr fields = shape.schema();
  const db::ColumnInfo& cursor = shape.columns[column_index(*fields, table.cursor, "cursor")];
  state::IncrementalSource source{.address = *plan.source->address(),
                                  .conventions = exact_conventions(),
                                  .select = plan.source->select(table, shape),
                                  .fields = fields,
                                  .table = plan.source->table_name(table),
                                  .selection = table.query + "\n" + table.filter,
                                  .cursor = cursor.name,
                                  .cursor_may_be_null = cursor.nullable,
                                  .keys = keys_of(table, shape),
                                  .lookback = plan.spec.lookback,
                                  .waits_from = plan.waits_from};
  source.read_where = [&from = *plan.source, table, shape](db::Database& database,
                                                           const std::string& condition,
                                                           const Receiver& receive) {
    from.read_where(database, table, shape, condition, receive);
  };
  source.keys_are_unique = !source.keys.empty() && source.keys == shape.primary_key;
  const bool is_time =
      state::Cursor(*fields, cursor.name, source.address, exact_conventions()).is_time();
  source.merges =
      table.mode == Mode::Merge ||
      (table.mode != Mode::Append && (!table.keys.empty() || (is_time && !source.keys.empty())));
  return source;
}

state::StoredPosition stored_position(CopyPlan& plan, const TableSpec& table) {
  // Without the user, who may change while the rows stay the same.
  db::Address place = *plan.source->address();
  place.user.clear();
  if (place.host == "127.0.0.1") place.host = "localhost";
  if (place.driver == db::Driver::Sqlite)
    place.database = std::filesystem::weakly_canonical(std::filesystem::absolute(place.database));
  // With its schema, whether that was typed or comes from the connection.
  const std::string name =
      plan.source->table_name(table).value_or(db::TableName{to_lower(table.name)}).sql;
  return plan.target->position(
      table.target, message("{} from {} of {}", to_lower(table.target), name, place.display()));
}

TableCopy::TableCopy(CopyPlan& plan, const TableSpec& table, Timestamp started)
    : plan_(plan), table_(table), source_shape_(plan.source->describe(table)) {
  load_ = {.table = table.target,
           .shape = source_shape_,
           .mode = table.mode,
           .keys = keys_of(table, source_shape_)};
  started.nanos -= started.nanos % 1000;  // no database keeps nanoseconds
  added_.load_time = started;
  for (const auto& [name, constant] : plan.spec.added) {
    if (load_.shape.schema()->find(name))
      throw Error("same_column", "the added column \"{}\" is in the source too", name);
    added_.constants.push_back(constant);
    const Field field{.name = name,
                      .type = constant ? Type::String : Type::Timestamp,
                      .native_type = constant ? "text" : "timestamptz"};
    load_.shape.columns.push_back({name, field});
  }
  written_fields_ = load_.shape.schema();
  if (!table.cursor.empty()) {
    resume();
  } else if (table.mode == Mode::Unset) {
    load_.mode = Mode::Append;
    load_.must_be_empty = true;
  } else if (table.mode == Mode::Replace) {
    load_.position = position_to_clear(plan, table);
  }
  if (load_.mode == Mode::Merge && load_.keys.empty()) {
    throw Error("no_key", "a merge needs a key, and there is no primary key")
        .help("name the columns with --key");
  }
}

Batch TableCopy::with_added_columns(const Batch& batch) const {
  return added_.appended_to(batch, written_fields_);
}

void TableCopy::resume() {
  state::IncrementalSource source = incremental_source(plan_, table_, source_shape_);
  if (table_.mode != Mode::Replace) load_.mode = source.merges ? Mode::Merge : Mode::Append;

  // Both must be of one moment, though another run may commit between them.
  bool has_rows = false;
  load_.position = stored_position(plan_, table_);
  for (int64_t revision = -1;
       std::exchange(revision, load_.position->revision) != load_.position->revision;) {
    has_rows = plan_.target->has_rows(table_.target);
    const bool is_as_expected = has_rows == (revision > 0);
    if (!is_as_expected) load_.position = stored_position(plan_, table_);
  }
  std::string_view position = load_.position->text;
  if (table_.mode == Mode::Replace) position = {};

  if (position.empty() && has_rows && load_.mode == Mode::Append && table_.last_value.empty()) {
    throw Error("target_not_empty", "the target holds rows, but no position for this source")
        .note("appending from the start could double them")
        .help(
            "say where they end with --last-value (or \"start\"), or start over with --mode "
            "replace");
  }
  if (!has_rows && state::Position::parse(position).rows_delivered > 0) {
    if (plan_.spec.if_emptied == IfEmptied::Reload) position = {};
    if (plan_.spec.if_emptied == IfEmptied::Fail) {
      throw Error("target_emptied", "the target was dropped or emptied since the last run")
          .help(
              "--if-emptied reload reads all rows again, and --if-emptied continue only the new "
              "ones");
    }
  }
  // The last value says where a first run starts. To start over from there would lose older rows.
  const bool starts_over = position.empty() && !load_.position->text.empty();
  source.read_where = [this, here = source.read_where](db::Database& database,
                                                       const std::string& condition,
                                                       const Receiver& receive) {
    if (!read_in_tasks(condition, receive)) here(database, condition, receive);
  };
  incremental_.emplace(std::move(source), position, table_.last_value);
  if (starts_over) incremental_->rewind("start");

  if (!has_rows || load_.mode != Mode::Append) return;
  // A reset says where the rows end, but not which of those without a cursor are among them.
  const state::Position& from = incremental_->position();
  if (position.empty() || (from.floor && from.identity.columns.empty())) {
    unlisted_ = {.floor = from.floor, .only_nulls = !position.empty()};
  } else {
    look_for_takeover();
  }
}

void TableCopy::look_for_takeover() {
  const state::Position& own = incremental_->position();
  std::optional<state::Mark> reached = std::max(own.last, own.floor);
  for (const std::string& text :
       plan_.target->other_positions(table_.target, load_.position->key)) {
    const state::Position other = state::Position::parse(text);
    if (other.cursor != own.cursor || other.floor < reached || other.last <= reached) continue;
    if (!table_.last_value.empty() && table_.last_value != "start" &&
        incremental_->cursor().parse(table_.last_value) == other.last) {
      incremental_->rewind(table_.last_value);
      reached = other.last;
    }
    unlisted_ = {.floor = reached, .was_taken_over = true};
  }
}

void TableCopy::refuse_to_double(const CopyContext& context) const {
  if (!unlisted_) return;
  const std::optional<Error> held =
      find_held_row(plan_, table_, source_shape_, *unlisted_, context);
  // Otherwise the rows are those of a run that has overtaken this one, which will then start again.
  if (held && stored_position(plan_, table_).revision == load_.position->revision)
    throw Error(*held);
}

std::unique_ptr<RemoteReading> TableCopy::remote_reading(const std::string& condition) const {
  if (spread_ == nullptr) return nullptr;
  return plan_.source->remote_reading(table_, source_shape_, condition, [&](uint64_t bytes) {
    Portions portions = spread_->runtime.spreader->portions(spread_->log, spread_->stop);
    if (portions.chosen == 0) portions.chosen = std::min(plan_.ranges, Portions::kMost);
    return portions.count_for(bytes);
  });
}

bool TableCopy::read_in_tasks(const std::string& condition, const Receiver& receive) const {
  const auto reading = remote_reading(condition);
  // Otherwise a task that is run again could give other rows than those that were taken from it.
  if (!reading || reading->snapshot.empty() || !table_.query.empty()) return false;
  spread_->runtime.spreader->copy_parts(table_.name, describe_parts(*reading, {}, {}), receive,
                                        spread_->log, spread_->stop);
  return true;
}

std::optional<uint64_t> TableCopy::copy_in_tasks(TableWriter& writer) const {
  if (spread_ == nullptr || incremental_) return std::nullopt;
  Spreader& spreader = *spread_->runtime.spreader;
  const auto reading = spreader.reaches(plan_.target->display()) ? remote_reading("") : nullptr;
  const PartWriting* writing = reading ? writer.delegate() : nullptr;
  if (writing == nullptr) return std::nullopt;
  uint64_t rows = 0;
  for (const std::string& text :
       spreader.copy_parts(table_.name, describe_parts(*reading, *writing, added_), {},
                           spread_->log, spread_->stop)) {
    const PartReceipt part = read_receipt(text);
    writer.adopt(part);
    rows += part.rows;
  }
  return rows;
}

std::vector<Part> TableCopy::parts(bool in_snapshot) {
  if (!incremental_ && spread_ != nullptr) {
    return {[this](const Receiver& receive, const std::stop_token& stop) {
      if (read_in_tasks("", receive)) return;
      spread_->log.about(table_.name)
          .basic("The driver copies it, since tasks cannot share its rows");
      for (const Part& part : plan_.source->parts(table_, source_shape_, 1)) part(receive, stop);
    }};
  }
  if (!incremental_) return plan_.source->parts(table_, source_shape_, plan_.spec.parallel);
  return {[this, in_snapshot](const Receiver& receive, const std::stop_token& /*stop*/) {
    incremental_->read(*plan_.source->connect(in_snapshot), receive);
  }};
}

uint64_t TableCopy::move_rows(TableWriter& writer, bool in_snapshot, const CopyContext& context) {
  spread_ = context.runtime.spreader && in_snapshot ? &context : nullptr;
  if (const std::optional<uint64_t> rows = copy_in_tasks(writer)) {
    writer.commit("");
    return *rows;
  }
  const SchemaPtr read_fields = source_shape_.schema();
  PlannedGraph graph(table_.name);
  const std::vector<Part> all = parts(in_snapshot);
  // One writer takes all the rows. Readers beyond half the cores would only slow it down.
  const size_t readers = std::min(all.size(), std::max<size_t>(1, core_count() / 2));
  std::atomic<size_t> next_part = 0;
  const auto read = [&](StepContext& step) {
    const auto emit = [&](const Batch& batch) {
      step.count({.input = batch.rows()});
      step.emit(Batch(read_fields, batch.stored(), batch.rows()));
    };
    for (size_t part = next_part++; part < all.size(); part = next_part++)
      all[part](emit, step.stop());
  };
  for (size_t i = 0; i < readers; ++i) {
    graph.add(readers == 1 ? "read" : message("read {}", i + 1),
              [&] { return produce(read_fields, read); });
  }
  const auto write = [&](const Batch& batch) { writer.write(with_added_columns(batch)); };
  graph.add("write", [&] { return Bound{written_fields_, std::make_unique<Write>(write)}; });

  const uint64_t rows = graph.run(context).counts.output;
  writer.commit(incremental_ ? incremental_->position().to_text() : "");
  return rows;
}

}  // namespace decant::copy
