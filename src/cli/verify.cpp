#include "cli/verify.h"

#include <algorithm>

#include "cli/capture.h"
#include "cli/copy_flags.h"
#include "cli/copy_record.h"
#include "copy/verify.h"

namespace decant::cli {
namespace {

using copy::Difference;
using copy::Verdict;

constexpr std::array<std::string_view, 4> kFaults = {"missing", "extra", "changed", "repeated"};

std::string_view fault_name(const Difference& difference) {
  return kFaults[static_cast<size_t>(difference.fault)];
}

std::string value_text(const Value& value, bool as_json) {
  if (value.is_null()) return as_json ? "null" : "NULL";
  const std::string text = plain_text(Column::repeat(value, 1), 0);
  const bool is_bare = as_json ? value.type() == Type::Integer || value.type() == Type::Boolean
                               : value.type() != Type::String;
  return is_bare ? text : json_string(text);
}

std::string key_text(const Verdict& verdict, const Difference& difference, bool as_json) {
  std::vector<std::string> parts;
  for (size_t i = 0; i < difference.key.size(); ++i) {
    const std::string& name = verdict.key_columns[i];
    parts.push_back((as_json ? json_string(name) + ":" : name + "=") +
                    value_text(difference.key[i], as_json));
  }
  return join(parts, as_json ? "," : ", ");
}

std::string lines_of(const Verdict& verdict) {
  std::string text;
  if (verdict.found.lacks_table)
    text += message("{}: the target has no table {}\n", verdict.table, verdict.target);
  for (const std::string& column : verdict.found.lacked_columns)
    text += message("{}: the target has no column {}\n", verdict.table, column);
  for (const Difference& each : verdict.found.listed) {
    text += message("{}: {} {}", verdict.table, fault_name(each), key_text(verdict, each, false));
    if (!each.columns.empty()) text += message(" ({})", join(each.columns, ", "));
    if (std::max(each.in_source, each.in_target) > 1)
      text += message(" ({} in the source, {} in the target)", each.in_source, each.in_target);
    text += "\n";
  }
  return text;
}

std::string json_of(const Verdict& verdict) {
  const copy::Comparison& found = verdict.found;
  std::string text = message(
      R"({{"table":{},"target":{},"agrees":{},"repaired":{},"key":{},"source_rows":{},"target_rows":{},)",
      json_string(verdict.table), json_string(verdict.target), verdict.agrees, verdict.repaired,
      verdict.has_key ? json_strings(verdict.key_columns) : "[]", found.source_rows,
      found.target_rows);
  for (size_t i = 0; i < kFaults.size(); ++i)
    text += message(R"("{}":{},)", kFaults[i], found.counts[i]);
  std::vector<std::string> differences;
  differences.reserve(found.listed.size());
  for (const Difference& each : found.listed) {
    differences.push_back(
        message(R"({{"kind":"{}","key":{{{}}},"columns":{},"in_source":{},"in_target":{}}})",
                fault_name(each), key_text(verdict, each, true), json_strings(each.columns),
                each.in_source, each.in_target));
  }
  return text +
         message(
             R"("left_to_next_run":{},"table_is_missing":{},"missing_columns":{},"differences":[{}],"error":{}}})",
             found.due, found.lacks_table, json_strings(found.lacked_columns),
             join(differences, ","), verdict.error ? verdict.error->to_json() : "null");
}

void log_verdict(const Verdict& verdict, uint64_t limit, const Log& log) {
  if (verdict.error) return log.report(*verdict.error);
  const copy::Comparison& found = verdict.found;
  if (verdict.agrees && !verdict.repaired && found.due == 0) {
    return log.basic(message("Both sides agree, in {}", counted(found.source_rows, "row")));
  }
  std::string line = message("{} in the source and {} in the target",
                             counted(found.source_rows, "row"), with_commas(found.target_rows));
  for (size_t i = 0; i < kFaults.size(); ++i) {
    if (found.counts[i] > 0) line += message(", {} {}", with_commas(found.counts[i]), kFaults[i]);
  }
  if (std::ranges::max(found.counts) > limit)
    line += message("; the first {} of each are listed", with_commas(limit));
  log.write(verdict.agrees ? LogLevel::Basic : LogLevel::Minimal, line);
  if (verdict.repaired)
    log.write(LogLevel::Minimal, found.due == 0 ? "Repaired: both sides agree now"
                                                : "Repaired the rows that were delivered before");
  if (found.due > 0) {
    log.write(LogLevel::Minimal,
              message("Left {} to the next run, which will append what is not delivered yet",
                      counted(found.due, "row")));
  }
}

int verify(const Arguments& arguments) {
  CopySession session(job_from(arguments), arguments, log_of(arguments));
  return verify_tables(session, arguments);
}

const bool registered = register_command({
    .name = "verify",
    .operands = "SOURCE TARGET [--table T...] | FILE.yaml",
    .summary = "Compares the two sides of a copy, lists the keys that differ, and can mend them",
    .most_operands = kAnyNumber,
    .flags = joined({verifying_flags(), selection_flags(), surrounding_flags()}),
    .run = verify,
});

}  // namespace

const std::vector<Flag>& verifying_flags() {
  static const std::vector<Flag> flags = {
      {"--key", "COLUMNS", "What identifies a row, if not the primary key"},
      {"--repair", "", "Inserts, updates and deletes in the target until it agrees"},
      {"--limit", "N", "The most entries to list; for differences, of each kind (100)"},
      {"--json", "", "Prints JSON"},
  };
  return flags;
}

int verify_tables(CopySession& session, const Arguments& arguments) {
  copy::VerifyOptions options{.keys = names_of(arguments, "--key"),
                              .repair = arguments.has("--repair")};
  if (const auto limit = arguments.count("--limit")) options.limit = *limit;
  if (session.plan().tables.empty()) throw Error("unknown_table", "there is no table to compare");
  const std::vector<Verdict> verdicts = copy::verify(session.plan(), session.context(), options);
  std::vector<std::string> tables;
  for (const Verdict& verdict : verdicts) {
    if (arguments.has("--json")) {
      tables.push_back("\n  " + json_of(verdict));
    } else {
      print(lines_of(verdict));
    }
    log_verdict(verdict, options.limit, session.context().log.about(verdict.table));
  }
  const bool agrees = std::ranges::all_of(verdicts, &Verdict::agrees);
  if (arguments.has("--json"))
    print(message("{{\"agrees\":{},\"tables\":[{}]}}\n", agrees, join(tables, ",")));
  return agrees ? 0 : kExitFailed;
}

}  // namespace decant::cli
