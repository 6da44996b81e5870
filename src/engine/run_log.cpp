#include "engine/run_log.h"

#include <algorithm>
#include <array>
#include <random>
#include <utility>

#include "base/cancellation.h"
#include "base/environment.h"
#include "db/rows/attempt.h"
#include "engine/date_range.h"
#include "values/calendar.h"

namespace decant {
namespace {

using Kind = graph::LogTable::Kind;

/// Channels and samples are written once this many have gathered.
constexpr size_t kMostWaitingRecords = 10'000;

constexpr std::pair<const char*, uint64_t Counts::*> kCountFields[] = {
    {"LINES_READ", &Counts::read},       {"LINES_WRITTEN", &Counts::written},
    {"LINES_UPDATED", &Counts::updated}, {"LINES_INPUT", &Counts::input},
    {"LINES_OUTPUT", &Counts::output},   {"LINES_REJECTED", &Counts::rejected}};

Value text(std::string_view value) { return value.empty() ? Value() : Value::of_text(value); }
Value number(uint64_t value) { return Value::of_integer(static_cast<int64_t>(value)); }
Value date(Timestamp value) { return Value::of_integer(value.millis(), Type::Date); }

void add_counts(const Counts& counts, int64_t errors, LogRecord& record) {
  for (const auto& [id, member] : kCountFields) record[id] = number(counts.*member);
  record["ERRORS"] = Value::of_integer(errors);
}

/// A random UUID.
std::string new_channel() {
  thread_local std::mt19937_64 dice(std::random_device{}() ^
                                    (uint64_t{std::random_device{}()} << 32));
  std::string id = "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx";
  for (char& digit : id) {
    if (digit == 'x') digit = "0123456789abcdef"[dice() % 16];
  }
  return id;
}

/// As Kettle fills the log field: the last lines, and then the status.
Value log_field(std::string_view lines, int64_t most_lines, std::string_view status) {
  size_t start = lines.size();
  for (int64_t kept = 0; start > 0 && (most_lines <= 0 || kept < most_lines); ++kept) {
    start = start < 2 ? 0 : lines.rfind('\n', start - 2) + 1;
  }
  return text(message("{}\n{}\n", lines.substr(start), to_upper(status)));
}

std::string lines_about(const std::string& subject, const std::string& log) {
  constexpr size_t kTimeWidth = std::string_view("2026/01/31 02:00:00").size();
  const std::string mark = message(" - {} - ", subject);
  std::string lines;
  bool is_about = false;
  for (const std::string& line : split(log, "\n")) {
    // A line without a time goes on from the one before it.
    if (line.find(" - ") == kTimeWidth) is_about = line.find(mark) == kTimeWidth;
    if (is_about && !line.empty()) lines += line + "\n";
  }
  return lines;
}

LogRecord channel_record(std::string_view type, const std::string& name, const std::string& channel,
                         const std::string& parent, std::string_view copy = {}) {
  return {{"LOGGING_OBJECT_TYPE", text(type)}, {"OBJECT_NAME", text(name)},
          {"OBJECT_COPY", text(copy)},         {"CHANNEL_ID", text(channel)},
          {"PARENT_CHANNEL_ID", text(parent)}, {"FILENAME", Value()},
          {"REPOSITORY_DIRECTORY", Value()}};
}

std::optional<LogTableSettings> if_named(const Scope& scope, Kind kind) {
  LogTableSettings table(scope, kind);
  if (!table.address) return std::nullopt;
  return table;
}

}  // namespace

void RunLog::begin(Surroundings& surroundings, DocumentKind kind, LogParent* parent,
                   Timestamp started, std::stop_token stop) {
  Surroundings stoppable = surroundings;
  stoppable.stop = std::move(stop);
  const Surrounded scope(std::move(stoppable));
  document_ = &scope.document();
  kind_ = kind;
  parent_ = parent;
  log_ = scope.log();
  writes_ = scope.purpose() == Purpose::Run;
  insists_on_details_ =
      !scope.conventions().kettle || scope.variables().is_on("KETTLE_FAIL_ON_LOGGING_ERROR");
  user_ = scope.variables().get("user.name").value_or("");
  started_ = dependency_date_ = run_.range.end = started;
  channel_ = new_channel();
  own_.emplace(scope, is_job() ? Kind::Job : Kind::Transformation);
  parts_ = if_named(scope, is_job() ? Kind::Entry : Kind::Step);
  channels_ = if_named(scope, Kind::Channel);
  if (!is_job()) performance_ = if_named(scope, Kind::Performance);
  if (!is_job()) metrics_ = if_named(scope, Kind::Metrics);
  if (own_->address || wants_text_of_parts()) surroundings.log = tail_.of(surroundings.log);

  const RunLog* job = parent != nullptr ? parent->job : nullptr;
  if (job != nullptr) {
    run_.job_range = job->run_.job_range.value_or(job->run_.range);
    if (job->document_->logging.passes_batch_id) {
      run_.job_batch_id = is_job() ? job->run_.batch_id : job->run_.job_batch_id;
    }
    // The job writes the channels of all that it runs.
    if (channels_ && job->channels_ && channels_->is_same_table(*job->channels_)) channels_.reset();
  }
  if (own_->address) {
    try {
      start_record(scope);
    } catch (Error& error) {
      error.note("while starting the record of this run in log table " + own_->table);
      throw;
    }
  }
  has_started_ = true;
  if (is_job() && run_.job_batch_id <= 0) run_.job_batch_id = run_.batch_id;
  LogRecord own = channel_record(is_job() ? "JOB" : "TRANS", document_->name, channel_,
                                 parent != nullptr ? parent->channel : "");
  own["FILENAME"] = text(document_->file);
  own["REPOSITORY_DIRECTORY"] = text(document_->repository_folder);
  add_channel(std::move(own));
}

const char* RunLog::key_field() const {
  if (own_->field(batch_field()) != nullptr) return batch_field();
  return own_->field("CHANNEL_ID") != nullptr ? "CHANNEL_ID" : nullptr;
}

void RunLog::start_record(const Scope& scope) {
  OpenLogTable table(*own_, scope.stop(), !writes_);
  const LogRecord last = table.last_good_run(is_job() ? "JOBNAME" : "TRANSNAME", document_->name);
  const PlannedRange planned = plan_date_range(scope, last, started_);
  run_.range = planned.range;
  dependency_date_ = planned.dependency_date;
  const LogRecord record = run_record("start", {}, 0);
  if (own_->field(batch_field()) != nullptr) {
    run_.batch_id =
        writes_ ? table.insert_numbered(record, batch_field()) : table.next_number(batch_field());
  } else if (writes_ && key_field() != nullptr) {
    table.insert({record});
  }
}

LogRecord RunLog::run_record(const std::string& status, const Counts& counts,
                             int64_t errors) const {
  LogRecord record = {{batch_field(), Value::of_integer(run_.batch_id)},
                      {"CHANNEL_ID", text(channel_)},
                      {is_job() ? "JOBNAME" : "TRANSNAME", text(document_->name)},
                      {"STATUS", text(status)},
                      {"STARTDATE", date(run_.range.start)},
                      {"ENDDATE", date(run_.range.end)},
                      {"LOGDATE", date(now())},
                      {"DEPDATE", date(dependency_date_)},
                      {"REPLAYDATE", date(started_)},
                      {"LOG_FIELD", log_field(tail_.text(), own_->most_lines, status)},
                      {"EXECUTING_SERVER", text(host_name())},
                      {"EXECUTING_USER", text(user_)},
                      {"CLIENT", text(is_job() || parent_ != nullptr ? "KITCHEN" : "PAN")}};
  add_counts(counts, errors, record);
  return record;
}

LogRecord RunLog::part_record(const LoggedPart& part) const {
  LogRecord record = {{"ID_BATCH", Value::of_integer(run_.batch_id)},
                      {"CHANNEL_ID", text(part.channel)},
                      {"LOG_DATE", date(now())},
                      {is_job() ? "JOBNAME" : "TRANSNAME", text(document_->name)},
                      {is_job() ? "JOBENTRYNAME" : "STEPNAME", text(part.name)},
                      {is_job() ? "COPY_NR" : "STEP_COPY", number(part.copy)},
                      {"RESULT", Value::of_boolean(part.success)},
                      {"NR_RESULT_ROWS", number(part.result_rows)},
                      {"NR_RESULT_FILES", number(part.result_files)},
                      {"LOG_FIELD", text(part.log_text)}};
  add_counts(part.counts, part.errors, record);
  return record;
}

Counts RunLog::counted(const std::vector<LoggedPart>& parts) const {
  Counts counts;
  for (const auto& [id, member] : kCountFields) {
    const auto field = std::ranges::find(own_->fields, id, &graph::LogTable::Field::id);
    for (const LoggedPart& part : parts) {
      if (equals_ignoring_case(part.name, field->step)) counts.*member += part.counts.*member;
    }
  }
  return counts;
}

LogParent RunLog::enter_entry(const std::string& name) {
  LogParent entry{this, new_channel()};
  add_channel(channel_record("JOBENTRY", name, entry.channel, channel_));
  return entry;
}

void RunLog::add_channel(LogRecord channel) {
  channel["ID_BATCH"] = Value::of_integer(run_.batch_id);
  channel["LOG_DATE"] = date(now());
  for (RunLog* log = this; log != nullptr;
       log = log->parent_ != nullptr ? log->parent_->job : nullptr) {
    if (!log->channels_ || !writes_) continue;
    channel["ROOT_CHANNEL_ID"] = text(log->channel_);
    const std::scoped_lock lock(log->channels_mutex_);
    log->channel_records_.push_back(channel);
    if (log->channel_records_.size() >= kMostWaitingRecords) {
      log->write_details(log->channels_, std::exchange(log->channel_records_, {}), false);
    }
  }
}

void RunLog::watch(Parts parts) {
  const bool has_interval = own_->address && own_->interval_seconds > 0 && key_field() != nullptr;
  if (!writes_ || !(has_interval || takes_samples())) return;
  watcher_ =
      std::jthread([this, parts = std::move(parts), has_interval](const std::stop_token& stop) {
        try {
          keep_watch(parts, has_interval, stop);
        } catch (const Cancelled&) {  // NOLINT(bugprone-empty-catch): the run has ended
        } catch (const std::exception& error) {
          log_.warn(message("The log tables are not written while this runs: {}", error.what()));
        }
      });
}

void RunLog::keep_watch(const Parts& parts, bool has_interval, const std::stop_token& stop) {
  using std::chrono::milliseconds;
  const milliseconds interval = std::chrono::seconds(own_->interval_seconds);
  const milliseconds pause =
      takes_samples() ? milliseconds(std::max(document_->logging.sample_millis, 100)) : interval;
  for (milliseconds waited = pause;; waited += pause) {
    sleep_unless_stopped(pause, stop);
    const std::vector<LoggedPart> so_far = parts();
    sample(so_far);
    const int64_t sample_seconds = performance_ ? performance_->interval_seconds : 0;
    if (samples_.size() >= kMostWaitingRecords ||
        (sample_seconds > 0 && waited % std::chrono::seconds(sample_seconds) < pause)) {
      write_details(performance_, std::exchange(samples_, {}), false);
    }
    if (!has_interval || waited % interval >= pause) continue;
    OpenLogTable(*own_, stop, false).update(run_record("running", counted(so_far), 0), key_field());
  }
}

void RunLog::sample(const std::vector<LoggedPart>& parts) {
  if (!takes_samples()) return;
  ++sample_number_;
  for (const LoggedPart& part : parts) {
    LogRecord& record = samples_.emplace_back(part_record(part));
    record["SEQ_NR"] = Value::of_integer(sample_number_);
    record["LOGDATE"] = date(now());
  }
}

void RunLog::end(const Result& result, bool was_stopped, std::vector<LoggedPart> parts) {
  watcher_ = {};
  if (!has_started_) return;
  const Counts counts = is_job() ? result.counts : counted(parts);
  if (parent_ != nullptr) parent_->counted = counts;
  if (!writes_) return;
  if (own_->address) {
    const int64_t errors = std::max<int64_t>(result.errors, result.success ? 0 : 1);
    try {
      end_record(run_record(was_stopped ? "stop" : "end", counts, errors));
    } catch (Error& error) {
      error.note(message("while ending the record of this run in log table {}", own_->table));
      if (result.success)
        error.note("its work is done and stays, but its date range will come again");
      throw;
    }
  }
  sample(parts);
  write_parts(std::move(parts));
  write_details(performance_, samples_, insists_on_details_);
  write_details(channels_, channel_records_, insists_on_details_);
  // Kettle has metrics to write only when it is started with a flag for them.
  write_details(metrics_, {}, insists_on_details_);
}

void RunLog::end_record(LogRecord record) const {
  const auto write = [&] {
    OpenLogTable table(*own_, {}, false);
    if (key_field() != nullptr) return table.update(record, key_field());
    table.insert({record});
  };
  try {
    write();
  } catch (const Error& error) {
    if (!db::blames_the_row(error) || own_->field("LOG_FIELD") == nullptr) throw;
    log_.warn(message("The record of this run is written without its log: {}", error.what()));
    record["LOG_FIELD"] = Value();
    write();
  }
  write_details(own_, {}, insists_on_details_);
}

void RunLog::write_parts(std::vector<LoggedPart> parts) {
  const std::string log = !is_job() && wants_text_of_parts() ? tail_.text() : "";
  std::vector<LogRecord> records;
  for (LoggedPart& part : parts) {
    if (!is_job()) {
      part.channel = new_channel();
      part.log_text = lines_about(message("{}{}.{}", part.path, part.name, part.copy), log);
      add_channel(
          channel_record("STEP", part.name, part.channel, channel_, std::to_string(part.copy)));
    }
    if (parts_) records.push_back(part_record(part));
  }
  write_details(parts_, records, insists_on_details_);
}

void RunLog::write_details(const std::optional<LogTableSettings>& table,
                           const std::vector<LogRecord>& records, bool insists) const {
  if (!table || (records.empty() && table->keep_days <= 0)) return;
  try {
    OpenLogTable open(*table, {}, false);
    open.insert(records);
    open.drop_old_records();
  } catch (Error& error) {
    if (!insists)
      return log_.warn(message("Cannot write log table {}: {}", table->table, error.what()));
    error.note("while writing log table " + table->table + ", after the run's own work had ended");
    throw;
  }
}

void check_log_tables(const Scope& scope) {
  for (const graph::LogTable& table : scope.document().logging.tables) if_named(scope, table.kind);
}

}  // namespace decant
