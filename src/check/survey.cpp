#include "check/survey.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/file_text.h"
#include "documents/project_file.h"

namespace decant {
namespace {

namespace fs = std::filesystem;

bool is_pipeline(const fs::path& path) {
  const std::string extension = to_lower(path.extension().string());
  if (extension == ".ktr" || extension == ".kjb") return true;
  if (syntax_of(path) != Syntax::Yaml || path.filename() == "decant.yaml") return false;
  const std::string text = "\n" + read_whole_file(path);
  return text.find("\ndecant:") != std::string::npos && text.find("\ncopy:") == std::string::npos;
}

std::vector<std::string> pipelines_under(const std::string& folder) {
  std::vector<std::string> files;
  auto walk =
      fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied);
  for (const fs::directory_entry& entry : walk) {
    if (entry.path().filename().string().starts_with('.')) {
      walk.disable_recursion_pending();
    } else if (entry.is_regular_file() && is_pipeline(entry.path())) {
      files.push_back(entry.path().lexically_normal());
    }
  }
  if (files.empty())
    throw Error("nothing_to_check", "there is no .ktr, .kjb or decant YAML file under {}", folder);
  std::ranges::sort(files);
  return files;
}

/// How many names at the ends of two paths are the same.
size_t common_tail(const std::string& left, const std::string& right) {
  const auto left_names = split(to_lower(left), "/");
  const auto right_names = split(to_lower(right), "/");
  return std::mismatch(left_names.rbegin(), left_names.rend(), right_names.rbegin(),
                       right_names.rend())
             .first -
         left_names.rbegin();
}

class Surveyor {
 public:
  explicit Surveyor(const std::function<graph::Project(const std::string&)>& project_of)
      : project_of_(project_of) {}

  size_t add(const std::string& path, bool was_asked_for) {
    std::error_code missing;
    const auto [place, is_new] =
        places_.emplace(fs::weakly_canonical(path, missing), files_.size());
    if (!is_new) return place->second;
    const std::string settings = find_project_file(path);
    if (!projects_.contains(settings)) projects_.emplace(settings, project_of_(path));
    files_.push_back({check_file(path, projects_.at(settings)), was_asked_for});
    if (was_asked_for)
      by_name_.emplace(to_lower(fs::path(path).filename().string()), place->second);
    return place->second;
  }

  std::vector<SurveyedFile> finish() {
    for (size_t index = 0; index < files_.size(); ++index) follow_calls(index);
    for (size_t index = 0; index < files_.size(); ++index) gather_blockers(index);
    return std::move(files_);
  }

 private:
  /// On another machine, paths rarely lead anywhere. The file with the most alike path stands in.
  std::optional<size_t> likely_callee(const std::string& written) const {
    const std::string path = replace_all(written, "\\", "/");
    std::optional<size_t> best;
    size_t longest = 0;
    for (auto [each, end] =
             by_name_.equal_range(to_lower(path.substr(path.find_last_of("/}") + 1)));
         each != end; ++each) {
      const size_t tail = std::max<size_t>(1, common_tail(path, files_[each->second].file));
      if (tail >= longest) best = tail > longest ? std::optional(each->second) : std::nullopt;
      longest = std::max(longest, tail);
    }
    return best;
  }

  void follow_calls(size_t index) {
    for (const auto& [call, entry, location] : std::vector(files_[index].calls)) {
      const std::optional<size_t> callee =
          call.found ? add(call.path, false) : likely_callee(call.path);
      SurveyedFile& file = files_[index];
      if (!call.found) {
        Diagnostic lost = Error("missing_file", "there is no file {}", call.path)
                              .at(location)
                              .step(entry)
                              .diagnostic();
        lost.severity = Severity::Warning;
        if (callee) lost.notes.push_back(files_[*callee].file + " was checked in its place");
        lost.help =
            "set its variables with -p, map its path with --map-path, or name the repository";
        file.problems.push_back(std::move(lost));
      }
      if (!callee) {
        ++lost_calls_[index];
        continue;
      }
      file.callees.push_back(*callee);
      callers_[{index, *callee}] = {entry, location};
      files_[*callee].is_called |= *callee != index;
    }
  }

  static std::string blocker_of(const Diagnostic& problem) {
    if (!problem.code.starts_with("unsupported"))
      return "a fault in the file (" + problem.code + ")";
    std::string what = replace_all(problem.message, "decant does not support ", "");
    return replace_all(replace_all(what, "decant has no ", ""), " of type ", " ");
  }

  /// The files that this one reaches by calls, itself too.
  std::set<size_t> reach(size_t index) const {
    std::set<size_t> reached;
    for (std::vector<size_t> pending = {index}; !pending.empty();) {
      const size_t file = pending.back();
      pending.pop_back();
      const auto& next = files_[file].callees;
      if (reached.insert(file).second) pending.insert(pending.end(), next.begin(), next.end());
    }
    return reached;
  }

  static bool is_own_error(const Diagnostic& problem) {
    return problem.severity == Severity::Error && problem.code != "blocked_call";
  }

  void gather_blockers(size_t index) {
    SurveyedFile& file = files_[index];
    for (const size_t reached : reach(index)) {
      file.lost_calls += lost_calls_[reached];
      for (const Diagnostic& problem : files_[reached].problems) {
        if (is_own_error(problem)) file.blockers.insert(blocker_of(problem));
      }
    }
    for (const size_t callee : std::set(file.callees.begin(), file.callees.end())) {
      const bool is_blocked = std::ranges::any_of(reach(callee), [&](size_t reached) {
        return std::ranges::any_of(files_[reached].problems, is_own_error);
      });
      if (!is_blocked || callee == index) continue;
      const auto& [entry, location] = callers_.at({index, callee});
      file.problems.push_back(
          Error("blocked_call", "it calls {}, which cannot run", files_[callee].file)
              .at(location)
              .step(entry)
              .diagnostic());
    }
  }

  const std::function<graph::Project(const std::string&)>& project_of_;
  std::map<std::string, graph::Project> projects_;
  std::vector<SurveyedFile> files_;
  std::map<std::string, size_t> places_;
  std::multimap<std::string, size_t> by_name_;
  std::map<size_t, size_t> lost_calls_;
  std::map<std::pair<size_t, size_t>, std::pair<std::string, Location>> callers_;
};

}  // namespace

std::vector<SurveyedFile> survey(
    const std::vector<std::string>& paths,
    const std::function<graph::Project(const std::string&)>& project_of) {
  Surveyor surveyor(project_of);
  for (const std::string& path : paths) {
    for (const std::string& file :
         fs::is_directory(path) ? pipelines_under(path) : std::vector{path}) {
      surveyor.add(file, true);
    }
  }
  return surveyor.finish();
}

std::vector<RankedBlocker> rank_blockers(const std::vector<const SurveyedFile*>& files) {
  std::vector<std::set<std::string>> blocked;
  for (const SurveyedFile* file : files) {
    if (!file->blockers.empty()) blocked.push_back(file->blockers);
  }
  std::vector<RankedBlocker> ranking;
  while (!blocked.empty()) {
    // First by the files that it alone still blocks, then by how near it brings the others.
    std::map<std::string, std::pair<size_t, double>> gains;
    for (const auto& blockers : blocked) {
      for (const std::string& what : blockers) {
        gains[what].first += blockers.size() == 1 ? 1 : 0;
        gains[what].second += 1.0 / static_cast<double>(blockers.size());
      }
    }
    const auto best =
        std::ranges::max_element(gains, {}, [](const auto& each) { return each.second; });
    RankedBlocker& next = ranking.emplace_back(best->first, 0, best->second.first);
    for (auto& blockers : blocked) next.blocks += blockers.erase(next.what);
    std::erase_if(blocked, [](const auto& blockers) { return blockers.empty(); });
  }
  return ranking;
}

}  // namespace decant
