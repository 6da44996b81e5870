#include <algorithm>
#include <array>

#include "cli/copy_flags.h"
#include "cli/copy_record.h"
#include "cli/saved_sqoop.h"
#include "cli/spark_flags.h"
#include "cli/table.h"
#include "cli/verify.h"
#include "copy/place.h"
#include "sqoop/job_definition.h"
#include "sqoop/saved_job.h"

namespace decant::cli {
namespace {

using state::JobRun;
using state::Metastore;
using state::MirroredPosition;

constexpr size_t kWidestCell = 200;
constexpr int64_t kRunsListed = 20;

const std::string& name_in(const Arguments& arguments) { return arguments.operands()[1]; }

std::string json_list(const std::vector<std::string>& items) {
  return "[" + join(items, ",") + "]";
}

/// Throws "unknown_job".
bool is_sqoop_job(Metastore& metastore, const std::string& name) {
  return sqoop::find_job(metastore, name).kind == sqoop::kSqoopKind;
}

CopyJob copy_job(const state::SavedJob& saved) {
  if (saved.kind == sqoop::kSqoopKind)
    throw Error("unsupported_option", "{} is a Sqoop job, and this takes a saved copy", saved.name);
  if (saved.kind != kCopyKind) {
    throw Error("newer_format", "the job {} is of the kind \"{}\", which this decant does not know",
                saved.name, saved.kind)
        .help("upgrade decant");
  }
  return read_definition(saved.definition, saved.name);
}

/// A job without any passwords that it keeps.
struct ShownJob {
  std::string source;
  std::string target;
  std::string definition;
  std::vector<MirroredPosition> positions;
};

ShownJob job_to_show(Metastore& metastore, const state::SavedJob& saved) {
  if (saved.kind == sqoop::kSqoopKind) {
    sqoop::CommandLine line = sqoop::read_definition(saved.definition, saved.name);
    sqoop::drop_passwords(line);
    ShownJob shown{sqoop::source_of(line), sqoop::target_of(line), sqoop::definition_of(line)};
    if (const auto position = sqoop::position_of(line)) shown.positions.push_back(*position);
    return shown;
  }
  CopyJob job = copy_job(saved);
  drop_passwords(job);
  return {job.spec.source, job.spec.target, definition_of(job), metastore.positions(saved.name)};
}

CopyJob job_to_run(Metastore& metastore, const Arguments& arguments) {
  CopyJob job = copy_job(metastore.job(name_in(arguments)));
  override_job(job, arguments);
  // Paths were saved in full, so a bare name was a connection's. It must not turn into a folder.
  const graph::Project project = job.project();
  for (const std::string& place : {job.spec.source, job.spec.target}) {
    if (place.find_first_of("/:$%") == std::string::npos &&
        copy::kind_of_place(place, project) == copy::PlaceKind::Path) {
      throw Error("unknown_connection", "there is no connection \"{}\" any more", place)
          .at({job.project_file})
          .help(message("put it back, or give --connection '{}=URL'", place));
    }
  }
  return job;
}

std::string run_members(const JobRun& run) {
  uint64_t rows = 0;
  for (const state::TableRun& table : run.tables) rows += table.rows;
  return message(R"("run":{},"started":"{}","status":"{}","seconds":{:.3f},"rows":{},"error":{})",
                 run.number, run.started, run.status, run.seconds, rows, json_or_null(run.error));
}

std::string job_members(const state::SavedJob& saved, const ShownJob& job,
                        const std::vector<JobRun>& last) {
  return message(R"("name":{},"kind":{},"source":{},"target":{},"last_run":{})",
                 json_string(saved.name), json_string(saved.kind), json_or_null(job.source),
                 json_or_null(job.target),
                 last.empty() ? "null" : "{" + run_members(last.back()) + "}");
}

int list(Metastore& metastore, const Arguments& arguments) {
  Table table({{"Job"}, {"Source"}, {"Target"}, {"Last run"}, {"Outcome"}});
  std::vector<std::string> items;
  for (const state::SavedJob& saved : metastore.jobs()) {
    const bool is_known = saved.kind == kCopyKind || saved.kind == sqoop::kSqoopKind;
    const ShownJob job = is_known ? job_to_show(metastore, saved) : ShownJob();
    const std::vector<JobRun> last = metastore.history(saved.name, 1);
    items.push_back("\n  {" + job_members(saved, job, last) + "}");
    table.add({saved.name, job.source, job.target, last.empty() ? "" : last.back().started,
               last.empty() ? "" : last.back().status},
              kWidestCell);
  }
  if (arguments.has("--json")) {
    print(json_list(items) + "\n");
  } else if (table.empty()) {
    tell("No job is saved. `decant copy ... --save NAME` saves one.\n");
  } else {
    print(table.render());
  }
  return 0;
}

std::string position_members(const MirroredPosition& position) {
  return message(R"("table":{},"target":{},"cursor":{},"last_value":{},"settled_value":{})",
                 json_string(position.table), json_string(position.target),
                 json_or_null(position.cursor), json_or_null(position.last_value),
                 json_or_null(position.settled_value));
}

int show(Metastore& metastore, const Arguments& arguments) {
  const state::SavedJob saved = sqoop::find_job(metastore, name_in(arguments));
  const ShownJob job = job_to_show(metastore, saved);
  const std::vector<JobRun> last = metastore.history(saved.name, 1);
  Table table({{"Table"}, {"Into"}, {"Cursor"}, {"Last value"}, {"Settled value"}});
  std::vector<std::string> items;
  for (const MirroredPosition& each : job.positions) {
    table.add({each.table, each.target, each.cursor, each.last_value, each.settled_value},
              kWidestCell);
    items.push_back("\n  {" + position_members(each) + "}");
  }
  if (arguments.has("--json")) {
    print(message("{{{},\"definition\":{},\"tables\":{}}}\n", job_members(saved, job, last),
                  json_string(job.definition), json_list(items)));
    return 0;
  }
  print(job.definition + (table.empty() ? "" : "\n" + table.render()));
  for (const JobRun& run : last) {
    print(message("\nThe last run, number {}, started at {}: {}.\n", run.number, run.started,
                  run.status));
    if (run.status == "killed")
      print("The target may be further on than these values. The next run goes on from there.\n");
  }
  return 0;
}

int run(Metastore& metastore, const Arguments& arguments) {
  const std::string& name = name_in(arguments);
  // An unknown job's failure belongs in the report too.
  const std::optional<state::SavedJob> found = metastore.find(name);
  if (found && found->kind == sqoop::kSqoopKind) return run_sqoop_job(metastore, name, arguments);
  const Log log = log_of(arguments);
  std::unique_ptr<state::MetastoreLock> lock;
  CopyRecord record(arguments, log);
  return record.finish([&] {
    if (!arguments.has("--dry-run")) lock = metastore.hold(name, log);
    record.keep_in(metastore, sqoop::find_job(metastore, name).name);
    CopySession session(job_to_run(metastore, arguments), arguments, log);
    record.run(session);
  });
}

int history(Metastore& metastore, const Arguments& arguments) {
  const std::string name = metastore.job(name_in(arguments)).name;
  const int64_t most = arguments.count("--limit").value_or(
      arguments.has("--json") ? Metastore::kRunsKept : kRunsListed);
  Table table({{"Run", true},
               {"Started"},
               {"Table"},
               {"From"},
               {"To"},
               {"Rows", true},
               {"Time", true},
               {"Outcome"}});
  const auto outcome = [](const std::string& status, const std::string& error) {
    return error.empty() ? status : status + ": " + error;
  };
  std::vector<std::string> runs;
  for (const JobRun& run : metastore.history(name, most)) {
    const std::string number = std::to_string(run.number);
    std::vector<std::string> tables;
    for (const state::TableRun& each : run.tables) {
      table.add({number, run.started, each.table, each.last_value_before, each.last_value,
                 with_commas(each.rows), message("{:.1f} s", each.seconds),
                 outcome(each.status, each.error)},
                kWidestCell);
      tables.push_back("{" + json_members(each) + "}");
    }
    if (tables.empty())
      table.add({number, run.started, "", "", "", "", "", outcome(run.status, run.error)},
                kWidestCell);
    runs.push_back(message("\n  {{{},\"tables\":{}}}", run_members(run), json_list(tables)));
  }
  print(arguments.has("--json") ? json_list(runs) + "\n" : table.render());
  return 0;
}

/// The incremental tables that --table names, or all of them.
std::vector<copy::TableSpec> tables_to_reset(const copy::CopyPlan& plan,
                                             const Arguments& arguments) {
  const std::vector<std::string> names = names_of(arguments, "--table");
  std::vector<copy::TableSpec> tables;
  std::vector<std::string> known;
  for (const copy::TableSpec& table : plan.tables) {
    if (table.cursor.empty()) continue;
    known.push_back(table.name);
    const auto is_its_name = [&](const std::string& name) {
      return equals_ignoring_case(name, table.name);
    };
    if (names.empty() || std::ranges::any_of(names, is_its_name)) tables.push_back(table);
  }
  if (known.empty())
    throw Error("not_incremental", "this job copies its tables whole, so it has no position");
  for (const std::string& name : names) {
    if (std::ranges::any_of(
            known, [&](const std::string& each) { return equals_ignoring_case(name, each); }))
      continue;
    throw Error("unknown_table", "this job has no incremental table \"{}\"", name)
        .help(did_you_mean(name, known))
        .help("it has " + join(known, ", "));
  }
  return tables;
}

std::string value_before(const std::vector<JobRun>& runs, int64_t number,
                         const copy::TableSpec& table) {
  const auto run = std::ranges::find(runs, number, &JobRun::number);
  if (run == runs.end())
    throw Error("unknown_run", "the job's history has no run {}", number)
        .help("`decant saved history` lists them");
  const auto found = std::ranges::find(run->tables, table.target, &state::TableRun::target);
  if (found == run->tables.end() || !equals_ignoring_case(found->cursor, table.cursor)) {
    throw Error("unknown_run", "run {} did not record where {} of {} stood", number, table.cursor,
                table.name)
        .help("choose another run, or a value with --to");
  }
  if (!found->last_value_before.empty()) return found->last_value_before;
  return table.last_value.empty() ? "start" : table.last_value;
}

int reset_last_value(Metastore& metastore, const std::vector<JobRun>& runs,
                     const Arguments& arguments) {
  const std::string& name = name_in(arguments);
  const std::optional<MirroredPosition> before =
      sqoop::position_of(sqoop::find_line(metastore, name));
  std::string value = arguments.value("--to").value_or("start");
  if (const auto number = arguments.count("--run"); number && before) {
    value = value_before(
        runs, *number, {.name = before->table, .target = before->target, .cursor = before->cursor});
  }
  const std::string effect = reset_sqoop_job(metastore, name, value, arguments);
  const MirroredPosition now = sqoop::position_of(sqoop::find_line(metastore, name)).value();
  print(
      arguments.has("--json")
          ? message("{{\"name\":{},\"dry_run\":{},\"tables\":[{{{},\"to\":{},\"effect\":{}}}]}}\n",
                    json_string(name), arguments.has("--dry-run"), position_members(now),
                    json_string(value), json_string(effect))
          : effect + "\n");
  return 0;
}

int reset(Metastore& metastore, const Arguments& arguments) {
  const auto is_given = [&](const char* flag) { return arguments.has(flag); };
  if (std::ranges::count_if(std::array{"--to", "--run", "--start"}, is_given) != 1 ||
      arguments.value("--to") == "") {
    throw usage_error("reset takes one of --to VALUE, --run N and --start");
  }
  const std::string& name = name_in(arguments);
  const bool dry_run = arguments.has("--dry-run");
  const Log log = log_of(arguments);
  const std::optional<int64_t> number = arguments.count("--run");
  const auto lock = dry_run ? nullptr : metastore.hold(name, log);
  const std::vector<JobRun> runs = number ? metastore.history(name) : std::vector<JobRun>();
  if (is_sqoop_job(metastore, name)) return reset_last_value(metastore, runs, arguments);
  CopySession session(job_to_run(metastore, arguments), arguments, log);
  const std::vector<copy::TableSpec> tables = tables_to_reset(session.plan(), arguments);

  // A value that one table refuses must leave all of them as they were.
  std::vector<std::string> values;
  for (const copy::TableSpec& table : tables) {
    values.push_back(number ? value_before(runs, *number, table)
                            : arguments.value("--to").value_or("start"));
    copy::reset_position(session.plan(), table, values.back(), true);
  }
  std::vector<std::string> items;
  for (size_t i = 0; i < tables.size(); ++i) {
    const std::string effect = copy::reset_position(session.plan(), tables[i], values[i], dry_run);
    if (!arguments.has("--json")) print(effect + "\n");
    const copy::TableOutcome now = copy::current_position(session.plan(), tables[i]);
    const MirroredPosition position{now.table, now.target, now.cursor, now.last_value,
                                    now.settled_value};
    if (!dry_run) metastore.mirror(name, {position});
    items.push_back(message("\n  {{{},\"to\":{},\"effect\":{}}}", position_members(position),
                            json_string(values[i]), json_string(effect)));
  }
  if (arguments.has("--json"))
    print(message("{{\"name\":{},\"dry_run\":{},\"tables\":{}}}\n", json_string(name), dry_run,
                  json_list(items)));
  return 0;
}

int remove(Metastore& metastore, const Arguments& arguments) {
  const std::string& name = name_in(arguments);
  const auto lock = metastore.hold(name, log_of(arguments));
  metastore.remove(metastore.job(name).name);
  const std::string note =
      "Any position stays in the target, so the same copy would go on from there.";
  print(arguments.has("--json") ? message("{{\"name\":{},\"deleted\":true,\"note\":{}}}\n",
                                          json_string(name), json_string(note))
                                : message("Deleted {} and its history. {}\n", name, note));
  return 0;
}

int verify(Metastore& metastore, const Arguments& arguments) {
  const Log log = log_of(arguments);
  const auto lock = arguments.has("--repair") ? metastore.hold(name_in(arguments), log) : nullptr;
  CopySession session(job_to_run(metastore, arguments), arguments, log);
  return verify_tables(session, arguments);
}

struct Verb {
  std::string name;
  int (*run)(Metastore&, const Arguments&);
  /// Beside --json and --metastore.
  std::vector<Flag> flags;
};

const std::vector<Verb>& verbs() {
  constexpr Flag kDryRun{"--dry-run", "", "Says what run or reset would do, and changes nothing"};
  static const std::vector<Verb> all = {
      {"list", list},
      {"show", show},
      {"history",
       history,
       {{"--limit", "N", "The most runs to list, or differences of each kind"}}},
      {"reset", reset,
       joined({{{"--to", "VALUE", "reset: the next run reads the rows above this value"},
                {"--run", "N", "reset: to the last value from before that run"},
                {"--start", "", "reset: the next run reads all rows"},
                {"--table", "T", "reset: only this table"},
                kDryRun},
               surrounding_flags()})},
      {"run", run,
       joined({{kDryRun, kReportFlag}, loading_flags(), spark_flags(), surrounding_flags()})},
      {"verify", verify, joined({verifying_flags(), surrounding_flags()})},
      {"delete", remove},
      {"import-sqoop", import_sqoop_jobs, {kDryRun}},
  };
  return all;
}

std::vector<Flag> flags_of(const Verb& verb) {
  return joined({{{"--json", "", "Prints JSON"}, kMetastoreFlag}, verb.flags});
}

std::vector<Flag> all_flags() {
  std::vector<Flag> flags;
  for (const Verb& verb : verbs()) flags = joined({flags, flags_of(verb)});
  return flags;
}

int saved(const Arguments& arguments) {
  const std::string& word = arguments.operands().front();
  const auto verb = std::ranges::find(verbs(), word, &Verb::name);
  if (verb == verbs().end()) {
    std::vector<std::string> names;
    for (const Verb& each : verbs()) names.push_back(each.name);
    throw usage_error(message("{} is not one of {}", quoted_value(word), join(names, ", ")))
        .help(did_you_mean(word, names));
  }
  if (word != "import-sqoop" && arguments.operands().size() != (word == "list" ? 1 : 2)) {
    throw usage_error(
        message("the usage is: decant saved {}{}", word, word == "list" ? "" : " NAME"));
  }
  const std::vector<Flag> allowed = flags_of(*verb);
  for (const Flag& flag : all_flags()) {
    if (arguments.has(flag.name) &&
        std::ranges::find(allowed, flag.name, &Flag::name) == allowed.end()) {
      throw usage_error(message("`saved {}` has no option {}", word, flag.name));
    }
  }
  Metastore metastore = open_metastore(arguments);
  return verb->run(metastore, arguments);
}

const bool registered = register_command({
    .name = "saved",
    .operands = "list | show|run|history|reset|verify|delete NAME | import-sqoop [FILE]",
    .summary = "Runs and looks after the jobs that `copy --save` or `sqoop job` saved",
    .least_operands = 1,
    .most_operands = 2,
    .flags = all_flags(),
    .run = saved,
});

}  // namespace
}  // namespace decant::cli
