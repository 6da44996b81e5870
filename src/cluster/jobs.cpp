#include "cluster/jobs.h"

#include <algorithm>
#include <filesystem>
#include <future>
#include <numeric>

#include "base/environment.h"
#include "cluster/channel.h"
#include "files/hdfs/address.h"

namespace decant::cluster {
namespace {

uint64_t sum(const std::vector<uint64_t>& counts) {
  return std::reduce(counts.begin(), counts.end());
}

Error rows_changed() {
  return Error("cluster", "a task that Spark ran again gave other rows than the first time")
      .help("run again, and see that no input changes meanwhile");
}

std::string title_of(const Stage& stage) {
  std::vector<std::string> names;
  for (const TaskStep& each : stage.steps) {
    if (!each.step.type.empty() && (names.empty() || names.back() != each.step.name))
      names.push_back(each.step.name);
  }
  return message("{}: {}", stage.around.name, join(names, ", "));
}

/// Exit 0 must mean that each row was read once, whatever Spark had to do over.
void check_received(const Jobs::Work& work, size_t task, const TaskReport& report) {
  std::vector<uint64_t> expected;
  expected.reserve(work.sides.size());
  for (const Dataset& side : work.sides) expected.push_back(side.total_rows());
  if (work.view.id != 0) std::ranges::copy(work.view.rows[task], std::back_inserter(expected));
  size_t input = 0;
  for (size_t step = 0; step < work.stage.steps.size(); ++step) {
    if (work.stage.steps[step].role != TaskStep::Role::Input) continue;
    if (report.steps[step].counts.written != expected.at(input++)) throw rows_changed();
  }
}

bool reads_a_database(const TaskStep& each) {
  if (each.role != TaskStep::Role::ReadPart) return each.role == TaskStep::Role::CopyPart;
  return find_step_type(each.step.type, each.step.syntax)->database_uses != nullptr;
}

/// They choose the port, the schema, TLS and more where an address does not.
void add_client_settings(std::map<std::string, std::string>& environment) {
  environment["PGUSER"] = login_name();
  const Variables all = Variables().over_environment();
  for (const auto& [name, value] : all.all()) {
    if (is_client_setting(name)) environment[name] = value;
  }
}

/// A task numbers rows from its own first one. `task` is the one that failed.
Error with_rows_counted_in_all(Diagnostic error, const Stage& stage, const JobResult& result,
                               size_t task) {
  constexpr std::string_view kStart = "in the step's row ";
  const auto is_it = [&](const TaskStep& each) {
    return each.role == TaskStep::Role::Own && each.step.name == error.step;
  };
  const size_t step = std::ranges::find_if(stage.steps, is_it) - stage.steps.begin();
  const auto note = std::ranges::find_if(
      error.notes, [&](const std::string& each) { return each.starts_with(kStart); });
  const auto row = note == error.notes.end()
                       ? std::nullopt
                       : parse_integer(replace_all(note->substr(kStart.size()), ",", ""));
  if (row && step < stage.steps.size()) {
    uint64_t number = *row;
    for (const auto& report : std::span(result.reports).first(task))
      number += report ? report->steps[step].counts.read : 0;
    *note = message("{}{}", kStart, with_commas(number));
  } else if (task > 0 && error.message.find("row ") != std::string::npos) {
    error.notes.push_back(
        message("rows are counted within task {} of {}", task + 1, result.reports.size()));
  }
  return Error(std::move(error));
}

std::vector<std::string> tasks_of(const Jobs::Work& work) {
  std::vector<std::string> tasks;
  tasks.reserve(work.parts.size());
  for (const std::string& part : work.parts) tasks.push_back(to_wire(Task{tasks.size(), part}));
  for (const std::vector<uint64_t>& rows : work.view.rows) {
    tasks.push_back(sum(rows) > 0 ? to_wire(Task{tasks.size()}) : "");
  }
  // Steps act on an input without rows too, but only once.
  if (std::ranges::all_of(tasks, &std::string::empty)) tasks.at(0) = to_wire(Task{});
  return tasks;
}

}  // namespace

uint64_t Dataset::total_rows() const {
  uint64_t total = 0;
  for (const auto& buckets : rows) total += sum(buckets);
  return total;
}

Dataset JobResult::dataset(size_t step) const {
  Dataset dataset{id, step};
  for (const std::optional<TaskReport>& report : reports) {
    dataset.rows.emplace_back();
    if (!report) continue;
    const StepReport& written = report->steps[step];
    // Without rows, a stale branch may have other fields.
    if (dataset.fields.empty() || (dataset.bytes == 0 && written.bytes > 0))
      dataset.fields = written.fields;
    dataset.bytes += written.bytes;
    dataset.rows.back() = written.bucket_rows;
  }
  return dataset;
}

Jobs::Jobs(Scheduler& scheduler, const Settings& settings, TaskSurroundings around,
           Conventions conventions, std::stop_token stop)
    : scheduler_(scheduler),
      settings_(settings),
      around_(std::move(around)),
      conventions_(std::move(conventions)),
      stop_(std::move(stop)) {}

Scheduler::Id Jobs::keep(Scheduler::Id id) {
  const std::scoped_lock lock(mutex_);
  return made_.emplace_back(id);
}

Dataset Jobs::upload(SpillFile& batches, uint64_t rows, uint64_t bytes, const SchemaPtr& fields) {
  const uint64_t rows_in_piece = std::max<uint64_t>(1, rows / portions().count_for(bytes));
  FrameCodec codec(conventions_);
  Dataset dataset{.fields = codec.text_of(fields)};
  std::vector<std::string> frames;
  uint64_t piece_rows = 0;
  uint64_t bytes_before = 0;
  const auto end_piece = [&] {
    dataset.pieces.push_back(keep(scheduler_.upload(std::exchange(frames, {}), stop_)));
    dataset.rows.push_back({std::exchange(piece_rows, 0)});
    bytes_before = dataset.bytes;
  };
  while (const std::optional<Batch> batch = batches.pop()) {
    for (size_t first = 0, count = 0; first < batch->rows(); first += count) {
      count = std::min<uint64_t>(batch->rows() - first, rows_in_piece - piece_rows);
      dataset.bytes += frames.emplace_back(codec.frame({}, batch->slice(first, count))).size();
      piece_rows += count;
      if (piece_rows == rows_in_piece || dataset.bytes - bytes_before >= kPieceBytes) end_piece();
    }
  }
  if (piece_rows > 0 || dataset.pieces.empty()) end_piece();
  dataset.id = keep(scheduler_.gather(dataset.pieces, stop_));
  return dataset;
}

void Jobs::fetch(const Dataset& dataset, const std::function<void(const Batch&)>& receive) {
  std::vector<size_t> bases;
  std::vector<uint64_t> piece_rows;
  for (const auto& buckets : dataset.rows) {
    bases.push_back(piece_rows.size());
    piece_rows.insert(piece_rows.end(), buckets.begin(), buckets.end());
    if (buckets.empty()) piece_rows.push_back(0);
  }
  if (piece_rows.size() == bases.size()) bases.clear();
  const Scheduler::Id view =
      keep(scheduler_.view({{dataset.id, dataset.channel, bases}}, piece_rows.size(), stop_));

  // The next pieces are on their way while the steps take this one.
  constexpr size_t kPiecesAhead = 2;
  std::deque<std::future<std::vector<std::string>>> coming;
  FrameCodec codec(conventions_);
  std::vector<uint64_t> received(dataset.rows.size());
  for (size_t piece = 0; piece < piece_rows.size() || !coming.empty();) {
    for (; piece < piece_rows.size() && coming.size() < kPiecesAhead; ++piece) {
      if (piece_rows[piece] == 0) continue;
      coming.push_back(std::async(std::launch::async, [this, view, piece] {
        return scheduler_.fetch(view, piece, stop_);
      }));
    }
    if (coming.empty()) break;
    for (std::string& frame : coming.front().get()) {
      const FrameHeader header = FrameHeader::of(frame);
      const Batch batch = codec.batch(std::move(frame));
      if (header.first_row != received.at(header.partition)) throw rows_changed();
      received[header.partition] += batch.rows();
      receive(batch);
    }
    coming.pop_front();
  }
  if (!std::ranges::equal(received, dataset.rows, {}, {}, sum)) throw rows_changed();
  receive(Batch(codec.fields(dataset.fields)));
}

View Jobs::in_place(const Dataset& dataset) {
  View view{keep(scheduler_.view({{dataset.id, dataset.channel}}, dataset.rows.size(), stop_))};
  for (const auto& buckets : dataset.rows) view.rows.push_back({sum(buckets)});
  return view;
}

View Jobs::by_bucket(const std::vector<Dataset>& datasets, size_t buckets) {
  if (buckets == 1 && datasets.size() == 1 && datasets[0].rows.size() == 1)
    return in_place(datasets[0]);
  View view{.rows = std::vector(buckets, std::vector<uint64_t>(datasets.size()))};
  std::vector<Scheduler::Source> sources;
  for (const Dataset& dataset : datasets) {
    for (const auto& rows : dataset.rows) {
      for (size_t bucket = 0; bucket < rows.size(); ++bucket)
        view.rows[bucket][sources.size()] += rows[bucket];
    }
    sources.push_back({dataset.id, dataset.channel, std::vector<size_t>(dataset.rows.size())});
  }
  view.id = keep(scheduler_.view(std::move(sources), buckets, stop_));
  return view;
}

JobResult Jobs::run(Work work) {
  work.stage.around = around_;
  if (std::ranges::any_of(work.stage.steps, reads_a_database))
    add_client_settings(work.stage.around.environment);
  Scheduler::Job job{title_of(work.stage), to_wire(work.stage), tasks_of(work), work.view.id};
  for (const Dataset& side : work.sides) job.sides.push_back(side.pieces);

  JobResult result{.reports = std::vector<std::optional<TaskReport>>(job.tasks.size())};
  // An error counts only once all tasks before it have none: it may come of a wrong cut.
  size_t first_open = 0;
  std::optional<Diagnostic> failure;
  const auto follow = [&](size_t task, const std::string& text) {
    if (result.reports.at(task)) return true;
    const TaskReport& report = result.reports[task].emplace(from_wire<TaskReport>(text));
    if (!report.failure) {
      check_received(work, task, report);
      if (work.follow) work.follow(report);
    }
    for (; !failure && first_open < job.tasks.size(); ++first_open) {
      if (job.tasks[first_open].empty()) continue;
      const std::optional<TaskReport>& earliest = result.reports[first_open];
      if (!earliest) break;
      failure = earliest->failure;
    }
    return !failure;
  };
  result.id = keep(scheduler_.run(job, follow, stop_));
  if (failure) throw with_rows_counted_in_all(*failure, work.stage, result, first_open - 1);
  if (first_open < job.tasks.size())
    throw Error("cluster", "Spark gave no report of task {}", first_open + 1);
  return result;
}

TaskSurroundings surroundings_for_tasks(const Settings& settings) {
  TaskSurroundings around{.working_folder = std::filesystem::current_path(),
                          .environment = {{"HADOOP_USER_NAME", files::hdfs::default_user()}},
                          .memory = settings.memory,
                          .batch_rows = settings.batch_rows};
  around.environment["HADOOP_TOKEN"] = environment_value("HADOOP_TOKEN");
  // The other settings may hold keys of stores that tasks have no business with.
  const auto hadoop = files::hdfs::Settings::of_this_machine();
  for (const auto& [name, value] : hadoop.all()) {
    if (name.starts_with("dfs.") || name.starts_with("fs.default"))
      around.hadoop[name] = hadoop.get(name).value_or("");
  }
  return around;
}

}  // namespace decant::cluster
