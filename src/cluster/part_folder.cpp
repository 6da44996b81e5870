#include "cluster/part_folder.h"

#include "files/file_system.h"
#include "files/paths.h"

namespace decant::cluster {
namespace {

constexpr std::string_view kPartStart = "part-";
constexpr size_t kDigits = 5;

/// ".csv.gz" for "out/a.b.csv.gz".
std::string extensions_of(const std::string& path) {
  std::string name = files::name_of(path);
  const std::string last = files::extension_of(name);
  if (last.empty()) return {};
  name.resize(name.size() - last.size() - 1);
  return (last == "gz" ? extensions_of(name) : "") + "." + last;
}

bool is_part(std::string_view name, std::string_view extension) {
  if (!name.starts_with(kPartStart) || !name.ends_with(extension)) return false;
  name.remove_prefix(kPartStart.size());
  return name.size() == kDigits + extension.size() &&
         name.find_first_not_of("0123456789") >= kDigits;
}

}  // namespace

PartFolder::PartFolder(std::string path, files::Staging& staging)
    : path_(std::move(path)), staging_(staging) {
  const files::FileSystem& system = files::file_system_of(path_);
  if (staging.has_opened(path_))
    throw Error("written_twice", "{} is written twice", path_).at({path_});
  staging.make_folder(path_);
  for (const files::FileInfo& file : system.list(path_)) {
    const std::string name = file.name();
    if (name.starts_with('.') || name.starts_with('_')) continue;
    if (file.is_folder || !is_part(name, extensions_of(path_))) {
      throw Error("io", "the folder {} holds {}, which is no part of an earlier run", path_, name)
          .help("write to a folder of its own, or ask for one file with --one-file");
    }
    old_parts_.push_back(name);
  }
  attempts_.emplace(files::AttemptFolder::name_in(path_));
}

void PartFolder::prepare(TaskStep& step) const {
  step.attempts = attempts_.value().path();
  step.extension = extensions_of(path_);
}

void PartFolder::adopt(const JobResult& result, size_t step) {
  size_t number = 0;
  for (const StepReport* part : written_parts(result, step)) {
    const std::string name =
        message("{}{:0{}}{}", kPartStart, number++, kDigits, extensions_of(path_));
    staging_.adopt(files::child_of(path_, name), part->file, part->file_size);
    std::erase(old_parts_, name);
  }
  for (const std::string& name : old_parts_) staging_.remove(files::child_of(path_, name));
  staging_.change_at_once(path_);
  attempts_.reset();
}

std::vector<const StepReport*> written_parts(const JobResult& result, size_t step) {
  std::vector<const StepReport*> parts;
  for (const std::optional<TaskReport>& report : result.reports) {
    if (report) parts.push_back(&report->steps[step]);
  }
  const StepReport* first = parts.front();
  std::erase_if(parts, [](const StepReport* part) { return part->counts.read == 0; });
  if (parts.empty()) parts.push_back(first);
  return parts;
}

}  // namespace decant::cluster
