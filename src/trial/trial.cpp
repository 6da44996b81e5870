#include "trial/trial.h"

#include <algorithm>

#include "base/cancellation.h"
#include "files/compression.h"
#include "files/file_system.h"
#include "sdk/stand_ins.h"
#include "values/conversion.h"

namespace decant::trial {
namespace {

constexpr size_t kBlockBytes = size_t{1} << 20;
constexpr size_t kLongestExample = 200;

void add_rows(const StandIn& table, bool is_ours, const Conventions& conventions, Tally& tally) {
  const std::string columns = table.columns.empty() ? "*" : join(table.columns, ", ");
  const auto reader = table.database->query(
      message("SELECT {} FROM {}", columns, (is_ours ? table.copy : table.real).sql));
  while (const std::optional<Batch> batch = reader->next()) {
    std::vector<std::string> records(batch->rows());
    for (size_t index = 0; index < batch->schema()->size(); ++index) {
      const Field plain{.type = batch->field(index).type};
      const Column values = batch->column(index);
      const Column texts =
          is_stored_as_text(plain.type) ? values : TextPrinter(plain, conventions).print(values);
      for (size_t row = 0; row < records.size(); ++row) {
        const std::string_view text = texts.text(row);
        if (index > 0) records[row] += ", ";
        records[row] += texts.is_null(row)           ? "NULL"
                        : plain.type == Type::String ? json_string(text)
                        : plain.type == Type::Binary ? to_base64(text)
                                                     : std::string(text);
      }
    }
    for (const std::string& record : records) tally.add(record, is_ours);
  }
}

Finding compare_table(const StandIn& table, const Launch& launch, const SpillSettings& spill) {
  const Conventions exact{
      .kettle = false, .empty_is_null = false, .zone = launch.runtime.project.zone};
  Tally tally(spill);
  add_rows(table, true, exact, tally);
  add_rows(table, false, exact, tally);
  return {"table " + table.real.sql, "row", table.columns,
          tally.finish(table.is_emptied ? Relation::Replace : Relation::Change)};
}

/// What reading a file's text has shown.
struct Reading {
  size_t hash = 0;
  bool is_binary = false;
};

std::unique_ptr<files::ByteSource> open_part(const std::string& part, const std::string& target) {
  return files::open_compressed(part, files::compression_by_name(target));
}

Reading add_lines(const std::vector<std::string>& parts, const std::string& target, bool is_ours,
                  Tally& tally, const std::stop_token& stop) {
  Reading reading;
  std::string line;
  const auto end_line = [&] {
    reading.hash = std::hash<std::string>()(line) ^ (reading.hash * 1'000'003);
    reading.is_binary |= line.find('\0') != std::string::npos;
    tally.add(line, is_ours);
    line.clear();
  };
  for (const std::string& part : parts) {
    const auto source = open_part(part, target);
    for (Bytes block; source->append_to(block, kBlockBytes) > 0; block.clear()) {
      throw_if_stopped(stop);
      for (const char byte : block.view()) {
        line += byte;
        if (byte == '\n') end_line();
      }
    }
  }
  if (!line.empty()) end_line();
  return reading;
}

Finding compare_file(const files::Staging::Pending& file, const SpillSettings& spill) {
  Finding finding{"file " + file.path, "line"};
  if (!files::file_system_of(file.path).info(file.path)) {
    finding.problem = "there is no such file to compare with";
    return finding;
  }
  Tally tally(spill);
  const Reading ours = add_lines(file.parts, file.path, true, tally, spill.stop);
  const Reading theirs = add_lines({file.path}, file.path, false, tally, spill.stop);
  finding.differences = tally.finish(file.replaces ? Relation::Replace : Relation::Append);
  if (!finding.agrees() && (ours.is_binary || theirs.is_binary)) {
    finding.differences = {};
    finding.problem = "its bytes differ, and a trial cannot look into this format";
  } else if (finding.agrees() && file.replaces && ours.hash != theirs.hash) {
    finding.problem = "it has the same lines in another order";
  }
  return finding;
}

std::string listed(const Surplus& surplus, std::string_view unit, std::string_view where) {
  if (surplus.count == 0) return {};
  std::string text = message("  {} {}:\n", counted(surplus.count, unit), where);
  for (std::string example : surplus.examples) {
    if (example.ends_with('\n')) example.pop_back();
    if (example.size() > kLongestExample) example.replace(kLongestExample, example.npos, "...");
    text += message("    {}\n", unit == "line" ? json_string(example) : example);
  }
  return text;
}

}  // namespace

void make_trial(Launch& launch, std::vector<Finding>& findings) {
  launch.purpose = Purpose::Trial;
  launch.on_rehearsed = [&launch, &findings](Transactions& transactions,
                                             const std::vector<files::Staging*>& stagings) {
    const SpillSettings spill{launch.runtime.memory, launch.runtime.batch_rows, launch.stop};
    for (const StandIn* table : transactions.stand_ins()) {
      if (table->is_written) findings.push_back(compare_table(*table, launch, spill));
    }
    for (const files::Staging* staging : stagings) {
      for (const auto& file : staging->pending()) findings.push_back(compare_file(file, spill));
    }
  };
}

std::string describe(const Finding& finding) {
  if (!finding.problem.empty()) return message("{}: {}\n", finding.target, finding.problem);
  const Differences& found = finding.differences;
  const std::string columns =
      finding.columns.empty() ? "" : message(" ({})", join(finding.columns, ", "));
  if (finding.agrees()) {
    return message("{}{}: the same, {}\n", finding.target, columns,
                   counted(found.ours, finding.unit));
  }
  return message("{}{}: differs\n{}{}", finding.target, columns,
                 listed(found.only_ours, finding.unit, "only from decant"),
                 listed(found.only_theirs, finding.unit, "only there"));
}

}  // namespace decant::trial
