#include "db/database.h"
#include "graph/document.h"
#include "script/cells.h"
#include "script/host.h"
#include "script/review.h"
#include "script/usage.h"
#include "sdk/entry.h"

namespace decant {
namespace {

using script::Engine;
using script::Js;

struct ScriptOptions {
  std::string code;
};

void declare(ScriptOptions& values, Options& options) {
  options.text(values.code, "code")
      .xml("script")
      .role(Role::JavaScript)
      .help("JavaScript whose last statement says whether the entry succeeded.");
}

/// The counts by the names that runtime/job.js has for them.
constexpr std::pair<const char*, uint64_t Counts::*> kCounts[] = {
    {"Read", &Counts::read},        {"Written", &Counts::written}, {"Input", &Counts::input},
    {"Output", &Counts::output},    {"Updated", &Counts::updated}, {"Deleted", &Counts::deleted},
    {"Rejected", &Counts::rejected}};

script::Host host_of(EntryContext& context) {
  script::Host host = script::host_within(context);
  host.set_variable = [&context](auto& name, auto& value, char scope) {
    context.set_variable(name, value, VariableScope::Parent);
    if (scope == 'g') context.set_variable(name, value, VariableScope::Grandparent);
    if (scope == 'r') context.set_variable(name, value, VariableScope::Root);
    if (scope == 's') context.set_variable(name, value, VariableScope::Process);
  };
  host.permits = [&context](auto& change, bool /*needs_answer*/) {
    if (context.purpose() == Purpose::Run) return true;
    throw Error("side_effect", "the script needs to {}, which only a real run may do", change);
  };
  host.is_trial = context.purpose() == Purpose::Trial;
  host.query = [&context](const std::string& connection, const std::string& sql) {
    const auto database = context.connect(connection);
    return script::read_all(*database->query(sql));
  };
  return host;
}

Js described(Engine& js, const Result& result, bool with_rows) {
  const auto number = [&js](auto value) { return js.number(static_cast<double>(value)); };
  std::vector<Js> tables;
  if (with_rows) {
    for (const Batch& batch : result.rows) tables.push_back(script::table_of(js, batch));
  }
  std::vector<std::string> files;
  files.reserve(result.files.size());
  for (const ResultFile& file : result.files) files.push_back(file.path);
  Js facts = js.object({{"success", js.boolean(result.success)},
                        {"errors", number(result.errors)},
                        {"exitStatus", number(result.exit_status)},
                        {"filesRetrieved", number(result.files_retrieved)},
                        {"entryNumber", number(result.entry_number)},
                        {"logText", js.text(result.log_text)},
                        {"files", js.texts(files)},
                        {"tables", js.list(std::move(tables))}});
  for (const auto& [name, count] : kCounts) js.set(facts, name, number(result.counts.*count));
  return facts;
}

/// A script may set the counts, and drop or reorder the rows.
void take_changes(Engine& js, const Js& facts, bool with_rows, Result& result) {
  for (const auto& [name, count] : kCounts)
    result.counts.*count = js.to_integer(js.get(facts, name));
  result.exit_status = static_cast<int>(js.to_integer(js.get(facts, "exitStatus")));
  const Js places = js.call(js.get(facts, "changedRows"));
  if (!with_rows || places.is_nothing()) return;
  std::vector<Batch> rows;
  for (const Js& place : js.to_list(places)) {
    const Batch& batch = result.rows.at(js.to_integer(js.get(place, "table")));
    rows.push_back(batch.slice(js.to_integer(js.get(place, "row")), 1));
  }
  result.rows = std::move(rows);
}

std::vector<Call> check(const ScriptOptions& options, const Scope& scope) {
  script::review({{scope.name(), options.code}}, {});
  return {};
}

void run(const ScriptOptions& options, EntryContext& context, Result& result) {
  check(options, context);
  const script::Source source{context.name(), options.code};
  const script::Usage usage({&source, 1});
  const bool with_rows =
      usage.may_name("rows") || usage.may_name("getRows") || usage.may_name("setRows");
  const script::Host host = host_of(context);
  script::unwrapping_fatal([&] {
    Engine js(context.stop());
    script::provide_formats(js, host);
    script::provide_system(js, host);
    const Js facts = described(js, result, with_rows);
    js.call(js.get(js.require("job"), "setUp"), {facts.get()});
    result.success = js.to_boolean(js.run(js.compile(source)));
    take_changes(js, facts, with_rows, result);
  });
  result.errors = 0;
}

void describe(EntrySpec<ScriptOptions>& entry) {
  entry.name = "script";
  entry.kettle = "EVAL";
  entry.family = "Jobs";
  entry.summary = "Runs JavaScript, and succeeds if its last statement is true.";
  entry.example = "- script: lines_rejected == 0 && rows.length > 0";
  entry.keeps_errors = true;
  entry.implement(declare, run);
  entry.checked_by(check);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
