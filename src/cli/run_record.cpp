#include "cli/run_record.h"

#include <algorithm>

namespace decant::cli {
namespace {

constexpr size_t kMostErrors = 100;

void add(std::vector<RunRecord::Part>& parts, const std::string& document, int depth,
         const Progress& progress) {
  auto part = std::ranges::find_if(parts, [&](const RunRecord::Part& each) {
    return each.progress.name == progress.name && each.document == document && each.depth == depth;
  });
  if (part == parts.end()) {
    part = parts.insert(parts.end(), {document, depth, 0, {progress.name, progress.type}});
  }
  if (progress.status == Status::Running) return;
  ++part->runs;
  if (part->progress.status != Status::Failed) part->progress.status = progress.status;
  part->progress.counts += progress.counts;
  part->progress.seconds += progress.seconds;
}

std::string json_list(const std::vector<RunRecord::Part>& parts, std::string_view holder) {
  std::vector<std::string> items;
  for (const auto& [document, depth, runs, progress] : parts) {
    const Counts& rows = progress.counts;
    items.push_back(message(
        "\n    "
        "{{\"name\":{},\"type\":{},\"{}\":{},\"status\":\"{}\",\"runs\":{},\"seconds\":{:.3f},"
        "\"read\":{},\"written\":{},\"rejected\":{},\"input\":{},\"output\":{},\"updated\":{},"
        "\"deleted\":{}}}",
        json_string(progress.name), json_string(progress.type), holder, json_string(document),
        status_name(progress.status), runs, progress.seconds, rows.read, rows.written,
        rows.rejected, rows.input, rows.output, rows.updated, rows.deleted));
  }
  return join(items, ",");
}

}  // namespace

void RunRecord::transformation(const std::string& name, int depth, Status status,
                               const std::vector<Progress>& steps) {
  if (status == Status::Running) return;
  const std::scoped_lock lock(mutex_);
  for (const Progress& step : steps) add(steps_, name, depth, step);
}

void RunRecord::entry(const std::string& job, int depth, const Progress& entry) {
  const std::scoped_lock lock(mutex_);
  add(entries_, job, depth, entry);
}

void RunRecord::failure(const Diagnostic& diagnostic) {
  const std::scoped_lock lock(mutex_);
  if (errors_.size() < kMostErrors) errors_.push_back(diagnostic);
}

double RunRecord::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

std::string RunRecord::to_json(const std::string& file, Status status) const {
  std::vector<std::string> errors;
  errors.reserve(errors_.size());
  for (const Diagnostic& error : errors_) errors.push_back("\n    " + error.to_json());
  return message(
      "{{\n  \"file\":{},\n  \"status\":\"{}\",\n  \"started\":\"{}\",\n  \"seconds\":{:.3f},\n"
      "{}  \"steps\":[{}],\n  \"entries\":[{}],\n  \"errors\":[{}]\n}}\n",
      json_string(file), status_name(status), to_iso_8601(started_), seconds(), more_members_,
      json_list(steps_, "transformation"), json_list(entries_, "job"), join(errors, ","));
}

}  // namespace decant::cli
