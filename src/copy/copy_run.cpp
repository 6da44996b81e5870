#include "copy/copy_run.h"

#include <algorithm>

#include "base/cancellation.h"
#include "copy/load_order.h"
#include "copy/table_copy.h"

namespace decant::copy {
namespace {

// Each retry follows another run's commit, so this many means that runs start faster than they end.
constexpr int kMostRetries = 10;

class CopyRun {
 public:
  CopyRun(CopyPlan& plan, const CopyContext& context)
      : plan_(plan), context_(context), copies_(plan.tables.size()) {
    for (const TableSpec& table : plan.tables) {
      outcomes_.push_back({.table = table.name, .target = table.target, .status = Status::Running});
      all_.push_back(all_.size());
    }
  }

  std::vector<TableOutcome> run(bool dry_run) {
    for (const size_t table : all_) attempt({table}, [&] { prepare(table, dry_run); });
    if (!dry_run) attempt(all_, [&] { load_all(); });
    for (TableOutcome& outcome : outcomes_) {
      if (outcome.status == Status::Running) outcome.status = Status::Finished;
    }
    return std::move(outcomes_);
  }

 private:
  bool is_running(size_t table) const { return outcomes_[table].status == Status::Running; }

  /// A failure ends those of the tables that were still running, and no other.
  void attempt(const Group& tables, const std::function<void()>& work) {
    std::optional<Error> failure;
    try {
      throw_if_stopped(context_.stop);
      return work();
    } catch (const Cancelled&) {
      failure.reset();
    } catch (const std::exception&) {
      failure = current_error();
    }
    for (const size_t table : tables) {
      if (!is_running(table)) continue;
      TableOutcome& outcome = outcomes_[table];
      outcome.status = failure ? Status::Failed : Status::Stopped;
      outcome.rows = outcome.rows_dropped = 0;
      outcome.last_value = outcome.last_value_before;
      if (!failure) continue;
      outcome.error = Error(*failure).at({"table " + outcome.table}).diagnostic();
      context_.log.about(outcome.table).report(*outcome.error);
    }
  }

  void prepare(size_t table, bool dry_run) {
    TableCopy& copy = copies_[table].emplace(plan_, plan_.tables[table], started_);
    TableOutcome& outcome = outcomes_[table];
    outcome.mode = copy.load().mode;
    if (const state::IncrementalRead* read = copy.incremental()) {
      outcome.cursor = read->cursor().field().name;
      outcome.last_value = outcome.last_value_before = read->text_of(read->position().last);
      outcome.settled_value = read->text_of(read->position().settled);
    }
    if (copy.load().must_be_empty && plan_.target->has_rows(outcome.target)) {
      throw Error("target_not_empty", "the target {} holds rows already", outcome.target)
          .help("choose --mode replace, append or merge");
    }
    copy.refuse_to_double(context_);
    if (dry_run) outcome.changes = plan_.target->changes(copy.load());
  }

  /// The greatest values first, then the open transactions, and only then any row.
  void settle(const Group& tables) {
    Group incremental;
    std::ranges::copy_if(tables, std::back_inserter(incremental), [&](size_t table) {
      return is_running(table) && copies_[table]->incremental() != nullptr;
    });
    if (incremental.empty()) return;
    const std::shared_ptr<db::Database> database = plan_.source->connect(false);
    bool any_is_new = false;
    for (const size_t table : incremental) {
      attempt({table}, [&] { any_is_new |= copies_[table]->incremental()->find_top(*database); });
    }
    const state::Horizon horizon = state::find_horizon(*database, any_is_new, context_.stop);
    for (const size_t table : incremental) {
      if (is_running(table))
        attempt({table}, [&] { copies_[table]->incremental()->settle(*database, horizon); });
    }
  }

  void load_all() {
    settle(all_);
    std::vector<const Load*> loads;
    for (const size_t table : all_)
      loads.push_back(is_running(table) ? &copies_[table]->load() : nullptr);
    if (std::ranges::none_of(all_, [&](size_t table) { return is_running(table); })) return;

    const LoadOrder order = order_loads(loads, *plan_.target);
    plan_.source->take_snapshot();
    run_in_order(
        order, std::min(plan_.spec.parallel, plan_.target->most_writers()),
        [&](const Group& group) { attempt(group, [&] { load_until_unrivalled(group); }); });
  }

  /// A run that another has overtaken starts again from that one's position. The snapshot is then
  /// too old: it could lack rows which that position counts as delivered.
  void load_until_unrivalled(const Group& group) {
    for (int retries = 0;; ++retries) {
      try {
        return load(group, retries == 0);
      } catch (const Error& error) {
        const bool was_overtaken =
            error.code() == "concurrent_run" ||
            (error.code() == "source_changed" && copies_[group[0]]->incremental() != nullptr);
        if (!was_overtaken || retries == kMostRetries) throw;
      }
      for (const size_t table : group) prepare(table, false);
      settle(group);
      if (!std::ranges::all_of(group, [&](size_t table) { return is_running(table); })) {
        throw Error("tied_table", "a table that foreign keys tie to this one failed");
      }
    }
  }

  void load(const Group& group, bool in_snapshot) {
    auto start = std::chrono::steady_clock::now();
    std::vector<Load> loads;
    for (const size_t table : group) {
      loads.push_back(copies_[table]->load());
      outcomes_[table].changes = plan_.target->changes(loads.back());
    }
    std::vector<std::unique_ptr<TableWriter>> writers;
    if (group.size() > 1) {
      writers = plan_.target->open_together(loads, context_.stop);
    } else {
      writers.push_back(plan_.target->open(loads.front(), context_.stop));
    }
    for (size_t i = 0; i < group.size(); ++i) {
      TableOutcome& outcome = outcomes_[group[i]];
      try {
        outcome.rows = copies_[group[i]]->move_rows(*writers[i], in_snapshot, context_);
      } catch (Error& error) {
        error.at({"table " + outcome.table});
        if (group.size() > 1)
          error.note("the tables that foreign keys tie to it stay as they were too");
        throw;
      }
      outcome.rows_dropped = writers[i]->rows_dropped();
      outcome.rows -= outcome.rows_dropped;
      const auto end = std::chrono::steady_clock::now();
      outcome.seconds = std::chrono::duration<double>(end - std::exchange(start, end)).count();
    }
    for (const size_t table : group) conclude(table);
  }

  void conclude(size_t table) {
    TableOutcome& outcome = outcomes_[table];
    outcome.status = Status::Finished;
    const Log log = context_.log.about(outcome.table);
    for (const std::string& change : outcome.changes) log.detailed(change);
    std::string line = message("Copied {} into {}", counted(outcome.rows, "row"), outcome.target);
    if (const state::IncrementalRead* read = copies_[table]->incremental()) {
      outcome.last_value = read->text_of(read->position().last);
      outcome.settled_value = read->text_of(read->position().settled);
      outcome.guarantee = read->guarantee();
      if (!outcome.last_value.empty())
        line += message(", up to {} = {}", outcome.cursor, outcome.last_value);
      line += "; " + outcome.guarantee;
    }
    log.basic(line);
    if (outcome.rows_dropped > 0) {
      log.warn(
          message("{} did not store {} of the {} that it was given, because of its triggers, rules "
                  "or conflict clauses",
                  outcome.target, with_commas(outcome.rows_dropped),
                  counted(outcome.rows + outcome.rows_dropped, "row")));
    }
    copies_[table].reset();
  }

  CopyPlan& plan_;
  const CopyContext& context_;
  Timestamp started_ = now();
  Group all_;
  std::vector<std::optional<TableCopy>> copies_;
  std::vector<TableOutcome> outcomes_;
};

}  // namespace

std::vector<TableOutcome> run_copy(CopyPlan& plan, const CopyContext& context, bool dry_run) {
  return CopyRun(plan, context).run(dry_run);
}

TableOutcome current_position(CopyPlan& plan, const TableSpec& table) {
  TableOutcome outcome{.table = table.name, .target = table.target, .status = Status::Finished};
  if (table.cursor.empty()) return outcome;
  state::IncrementalSource source = incremental_source(plan, table, plan.source->describe(table));
  outcome.mode = source.merges ? Mode::Merge : Mode::Append;
  const state::IncrementalRead read(std::move(source), stored_position(plan, table).text,
                                    table.last_value);
  outcome.cursor = read.cursor().field().name;
  outcome.last_value = outcome.last_value_before = read.text_of(read.position().last);
  outcome.settled_value = read.text_of(std::max(read.position().settled, read.position().floor));
  return outcome;
}

std::string reset_position(CopyPlan& plan, const TableSpec& table, const std::string& value,
                           bool dry_run) {
  if (table.cursor.empty())
    throw Error("not_incremental", "{} is copied whole, so it has no position", table.name);
  const state::IncrementalSource source =
      incremental_source(plan, table, plan.source->describe(table));
  const state::StoredPosition stored = stored_position(plan, table);
  const auto read = state::IncrementalRead::rewound(source, stored.text, value);
  const std::optional<state::Mark> last = state::Position::parse(stored.text).last;
  if (!dry_run) plan.target->move_position(table.target, stored, read.position().to_text());

  const std::optional<state::Mark>& floor = read.position().floor;
  std::string sentence =
      message("The next run reads {} of {}", floor ? "the rows" : "all rows", table.name) +
      (floor ? message(" whose {} is above {}.", source.cursor, read.text_of(floor)) : ".");
  if (!last || last == floor) return sentence;
  if (last < floor)
    return sentence + message(" Those above {} and up to there are skipped.", read.text_of(last));
  return sentence +
         message(" Those up to {} were delivered before, and will be {}.", read.text_of(last),
                 source.merges ? "merged again"
                               : "appended again unless you delete them from the target");
}

}  // namespace decant::copy
