#include "cli/copy_record.h"

#include <algorithm>

#include "base/cancellation.h"
#include "base/secrets.h"
#include "cli/project_flags.h"
#include "cli/spark_flags.h"
#include "cli/table.h"
#include "copy/spec_words.h"
#include "values/calendar.h"

namespace decant::cli {
namespace {

state::TableRun table_run(const copy::TableOutcome& outcome) {
  return {.table = outcome.table,
          .target = outcome.target,
          .status = std::string(status_name(outcome.status)),
          .mode = copy::word_for(outcome.mode),
          .cursor = outcome.cursor,
          .last_value_before = outcome.last_value_before,
          .last_value = outcome.last_value,
          .settled_value = outcome.settled_value,
          .guarantee = outcome.guarantee,
          .error = outcome.error ? without_secrets(outcome.error->message) : "",
          .rows = outcome.rows,
          .seconds = outcome.seconds};
}

std::string summary(const std::vector<state::TableRun>& tables) {
  const bool is_incremental =
      std::ranges::any_of(tables, [](const state::TableRun& each) { return !each.cursor.empty(); });
  std::vector<Table::Heading> headings = {{"Table"},      {"Into"},       {"Mode"},
                                          {"Rows", true}, {"Time", true}, {"Outcome"}};
  if (is_incremental) headings.push_back({"Last value"});
  Table table(headings);
  for (const state::TableRun& each : tables) {
    table.add({each.table, each.target, each.mode, with_commas(each.rows),
               message("{:.1f} s", each.seconds), each.status, each.last_value},
              200);
  }
  return "\n" + table.render() + "\n";
}

std::string plan_of(const copy::TableSpec& table, const copy::TableOutcome& outcome) {
  std::string text = message("\n-- {} into {}: ", outcome.table, outcome.target);
  if (outcome.status != Status::Finished) return text + "would fail\n";
  text += copy::word_for(outcome.mode);
  if (!table.keys.empty()) text += message(", with the key {}", join(table.keys, ", "));
  if (!outcome.cursor.empty()) {
    const std::string& last =
        outcome.last_value_before.empty() ? table.last_value : outcome.last_value_before;
    text += message(", by {} from {}", outcome.cursor,
                    last.empty() || last == "start" ? "the start" : last);
  }
  text += "\n";
  const auto describe = [&](std::string_view label, const std::string& value) {
    if (!value.empty())
      text += message("--   {} {}\n", label, replace_all(trim(value), "\n", "\n--   "));
  };
  describe("query", table.query);
  describe("columns", join(table.columns, ", "));
  describe("where", table.filter);
  for (const std::string& change : outcome.changes) {
    const bool is_sql = change.starts_with("CREATE ") || change.starts_with("ALTER ");
    text += change + (is_sql ? ";\n" : "\n");
  }
  return text;
}

}  // namespace

CopyRecord::CopyRecord(const Arguments& arguments, Log log)
    : dry_run_(arguments.has("--dry-run")),
      prints_json_(arguments.has("--json")),
      log_(std::move(log)),
      run_{.started = to_iso_8601({now().seconds})} {
  if (arguments.has("--report")) report_.emplace(output_path(arguments, "--report"));
}

void CopyRecord::keep_in(state::Metastore& metastore, const std::string& job) {
  job_ = job;
  if (dry_run_) return;
  run_.number = metastore.begin_run(job, run_.started);
  metastore_ = &metastore;
}

void CopyRecord::run(CopySession& session) {
  copy::CopyPlan& plan = session.plan();
  source_ = plan.source->display();
  target_ = plan.target->display();
  if (plan.tables.empty()) log_.warn("There is no table to copy");
  const std::vector<copy::TableOutcome> outcomes =
      copy::run_copy(plan, session.context(), dry_run_);
  application_member_ = application_member(session.context().runtime);
  std::string plans = message("-- From {} to {}\n", source_, target_);
  for (size_t i = 0; i < outcomes.size(); ++i) {
    const copy::TableOutcome& outcome = outcomes[i];
    run_.tables.push_back(table_run(outcome));
    outcomes_.push_back(outcome);
    if (outcome.error) errors_.push_back(*outcome.error);
    if (outcome.status != Status::Finished && status_ != Status::Failed) status_ = outcome.status;
    if (dry_run_) plans += plan_of(plan.tables[i], outcome);
  }
  if (dry_run_ && !prints_json_) print(plans);
}

int CopyRecord::finish(const std::function<void()>& work) {
  try {
    work();
  } catch (const Cancelled&) {
    status_ = Status::Stopped;
  } catch (const std::exception&) {
    errors_.push_back(current_error().diagnostic());
    run_.error = errors_.back().message;
    conclude(Status::Failed);
    throw;
  }
  conclude(status_);
  if (!dry_run_) {
    if (log_.shows(LogLevel::Minimal) && !run_.tables.empty()) tell(summary(run_.tables));
    const size_t finished = std::ranges::count(run_.tables, "finished", &state::TableRun::status);
    const std::string tables = counted(run_.tables.size(), "table");
    if (status_ == Status::Finished) {
      log_.write(LogLevel::Minimal, message("Finished {} in {:.2f} s", tables, run_.seconds));
    } else {
      log_.write(LogLevel::Error, message("{} after {:.2f} s, with {} of {} finished",
                                          status_ == Status::Failed ? "Failed" : "Stopped",
                                          run_.seconds, with_commas(finished), tables));
    }
  }
  return status_ == Status::Finished ? 0 : kExitFailed;
}

void CopyRecord::conclude(Status status) {
  run_.status = status_name(status);
  run_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  try {
    if (metastore_ != nullptr) metastore_->end_run(job_, run_);
  } catch (const Error& error) {
    // The rows and their position are in the target, so the run stands.
    log_.warn(
        message("The job's history will show this run as killed, since it cannot be written: {}",
                error.what()));
  }
  std::vector<std::string> tables;
  tables.reserve(run_.tables.size());
  for (size_t i = 0; i < run_.tables.size(); ++i) {
    tables.push_back(message("\n    {{{},\"rows_dropped\":{},\"changes\":{}}}",
                             json_members(run_.tables[i]), outcomes_[i].rows_dropped,
                             json_strings(outcomes_[i].changes)));
  }
  std::vector<std::string> errors;
  errors.reserve(errors_.size());
  for (const Diagnostic& error : errors_) errors.push_back("\n    " + error.to_json());
  const std::string json = message(
      "{{\n  \"job\":{},\n  \"run\":{},\n  \"source\":{},\n  \"target\":{},\n  \"dry_run\":{},\n  "
      "\"status\":\"{}\",\n"
      "  \"started\":\"{}\",\n  \"seconds\":{:.3f},\n{}  \"tables\":[{}],\n  \"errors\":[{}]\n}}\n",
      json_or_null(job_), run_.number > 0 ? std::to_string(run_.number) : "null",
      json_or_null(source_), json_or_null(target_), dry_run_, run_.status, run_.started,
      run_.seconds, application_member_, join(tables, ","), join(errors, ","));
  if (report_) report_->write(json);
  if (prints_json_) print(json);
}

std::string json_or_null(std::string_view text) {
  return text.empty() ? "null" : json_string(text);
}

std::string json_strings(const std::vector<std::string>& texts) {
  std::vector<std::string> items;
  items.reserve(texts.size());
  for (const std::string& text : texts) items.push_back(json_string(text));
  return "[" + join(items, ",") + "]";
}

std::string json_members(const state::TableRun& table) {
  return message(
      R"("table":{},"target":{},"status":{},"mode":{},"rows":{},"seconds":{:.3f},"cursor":{},)"
      R"("last_value_before":{},"last_value":{},"settled_value":{},"guarantee":{},"error":{})",
      json_string(table.table), json_string(table.target), json_string(table.status),
      json_or_null(table.mode), table.rows, table.seconds, json_or_null(table.cursor),
      json_or_null(table.last_value_before), json_or_null(table.last_value),
      json_or_null(table.settled_value), json_or_null(table.guarantee), json_or_null(table.error));
}

}  // namespace decant::cli
